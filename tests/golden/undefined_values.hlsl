// Live code that is certainly undefined draws a warning, the same for each target. Dead code draws none.
// golden: diagnostics -T cs_6_0
// golden: diagnostics -T cs_6_0 -spirv
// golden: diagnostics -T cs_6_0 -E harmless -HV 2018
// golden: diagnostics -T cs_6_0 -E harmless -HV 2018 -spirv
RWStructuredBuffer<float> Out;
uint count;

uint share(uint total, uint parts) { return total / parts; }

[numthreads(1, 1, 1)]
void main() {
    float never;
    Out[0] = never;
    bool flag;
    if (flag) Out[1] = 1;
    float sum;
    for (uint i = 0; i < count; i++) sum += Out[i];
    Out[2] = sum + share(count, 0);

    float taps[2] = { Out[3], Out[4] };
    [unroll] for (int j = 0; j <= 2; j++) Out[5] += taps[j];
    [unroll] for (int k = 1; k <= 2; k++) taps[k] = Out[k];
    Out[6] = taps[1];
    [unroll(2)] for (int n = 0; n < 3; n++) Out[7] *= 3;
}

struct Flags { uint low : 4, high : 4; };

[numthreads(1, 1, 1)]
void harmless() {
    float4 colour;
    colour.rgb = Out[0];
    Out[1] = dot((colour * 2).rgb, 1);
    float previous, taps[2] = { Out[3], Out[4] };
    for (uint i = 0; i < count; i++) {
        if (i > 0) Out[i] -= previous;
        previous = Out[i];
    }
    [unroll] for (uint j = 0; j <= 2; j++) Out[5] += (j < 2 ? taps[j] : 0) + (j > 0 ? count / j : 0);
    [unroll(3)] for (int n = 0; n < 3; n++) Out[7] *= 3;
    Flags flags;
    flags.low = count;
    Out[8] = flags.low;
}

// A loop's bound and a choice of resources may rest on any intrinsic of constants, or on a loop's counter.
RWStructuredBuffer<float> Out;
Buffer<float> A; // data: 10
Buffer<float> B; // data: 20
Buffer<float> C; // data: 30

static const float2 Side = float2(3, 4);

Buffer<float> pick(int k) {
    if (k == 0) return A;
    else if (k == 1) return B;
    return C;
}

[numthreads(1, 1, 1)]
void main() {
    for (int k = 0; k < 3; k++) Out[k] = pick(k)[0];  // => 10 20 30

    Buffer<float> chosen = A;
    if (mul(float2x2(0, 1, 1, 0), normalize(Side)).x > smoothstep(0, 1, 0.6)) chosen = B;
    Out[3] = chosen[0];  // => 20

    float sum = 0;
    [unroll] for (int i = 0; i < (int)length(Side); i++) sum += A[0];
    Out[4] = sum;  // => 50
}

// Minimum-precision values take 32 bits in every kind of memory.
// spirv flags: -fvk-use-dx-layout
struct Sample {
    min16float2 position;
    min16int count;
};

RWStructuredBuffer<float> Out;
StructuredBuffer<Sample> Samples; // data: 1.5 2.5 -3
cbuffer Settings { // data: 0.5 7
    min16float scale;
    min16uint steps;
};
groupshared min16float shared_values[2];

min16float scaled(min16float value) { return value * scale + 1; }

[numthreads(1, 1, 1)]
void main() {
    Sample sample = Samples[0];
    Out[0] = scaled(sample.position.y);          // => 2.25
    Out[1] = sample.count * 2;                   // => -6
    Out[2] = steps << 1;                         // => 14
    shared_values[steps & 1] = sample.position.x;
    Out[3] = shared_values[1];                   // => 1.5
    Out[4] = dot(sample.position, scale.xx);     // => 2
}

// Forms that older shaders use: a store to a global, `inout` on a bound resource, a local prototype.
// flags: -Gec -HV 2016
RWStructuredBuffer<uint> Out;
cbuffer Settings { uint seed; }; // data: 5

void put(inout RWStructuredBuffer<uint> buffer, uint index) { buffer[index] = seed; }

[numthreads(1, 1, 1)]
void main() {
    uint twice(uint x);
    put(Out, 0);  // => 5
    seed = twice(seed);
    put(Out, 1);  // => 10
}

uint twice(uint x) { return x * 2; }

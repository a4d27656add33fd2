// A constant buffer's row holds eight 16-bit values, each of which is read alone.
// profile: cs_6_2
// flags: -enable-16bit-types
// spirv flags: -fvk-use-dx-layout
RWStructuredBuffer<int> Out;
cbuffer Constants { int16_t4 low; int16_t4 high; }; // data: int16_t 1 2 3 4 5 6 7 -8

[numthreads(1, 1, 1)]
void main() {
    Out[0] = low.y * 10 + high.x;   // => 25
    if (low.x > 0) Out[1] = high.w; // => -8
}

// A store to part of a typed element keeps the rest.
StructuredBuffer<uint> In; // data: 2
RWBuffer<int4> Texels; // data: 0..12
RWTexture2D<float4> Image; // size: 2x1

[numthreads(1, 1, 1)]
void main() {
    Texels[0].y = -1;             // expect Texels: 0 -1 2 3
    Texels[1].wx = int2(-2, -3);  // expect Texels: -3 5 6 -2
    Texels[2][In[0]] += 100;      // expect Texels: 8 9 110 11
    Image[uint2(0, 0)][2] = 0.5;  // expect Image: 0 10000 0.5 30000
    Image[uint2(1, 0)].xy *= 2;   // expect Image: 2 20002 20001 30001
}

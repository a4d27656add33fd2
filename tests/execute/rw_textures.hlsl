// Loads and stores on every writable shape.
RWTexture1D<float> Line; // size: 3
RWTexture1DArray<int> Lines; // size: 2x1x2
RWTexture2D<float2> Plane; // size: 2x2
RWTexture2DArray<uint> Planes; // size: 1x2x2
RWTexture3D<float4> Volume; // size: 1x1x2

[numthreads(1, 1, 1)]
void main() {
    Line[0] = Line[2] + 0.5;                           // expect Line: 2.5 1 2
    Lines[uint2(0, 1)] = -Lines.Load(int2(1, 1));      // expect Lines: 0 1 -101 101
    Plane[uint2(1, 0)] = Plane[uint2(0, 1)].yx;        // expect Plane: 0 10000 10010 10 10 10010
    Planes[uint3(0, 1, 0)] += Planes[uint3(0, 0, 1)];  // expect Planes: 0 110 100 110
    Volume[uint3(0, 0, 1)] = float4(1, 2, 3, 4);       // expect Volume: 0 _ _ 30000 1 2 3 4
}

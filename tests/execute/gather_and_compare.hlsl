// A gather returns the four texels around a point: lower left, lower right, upper right, upper left.
RWStructuredBuffer<float4> Out;
StructuredBuffer<int2> In; // data: 2 1
Texture2D<float4> Plane;
Texture2DArray<float4> Planes;
Texture2D<float> Depth; // size: 2x2; mips: 1; data: 0.1 0.4 0.6 0.9
SamplerState Nearest;
SamplerComparisonState Less;

[numthreads(1, 1, 1)]
void main() {
    float2 uv = float2(2.0 / 8, 1.0 / 4);
    Out[0] = Plane.Gather(Nearest, uv);                              // => 11 12 2 1
    Out[1] = Plane.GatherGreen(Nearest, uv, int2(1, 2));             // => 10032 10033 10023 10022
    Out[2] = Plane.GatherBlue(Nearest, uv, In[0]);                   // => 20023 20024 20014 20013
    Out[3] = Planes.GatherAlpha(Nearest, float3(uv, 2));             // => 30211 30212 30202 30201
    Out[4] = Depth.GatherCmp(Less, 0.5, 0.3);                        // => 1 1 1 0
    Out[5] = Depth.SampleCmpLevelZero(Less, 0.25, 0.5);              // => 0*4
    Out[6] = Depth.SampleCmpLevelZero(Less, 0.25, 0.5, int2(0, 1));  // => 1*4
}

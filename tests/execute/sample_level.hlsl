// Sampling at a given level or gradient. Coordinates are texel centres, or halfway between them when filtered.
// tolerance: 1e-6
RWStructuredBuffer<float> Out;
Texture1D<float> Line;
Texture1DArray<float> Lines;
Texture2D<float> Plane;
Texture2DArray<float> Planes;
Texture3D<float> Volume;
TextureCube<float> Cube;
TextureCubeArray<float> Cubes;
SamplerState Nearest;
SamplerState Linear; // filter: linear
SamplerState Wrap; // address: wrap

[numthreads(1, 1, 1)]
void main() {
    uint n = 0;
    float2 uv = float2(2.5 / 4, 1.5 / 2);
    Out[n++] = Line.SampleLevel(Nearest, uv.x, 1);                                // => 1002
    Out[n++] = Lines.SampleLevel(Nearest, float2(uv.x, 2), 1, 1);                 // => 1203
    Out[n++] = Plane.SampleLevel(Nearest, uv, 1);                                 // => 1012
    Out[n++] = Plane.SampleLevel(Nearest, uv, 1, int2(-2, -1));                   // => 1000
    Out[n++] = Planes.SampleLevel(Nearest, float3(uv, 2), 1, int2(1, 0));         // => 1213
    Out[n++] = Volume.SampleLevel(Nearest, float3(uv, 0.25), 1, int3(0, -1, 1));  // => 1102

    // The faces are +x, -x, +y, -y, +z, -z.
    Out[n++] = Cube.SampleLevel(Nearest, float3(0.25, 0.75, 1), 0);     // => 402
    Out[n++] = Cubes.SampleLevel(Nearest, float4(1, -0.5, 0.5, 1), 1);  // => 1610

    Out[n++] = Plane.SampleLevel(Linear, float2(2.0 / 8, 1.0 / 4), 0);  // => 6.5
    Out[n++] = Plane.SampleLevel(Wrap, uv + 1, 1);                      // => 1012
    Out[n++] = Plane.SampleLevel(Nearest, uv + 1, 1);                   // => 1013

    Out[n++] = Plane.SampleGrad(Nearest, uv, float2(2.0 / 8, 0), 0);                // => 1012
    Out[n++] = Plane.SampleGrad(Nearest, uv, 0, float2(0, 1), int2(-1, 0));         // => 2000
    Out[n++] = Volume.SampleGrad(Nearest, float3(uv, 0.75), float3(0, 0, 0.5), 0);  // => 1112
}

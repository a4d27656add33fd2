struct Base { float2 uv; };
struct Light : Base { float3 direction; double range; uint2 flags[2]; };

cbuffer Frame : register(b1, space2) {
    float unread;
    row_major float3x4 view;
    float1x3 thin;
    float4 before[2];
    float4 shifted[4];
    Light sun;
    float1 one;
};
ConstantBuffer<Light> lamps[2] : register(b3);
SamplerComparisonState closer : register(s1);
StructuredBuffer<Light> lights : register(t0);
Texture2DArray<unorm float2> layers[] : register(t1);
Texture2D<float> shadow : register(t0, space1);
Texture3D<float4> unused : register(t9, space3);
AppendStructuredBuffer<float2x3> found : register(u0);

[numthreads(8, 4, 2)]
void main(uint3 id : SV_DispatchThreadID) {
    float x = view[1].w + thin[0].z + shifted[id.x - 1].x + sun.uv.y + lamps[1].direction.x;
    x += lights[id.x].flags[1].y + layers[id.y][id].x + shadow.SampleCmpLevelZero(closer, x, 0.5);
    found.Append(x);
}

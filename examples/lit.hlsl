// A textured surface under one directional light.
//
//     hlslc -T vs_6_0 -E transform -Fo lit.vs.dxil examples/lit.hlsl
//     hlslc -T ps_6_0 -E main -spirv -Fo lit.ps.spv examples/lit.hlsl

cbuffer Scene : register(b0) {
    float4x4 world;
    float4x4 viewProjection;
    float3 eye;
    float shininess;
    float3 towardsLight;
    float ambient;
};

Texture2D<float4> albedo : register(t1);
SamplerState trilinear : register(s2);

struct Surface {
    float4 clipPosition : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

Surface transform(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
    Surface surface;
    surface.position = mul(world, float4(position, 1)).xyz;
    surface.clipPosition = mul(viewProjection, float4(surface.position, 1));
    surface.normal = mul((float3x3)world, normal);
    surface.uv = uv;
    return surface;
}

float4 main(Surface surface) : SV_Target {
    float3 normal = normalize(surface.normal);
    float3 halfway = normalize(towardsLight + normalize(eye - surface.position));
    float diffuse = saturate(dot(normal, towardsLight));
    float specular = pow(saturate(dot(normal, halfway)), shininess);
    float4 colour = albedo.Sample(trilinear, surface.uv);
    return float4(colour.rgb * (ambient + diffuse) + specular * diffuse, colour.a);
}

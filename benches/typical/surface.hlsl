// The vertex and pixel shaders of a forward renderer.
//
//     hlslc -T vs_6_0 -E place -Fo place.dxil benches/typical/surface.hlsl
//     hlslc -T ps_6_6 -E main -O3 -D SHADOWS=1 -I benches -Fo surface.dxil benches/typical/surface.hlsl

#include "common.hlsli"
#include "common.hlsli"

struct Draw { float3 offset; float roughness; };
[[vk::push_constant]] ConstantBuffer<Draw> draw : register(b1);

SLOT(3) Texture2D albedo[4] : register(t0);
SLOT(4) Texture2DArray<float> shadows : register(t4);
SLOT(5) TextureCube sky : register(t5);

struct Vertex {
    [[vk::location(0)]] float4 position : POSITION0;
    [[vk::location(1)]] float3 normal : NORMAL0;
    [[vk::location(2)]] float2 uv : TEXCOORD0;
};

struct Surface {
    float4 clip : SV_POSITION;
    float3 position : POSITION0;
    float3 normal : NORMAL0;
    float2 uv : TEXCOORD0;
    nointerpolation uint material : MATERIAL;
};

[RootSignature(ROOT_SIGNATURE)]
Surface place(Vertex vertex, uint instance : SV_InstanceID) {
    Surface surface = (Surface)0;
    surface.position = vertex.position.xyz + draw.offset;
    surface.clip = mul(float4(surface.position, 1.0), viewProjection);
    surface.normal = normalize(mul(rotation, vertex.normal));
    surface.uv = vertex.uv * 2.0f - 1.0f;
    surface.material = instance % 4;
    return surface;
}

float visibility(float2 uv, float depth, int layer) {
    float sum = 0;
#if SHADOWS
    [unroll] for (int i = 0; i < 3; ++i)
        sum += shadows.SampleCmpLevelZero(nearer, float3(uv + TAPS[i] / 1024, layer), depth);
#endif
    return sum / 3;
}

[RootSignature(ROOT_SIGNATURE)]
float4 main(Surface surface) : SV_Target0 {
    const float4 base = albedo[NonUniformResourceIndex(surface.material)].Sample(smooth, surface.uv);
    if (base.a < 0.5) discard;
    float3 n = normalize(surface.normal), v = normalize(eye.xyz - surface.position);
    Colour total = sky.SampleLevel(smooth, reflect(-v, n), draw.roughness * 8).rgb;
    for (uint i = 0; i < LIGHTS; i++) {
        Light light = lights[i];
        float3 l = light.is(SUN) ? light.position : light.position - surface.position;
        if (!light.is(SUN) && length(l) > light.range) continue;
        float gloss = pow(max(dot(n, normalize(l + v)), 0.0), 2 / maths::square(draw.roughness));
        total += light.colour * (clamp(dot(n, l), 0, 1) / PI + gloss) * visibility(surface.uv, surface.clip.z, i);
    }
    float fog = exp(-abs(sin(surface.position.y)) * smoothstep(0, 1, frac(surface.uv.x)));
    return float4(lerp(total * base.rgb, luminance(base).xxx, fog), 1);
}

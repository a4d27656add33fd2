Texture2D<float4> image : register(t0);
SamplerState smooth : register(s1);
cbuffer Look : register(b2) { float4 tint; };

float4 main(float2 uv : TEXCOORD) : SV_Target {
    return image.Sample(smooth, uv) * tint;
}

Texture2D<float4> textures[] : register(t0, space1);
SamplerState smooth : register(s0);
cbuffer Draw : register(b1) { uint backdrop; };

float4 main(float2 uv : TEXCOORD, nointerpolation uint material : MATERIAL) : SV_Target {
    float4 own = textures[NonUniformResourceIndex(material)].Sample(smooth, uv);
    float4 common = textures[backdrop].Sample(smooth, uv);
    return own * common;
}

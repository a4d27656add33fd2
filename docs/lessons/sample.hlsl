Texture2D<float4> albedo;
SamplerState smooth;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 exact = albedo.Load(int3(5, 2, 0));
    float4 filtered = albedo.Sample(smooth, uv);
    float4 chosen = albedo.SampleLevel(smooth, float2(0.5, 0.25), 1);
    return exact + filtered + chosen;
}

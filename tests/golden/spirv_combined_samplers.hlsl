// A combined image sampler is sampled as it is with its own sampler, and taken apart for any other. A
// `vk::SampledTexture2D` has no other.
// golden-lines: OpVariable OpLoad OpImage OpSampledImage
// golden: spirv -T ps_6_0
[[vk::combinedImageSampler]] Texture2D albedo : register(t0);
[[vk::combinedImageSampler]] SamplerState own : register(s0);
SamplerState other : register(s1);
vk::SampledTexture2D<float4> detail : register(t2);

float4 main() : SV_Target {
    return albedo.Sample(own, 0.5) - albedo.Sample(other, 0.5) + detail.Sample(0.5) * detail.Load(0);
}

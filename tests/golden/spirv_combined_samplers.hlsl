// A combined image sampler is sampled as it is with its own sampler, and taken apart for any other.
// golden-lines: OpVariable OpLoad OpImage OpSampledImage
// golden: spirv -T ps_6_0
[[vk::combinedImageSampler]] Texture2D albedo : register(t0);
[[vk::combinedImageSampler]] SamplerState own : register(s0);
SamplerState other : register(s1);

float4 main() : SV_Target {
    return albedo.Sample(own, 0.5) - albedo.Sample(other, 0.5);
}

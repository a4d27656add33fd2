// Arrays of several dimensions become one, a heap is an array for each type, and a non-uniform index marks
// everything up to the access.
// golden-lines: OpCapability OpExtension OpDecorate OpVariable OpIMul OpSampledImage OpImage
// golden: spirv -T ps_6_6 -E indexed
// golden: spirv -T ps_6_6 -E fixed -fspv-target-env=vulkan1.2
// golden: spirv -T ps_6_6 -E counted -fspv-reflect
Texture2D grid[2][3];

float4 indexed(uint i : I) : SV_Target {
    SamplerState nearest = SamplerDescriptorHeap[0];
    Texture3D volume = ResourceDescriptorHeap[i];
    return grid[NonUniformResourceIndex(i)][1].Sample(nearest, 0.5) + volume[uint3(1, 2, 3)];
}

struct Tint {
    float4 colour;
};

[[vk::combinedImageSampler]] [[vk::binding(4)]] Texture2D combined;
[[vk::combinedImageSampler]] [[vk::binding(4)]] SamplerState combinedSampler;
[[vk::input_attachment_index(2)]] SubpassInput attachment;
[[vk::push_constant]] Tint tint;
[[vk::constant_id(5)]] const float gain = 2;

float4 fixed() : SV_Target {
    return combined.Sample(combinedSampler, 0.5) + combined[uint2(1, 2)] + attachment.SubpassLoad() * tint.colour * gain;
}

AppendStructuredBuffer<Tint> tints;

void counted(Tint given : COLOR2) {
    tints.Append(given);
}

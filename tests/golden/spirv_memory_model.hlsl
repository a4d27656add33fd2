// Under Vulkan's own memory model no variable is `Coherent`. Each access says so, or that barriers order it.
// golden-lines: OpCapability OpExtension OpMemoryModel Coherent OpLoad OpStore OpImage Barrier OpAtomic
// golden: spirv -T cs_6_0 -fspv-target-env=vulkan1.1 -fspv-use-vulkan-memory-model
// golden: spirv -T cs_6_0 -fspv-target-env=vulkan1.1
globallycoherent RWStructuredBuffer<uint> flags;
globallycoherent RWTexture2D<uint> seen;
RWTexture2D<uint> own;
StructuredBuffer<uint> seeds;
groupshared uint slots[4];

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    slots[thread] = seeds[thread];
    own[uint2(thread, 0)] = flags[0];
    AllMemoryBarrierWithGroupSync();
    seen[uint2(thread, 0)] = slots[0] + seen[uint2(0, 1)];
    InterlockedOr(flags[1], 1);
}

// Attributes and group sizes that decide which lanes work together.
// golden-lines: OpCapability OpExtension OpExecutionMode
// golden: spirv -T ps_6_7 -E withHelpers -fspv-target-env=vulkan1.3
// golden: spirv -T cs_6_0 -E across -DSIZE=8,8,1 -fspv-target-env=vulkan1.1
// golden: spirv -T cs_6_0 -E across -DSIZE=64,1,1 -fspv-target-env=vulkan1.1
[WaveOpsIncludeHelperLanes]
float withHelpers(float weight : WEIGHT) : SV_Target {
    return WaveActiveMax(weight);
}

#ifdef SIZE
RWStructuredBuffer<uint> neighbours;

[numthreads(SIZE)]
void across(uint thread : SV_GroupIndex) {
    neighbours[thread] = QuadReadAcrossDiagonal(thread);
}
#endif

// Each element of a flattened array has a binding, so an access through a run-time index branches.
// golden-lines: Binding OpSwitch OpBranchConditional OpImage OpStore OpPhi
// golden: spirv -T cs_6_0 -fspv-flatten-resource-arrays
Texture2D<float> layers[2];
RWStructuredBuffer<float> sums[6];

[numthreads(1, 1, 1)]
void main(uint2 group : SV_GroupID) {
    sums[group.y][0] = layers[group.x].mips[1][uint2(2, 3)];
}

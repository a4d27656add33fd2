// A fault that no target can compile is reported in the same words for each.
// golden-lines: error
// golden: diagnostics -T ps_6_8 -E pixel
// golden: diagnostics -T ps_6_8 -E pixel -spirv
// golden: diagnostics -T cs_6_8 -E compute
// golden: diagnostics -T cs_6_8 -E compute -spirv
// golden: diagnostics -T cs_6_8 -E compute -amdgpu
RWStructuredBuffer<uint> items;

float pixel(float x : X, float4 at : SV_Position) : SV_Target {
    GroupMemoryBarrier();
    DeviceMemoryBarrierWithGroupSync();
    float sum = EvaluateAttributeCentroid(x + 1) + EvaluateAttributeCentroid(at).x;
    return sum + GetAttributeAtVertex(x, 0);
}

[numthreads(3, 1, 1)]
void compute(uint k : SV_GroupIndex) {
    Barrier(k, DEVICE_SCOPE);
    items[0] = ddx(float(k));
}

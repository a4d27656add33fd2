// golden: diagnostics -T ps_6_0
// A method that is newer than the shader model says so, and hides no other error. In dead code it is none.
Texture2D Depths;
SamplerComparisonState Nearer;
groupshared float tile[4];

float4 main(uint i : INDEX) : SV_Target {
    if (false) return Depths.SampleCmpGrad(Nearer, 0, 0, 1, 1);
    return tile[i] + Depths.SampleCmpLevel(Nearer, 0, 0, 0);
}

// golden: diagnostics -T ps_6_0 -E objects
// An operation that is no call is named as the source has it.
RaytracingAccelerationStructure Scene;

float4 objects() : SV_Target {
    Texture2D image = ResourceDescriptorHeap[0];
    RayQuery<RAY_FLAG_NONE> query;
    return image[uint2(0, 0)] + query.RayFlags();
}

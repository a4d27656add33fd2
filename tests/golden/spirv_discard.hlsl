// Without demotion, a `discard` waits for the last derivative that may follow it, and no longer.
// golden-lines: OpKill OpDemote OpImage OpBranchConditional OpGroup
// golden: spirv -T ps_6_0 -E last
// golden: spirv -T ps_6_0 -E between -fspv-target-env=vulkan1.1
// golden: spirv -T ps_6_0 -E between -fspv-target-env=vulkan1.3
Texture2D<float> mask;
SamplerState nearest;
RWTexture2D<float> seen;

float last(float2 uv : UV) : SV_Target {
    clip(mask.Sample(nearest, uv));
    return mask.SampleLevel(nearest, uv, 2);
}

float between(float2 uv : UV) : SV_Target {
    clip(uv);
    seen[uint2(uv)] = WaveActiveSum(uv.x);
    float value = mask.Sample(nearest, uv);
    return mask.SampleLevel(nearest, value, 2);
}

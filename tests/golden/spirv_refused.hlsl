// What SPIR-V cannot express is an error at the place that asks for it.
// golden-lines: error help
// golden: diagnostics -spirv -T ps_6_6 -DBODY=WaveActiveSum(x)
// golden: diagnostics -spirv -T ps_6_6 -DBODY=GetRenderTargetSampleCount()
// golden: diagnostics -spirv -T ps_6_6 -DBODY=depths.GatherCmpGreen(compare,x,x).x
// golden: diagnostics -spirv -T ps_6_6 -DBODY=mismatched[0]
// golden: diagnostics -spirv -T ps_6_6 -DBODY=wideAtomic()
// golden: diagnostics -spirv -T ps_6_6 -DBODY=layers[x][uint2(0,0)]+vk::ReadClock(vk::SubgroupScope) -fspv-extension=SPV_KHR_multiview
Texture2D<float> depths;
Texture2D<float> layers[];
SamplerComparisonState compare;
[[vk::image_format("r32ui")]] RWBuffer<float> mismatched;
RWByteAddressBuffer bytes;

float wideAtomic() {
    bytes.InterlockedAdd64(0, (uint64_t)1);
    return 0;
}

float main(float x : X) : SV_Target {
    return BODY;
}

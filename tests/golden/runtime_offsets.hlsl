// From shader model 6.7 an offset may be a run-time value. Vulkan allows that only in gathers, so a load adds it.
// golden: diagnostics -T ps_6_6
// golden: diagnostics -T ps_6_6 -spirv
// golden: diagnostics -T ps_6_7 -spirv -DSAMPLE
// golden-lines: '(i32 66' '(i32 62' '(i32 73'
// golden: dxil -T ps_6_7 -DSAMPLE
// golden-lines: OpCapability OpIAdd OpImage
// golden: spirv -T ps_6_7
// golden: spirv -T ps_6_7 -DSAMPLE -fspv-target-env=universal1.5
Texture2DArray<float> image;
SamplerState nearest;

float4 main(nointerpolation int2 offset : OFFSET) : SV_Target {
    float4 sum = image.Gather(nearest, 0.5, offset);
    sum += image.Load(int4(1, 2, 3, 4), offset);
#ifdef SAMPLE
    sum += image.SampleLevel(nearest, 0.5, 1, offset);
#endif
    return sum;
}

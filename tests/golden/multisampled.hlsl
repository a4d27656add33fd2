// `sample[index][location]` works as `mips` does.
// golden-lines: struct operator
// golden: ast -T ps_6_0
// golden-lines: resource.
// golden: optimised-ir -T ps_6_0
// golden-lines: OpTypeImage OpImageFetch
// golden: spirv -T ps_6_0
// golden-lines: '(i32 66'
// golden: dxil -T ps_6_0
// golden-defines: SHAPE=Texture2DMS AT=int2(4,5)
// golden-defines: SHAPE=Texture2DMSArray AT=int3(4,5,6)
SHAPE<float> image;

float3 main() : SV_Target {
    return float3(image.sample[1][AT], image.Load(AT, 2), image.Load(AT, 3, int2(-1, 1)));
}

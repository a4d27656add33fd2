// `Load`, subscripts and `mips` are one instruction, whose offset has no component for the array slice.
// A zero offset needs no operand in SPIR-V.
// golden-lines: resource.
// golden: optimised-ir -T ps_6_0
// golden-lines: OpImageFetch
// golden: spirv -T ps_6_0
// golden-lines: '(i32 66'
// golden: dxil -T ps_6_0
// golden-defines: SHAPE=Texture1D AT=1 LOCATION=int2 OFFSET=-4
// golden-defines: SHAPE=Texture1DArray AT=int2(1,2) LOCATION=int3 OFFSET=-4
// golden-defines: SHAPE=Texture2D AT=int2(1,2) LOCATION=int3 OFFSET=int2(-4,5)
// golden-defines: SHAPE=Texture2DArray AT=int3(1,2,3) LOCATION=int4 OFFSET=int2(-4,5)
// golden-defines: SHAPE=Texture3D AT=int3(1,2,3) LOCATION=int4 OFFSET=int3(-4,5,6)
SHAPE<float> image;

float4 main() : SV_Target {
    return float4(image[AT], image.mips[7][AT], image.Load(LOCATION(AT, 8), 0), image.Load(LOCATION(AT, 9), OFFSET));
}

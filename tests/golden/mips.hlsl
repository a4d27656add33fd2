// Each shape's `mips` records, and the one load that is left of them.
// golden-lines: mips __
// golden: ast -T ps_6_0 -E fetch
// golden-lines: resource.
// golden: optimised-ir -T ps_6_0 -E fetch
// golden-lines: OpTypeImage OpImage
// golden: spirv -T ps_6_0 -E fetch
// golden-lines: '(i32 66'
// golden: dxil -T ps_6_0 -E fetch
// golden-defines: SHAPE=Texture1D LOCATION=uint
// golden-defines: SHAPE=Texture1DArray|Texture2D LOCATION=uint2
// golden-defines: SHAPE=Texture2DArray|Texture3D LOCATION=uint3
SHAPE<float4> image;

[shader("pixel")]
float4 fetch(nointerpolation LOCATION location : TEXCOORD) : SV_Target {
    return image.mips[2][location];
}

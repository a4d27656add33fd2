// Every way to sample every shape. Operands that a shape lacks are `undef` in DXIL.
// golden-lines: OpImageSample
// golden: spirv -T ps_6_0
// golden-lines: 'call %dx.types.ResRet'
// golden: dxil -T ps_6_0
// golden-defines: SHAPE=Texture1D AT=1 GRADIENT=float OFFSET=-1,
// golden-defines: SHAPE=Texture1DArray AT=float2(1,2) GRADIENT=float OFFSET=-1,
// golden-defines: SHAPE=Texture2D AT=float2(1,2) GRADIENT=float2 OFFSET=int2(-1,-2),
// golden-defines: SHAPE=Texture2DArray AT=float3(1,2,3) GRADIENT=float2 OFFSET=int2(-1,-2),
// golden-defines: SHAPE=Texture3D AT=float3(1,2,3) GRADIENT=float3 OFFSET=int3(-1,-2,-3),
// golden-defines: SHAPE=TextureCube AT=float3(1,2,3) GRADIENT=float3 OFFSET=
// golden-defines: SHAPE=TextureCubeArray AT=float4(1,2,3,4) GRADIENT=float3 OFFSET=
SHAPE<float> image;
SamplerState nearest;

float main() : SV_Target {
    const float finest = 9;
    return image.Sample(nearest, AT)
         + image.Sample(nearest, AT, OFFSET finest)
         + image.SampleBias(nearest, AT, 5, OFFSET finest)
         + image.SampleLevel(nearest, AT, 6)
         + image.SampleGrad(nearest, AT, (GRADIENT)7, (GRADIENT)8, OFFSET finest);
}

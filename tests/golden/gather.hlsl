// Gathers on every shape that has them.
// golden-lines: Gather
// golden: spirv -T ps_6_0
// golden-lines: 'call %dx.types.ResRet'
// golden: dxil -T ps_6_0
// golden-defines: SHAPE=Texture2D AT=float2(1,2) OFFSET=,int2(-1,-2)
// golden-defines: SHAPE=Texture2DArray AT=float3(1,2,3) OFFSET=,int2(-1,-2)
// golden-defines: SHAPE=TextureCube AT=float3(1,2,3) OFFSET=
// golden-defines: SHAPE=TextureCubeArray AT=float4(1,2,3,4) OFFSET=
SHAPE<float4> image;
SamplerState nearest;
SamplerComparisonState less;

float4 main() : SV_Target {
    return image.Gather(nearest, AT) + image.GatherBlue(nearest, AT OFFSET) + image.GatherCmp(less, AT, 0.5 OFFSET);
}

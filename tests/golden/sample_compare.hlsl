// Comparisons on every shape that has them.
// golden-lines: OpImageSample
// golden: spirv -T ps_6_0
// golden-lines: 'call %dx.types.ResRet'
// golden: dxil -T ps_6_0
// golden-defines: SHAPE=Texture1D AT=1 OFFSET=,-1
// golden-defines: SHAPE=Texture1DArray AT=float2(1,2) OFFSET=,-1
// golden-defines: SHAPE=Texture2D AT=float2(1,2) OFFSET=,int2(-1,-2)
// golden-defines: SHAPE=Texture2DArray AT=float3(1,2,3) OFFSET=,int2(-1,-2)
// golden-defines: SHAPE=TextureCube AT=float3(1,2,3) OFFSET=
// golden-defines: SHAPE=TextureCubeArray AT=float4(1,2,3,4) OFFSET=
SHAPE<float> depth;
SamplerComparisonState less;

float main() : SV_Target {
    const float finest = 9;
    return depth.SampleCmp(less, AT, 0.5 OFFSET, finest) + depth.SampleCmpLevelZero(less, AT, 0.25 OFFSET);
}

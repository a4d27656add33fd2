// Sampling half and integer texels. Integers need shader model 6.7.
// golden: diagnostics -T ps_6_6 -enable-16bit-types
// golden-lines: OpTypeImage OpImageSample OpFConvert
// golden: spirv -T ps_6_7 -enable-16bit-types
// golden-lines: 'call %dx.types.ResRet' extractvalue
// golden: dxil -T ps_6_7 -enable-16bit-types
Texture2D<half2> halves;
Texture2D<int3> integers;
SamplerState nearest;

void main(out half2 first : SV_Target0, out int3 second : SV_Target1) {
    first = halves.Sample(nearest, 0.5);
    second = integers.SampleLevel(nearest, 0.5, 1);
}

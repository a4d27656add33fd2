// What inline SPIR-V puts into an instruction's words must be known at compile time.
// golden-lines: error
// golden: diagnostics -spirv -T ps_6_0
[[vk::ext_instruction(/* OpCompositeExtract */ 81)]] float extract(float4 whole, [[vk::ext_literal]] uint index);

float main(float4 color : COLOR, uint index : INDEX) : SV_Target {
    vk::ext_execution_mode(index);
    return extract(color, index) + vk::ReadClock(index);
}

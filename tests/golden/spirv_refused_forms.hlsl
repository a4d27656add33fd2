// An inline instruction must have the form that SPIR-V's grammar gives it, and an inline type a meaning and a place.
// golden-lines: error
// golden: diagnostics -spirv -T cs_6_0
// golden: diagnostics -spirv -T cs_6_0 -E types
[[vk::ext_instruction(128)]] uint tooFew(uint a);
[[vk::ext_instruction(126)]] uint tooMany(uint a, uint b);
[[vk::ext_instruction(126)]] void noResult(uint a);
[[vk::ext_instruction(225)]] uint strayResult(uint scope, uint semantics);
[[vk::ext_instruction(126)]] uint strayLiteral([[vk::ext_literal]] uint a);
[[vk::ext_instruction(81)]] uint noLiteral(uint2 whole, uint index);
[[vk::ext_instruction(253)]] void leave();
[[vk::ext_instruction(26, "GLSL.std.450")]] float power(float base);
[[vk::ext_instruction(900, "GLSL.std.450")]] float unknown(float x);

RWStructuredBuffer<uint> Values;

[numthreads(1, 1, 1)]
void main() {
    Values[0] = tooFew(1);
    Values[1] = tooMany(1, 2);
    noResult(1);
    Values[2] = strayResult(1, 0);
    Values[3] = strayLiteral(1);
    Values[4] = noLiteral(1, 0);
    Values[5] = power(2);
    Values[6] = unknown(2);
    leave();
}

[[vk::ext_instruction(124)]] uint ofNumbered(vk::ext_type<7> value);
[[vk::ext_instruction(124)]] uint ofOpaque(vk::SpirvOpaqueType<26> value);
vk::SpirvOpaqueType<26> Sampler;

[numthreads(1, 1, 1)]
void types() {
    vk::ext_type<7> undefined;
    Values[0] = ofNumbered(undefined) + ofOpaque(Sampler);
}

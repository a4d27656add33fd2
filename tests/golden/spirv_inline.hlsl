// Inline SPIR-V is written as it is given: instructions, types, built-ins, decorations and execution modes. A
// reference keeps its variable in memory, and reaches `groupshared` memory through an `inout` parameter.
// golden: spirv -T cs_6_0 -fspv-target-env=vulkan1.2
typedef vk::SpirvType</* OpTypeInt */ 21, 1, 1, vk::Literal<vk::integral_constant<uint, 8> >,
                      vk::Literal<vk::integral_constant<bool, false> > > Byte;

[[vk::ext_instruction(/* OpUConvert */ 113)]] Byte narrow(uint value);
[[vk::ext_instruction(/* OpUConvert */ 113)]] uint widen(Byte value);
[[vk::ext_instruction(/* Modf */ 35, "GLSL.std.450")]] float split(float value, [[vk::ext_reference]] float whole);
[[vk::ext_instruction(/* OpAtomicIIncrement */ 232)]]
uint increment([[vk::ext_reference]] uint counter, uint scope, uint semantics);
[[vk::ext_instruction(/* OpLoad */ 61)]] uint load([[vk::ext_reference]] uint from, [[vk::ext_literal]] uint access);

[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 groups;
[[vk::ext_decorate(/* Restrict */ 19)]] RWStructuredBuffer<float> results;
groupshared uint count;

uint take(inout uint counter) { return increment(counter, vk::WorkgroupScope, 0); }

[[vk::ext_capability(/* RoundingModeRTZ */ 4468)]]
[numthreads(1, 1, 1)]
void main() {
    vk::ext_execution_mode(/* RoundingModeRTZ */ 4463, 32);
    float whole;
    results[take(count)] = split(results[0], whole) + whole;
    results[load(count, /* Volatile */ 1)] = widen(narrow(groups.x)) + uint(vk::ReadClock(vk::SubgroupScope));
}

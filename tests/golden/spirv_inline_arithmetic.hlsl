// Equal arithmetic instructions of inline SPIR-V are merged, and an unused one takes its branch with it. A division
// of integers stays under its condition.
// golden: spirv -T ps_6_0
[[vk::ext_instruction(/* Floor */ 8, "GLSL.std.450")]] float down(float x);
[[vk::ext_instruction(/* OpIsInf */ 157)]] bool is_infinite(float x);
[[vk::ext_instruction(/* OpUDiv */ 134)]] uint divide(uint a, uint b);

float2 main(float x : X, uint n : N) : SV_Target {
    float unused = is_infinite(x) ? down(x + 1) : 0;
    return float2(down(x) * down(x), n != 0 ? divide(60, n) : 0);
}

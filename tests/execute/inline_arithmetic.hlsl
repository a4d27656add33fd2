// Inline SPIR-V's arithmetic may be merged and may leave a branch, but different instructions stay apart.
// only: spirv
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<float> In : register(t1); // data: 2.5 -4 0

[[vk::ext_instruction(/* Floor */ 8, "GLSL.std.450")]] float down(float x);
[[vk::ext_instruction(/* Ceil */ 9, "GLSL.std.450")]] float up(float x);
[[vk::ext_instruction(/* OpFNegate */ 127)]] float2 negate(float2 x);
[[vk::ext_instruction(/* OpCompositeExtract */ 81)]] float part(float2 v, [[vk::ext_literal]] uint index);

[numthreads(1, 1, 1)]
void main() {
    float x = In[0];
    Out[0] = 100 * down(x) + 10 * up(x) + down(x);  // => 232
    Out[1] = down(7.5);                             // => 7
    float2 v = float2(x, In[1]);
    if (In[2] == 0) v = negate(v);
    Out[2] = 10 * part(v, 1) + part(v, 0);  // => 37.5
}

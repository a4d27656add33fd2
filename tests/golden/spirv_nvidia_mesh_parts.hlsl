// NVIDIA's indices lie one after another, and its viewport mask is an array.
// golden-lines: OpAccessChain OpStore BuiltIn
// golden: spirv -T ms_6_5
struct Vertex { float4 position : SV_Position; };
struct Primitive { [[vk::builtin("ViewportMaskNV")]] int mask[1] : MASK; };

[outputtopology("triangle")]
[numthreads(1, 1, 1)]
void main(out vertices Vertex corners[3], out indices uint3 faces[4], out primitives Primitive extras[4]) {
    SetMeshOutputCounts(3, 4);
    faces[2].y = 1;
    extras[3].mask[0] = 6;
}

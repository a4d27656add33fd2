// Each group of a mesh shader covers one pixel with a triangle, whose vertices come from different threads.
// profile: ps_6_5
// spirv flags: -fspv-target-env=vulkan1.3
// mesh: triangles
// groups: 3
// pixels: 3x1
// tolerance: 1e-4
StructuredBuffer<float> In : register(t0); // data: 2 -1 5

struct Vertex { float4 position : SV_Position; [[vk::location(0)]] float2 values : VERTEX0; };
struct Primitive { [[vk::location(1)]] nointerpolation uint group : PRIMITIVE0; };

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void triangles(uint group : SV_GroupID, uint thread : SV_GroupIndex, out vertices Vertex corners[3],
               out indices uint3 faces[1], out primitives Primitive labels[1]) {
    bool is_drawn = In[group] > 0;
    SetMeshOutputCounts(is_drawn ? 3 : 0, is_drawn ? 1 : 0);
    if (!is_drawn) return;
    // The pixel's middle is a quarter of the way to the second corner, and halfway to the third.
    float2 at = float2(group + 0.25, 0) + float2(thread == 1, thread == 2);
    corners[thread].position = float4(at.x / 3 * 2 - 1, 1 - 2 * at.y, 0, 1);
    corners[thread].values = float2(In[group], 4 * thread);
    if (thread == 0) {
        faces[0] = uint3(0, 1, 2);
        labels[0].group = 10 + group;
    }
}

float4 main(Vertex vertex, Primitive label) : SV_Target { return float4(vertex.values, label.group, 0); }
// => 2 5 10 0   -1*4   5 5 12 0

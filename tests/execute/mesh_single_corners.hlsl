// In SPIR-V a mesh shader can store single corners. A store just before the counts still counts.
// only: spirv
// profile: ps_6_5
// spirv flags: -fspv-target-env=vulkan1.3
// mesh: triangles
// tolerance: 1e-4
StructuredBuffer<float> In : register(t0); // data: 3 5

struct Vertex { float4 position : SV_Position; [[vk::location(0)]] float2 values : VERTEX0; };

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void triangles(uint thread : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 faces[1]) {
    corners[thread].values = float2(In[0], In[1]);
    SetMeshOutputCounts(3, 1);
    corners[thread].position = float4(float2(thread == 1, thread == 2) * 4 - 1, 0, 1);
    if (thread == 0) {
        faces[0].x = 0;
        faces[0].yz = uint2(1, 2);
    }
}

float4 main(Vertex vertex) : SV_Target { return float4(vertex.values, 0, 1); }
// => 3 5 0 1

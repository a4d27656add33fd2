// In SPIR-V a mesh shader can read its outputs and store single corners. Stores just before the counts still count.
// only: spirv
// profile: ps_6_5
// spirv flags: -fspv-target-env=vulkan1.3
// mesh: triangles
// tolerance: 1e-4
StructuredBuffer<float> In : register(t0); // data: 3 5

struct Vertex { float4 position : SV_Position; [[vk::location(0)]] float2 values[2] : VERTEX0; };

void scale(inout Vertex vertex, float factor) { vertex.values[1] = vertex.values[0].yx * factor; }

[outputtopology("triangle")]
[numthreads(3, 1, 1)]
void triangles(uint thread : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 faces[1]) {
    corners[thread].values[0] = float2(In[0], In[1]);
    SetMeshOutputCounts(3, 1);
    corners[thread].position = float4(thread == 1, thread == 2, 0, 1);
    corners[thread].position.xy = corners[thread].position.xy * 4 - 1;
    corners[thread].values[0].x += 1;
    scale(corners[thread], 10);
    if (thread == 0) {
        faces[0].x = 0;
        faces[0].yz = uint2(1, 2);
    }
}

float4 main(Vertex vertex) : SV_Target { return float4(vertex.values[0], vertex.values[1]); }
// => 4 5 50 40

// An amplification shader's threads fill one payload, and it decides how many groups of the mesh shader run.
// profile: ps_6_5
// spirv flags: -fspv-target-env=vulkan1.3
// amplification: amplify
// mesh: record
// groups: 2
RWStructuredBuffer<int3> Out : register(u0); // data: 0*18
StructuredBuffer<int> In : register(t1); // data: 2 7 1  3 8 4

struct Work { uint parent; int values[3]; float2x2 turn; };
groupshared Work work;

[numthreads(3, 1, 1)]
void amplify(uint group : SV_GroupID, uint thread : SV_GroupIndex) {
    work.values[thread] = In[3 * group + thread];
    if (thread == 0) {
        work.parent = group;
        work.turn = float2x2(1, 2, 3, 4) * (group + 1);
    }
    GroupMemoryBarrierWithGroupSync();
    DispatchMesh(work.values[0], 1, 1, work);
}

struct Vertex { float4 position : SV_Position; };

[outputtopology("line")]
[numthreads(1, 1, 1)]
void record(uint group : SV_GroupID, in payload Work given, out vertices Vertex ends[2], out indices uint2 lines[1]) {
    SetMeshOutputCounts(2, 1);
    ends[0].position = ends[1].position = 0;
    lines[0] = uint2(0, 1);
    Out[3 * given.parent + group] = int3(given.parent, given.values[group], given.turn[0][1]);
}
// spirv flags: -fvk-use-dx-layout
// => 0 2 2   0 7 2   0 0 0
// => 1 3 4   1 8 4   1 4 4

float4 main() : SV_Target { return 0; }

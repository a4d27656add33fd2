// What SPIR-V's ray tracing cannot express.
// golden-lines: error help
// golden: diagnostics -spirv -T lib_6_5 -fspv-target-env=vulkan1.1
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> results;
[[vk::shader_record_ext]] cbuffer Record { uint first; }

struct Disc { float radius; };
struct Box { float3 size; };

[shader("intersection")]
void intersect() {
    ReportHit(1, 0, (Disc)0);
    ReportHit(2, 0, (Box)0);
}

[shader("compute")]
[numthreads(1, 1, 1)]
void choose(uint thread : SV_GroupIndex) {
    RayQuery<RAY_FLAG_NONE> queries[2];
    results[0] = queries[thread].Proceed();
    results[1] = first;
}

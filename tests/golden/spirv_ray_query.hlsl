// A query is one variable wherever it is passed. Its template's flags join those of each ray, and a flag that
// skips a kind of geometry brings its capability.
// golden: spirv -T cs_6_5 -fspv-target-env=vulkan1.2
RaytracingAccelerationStructure scenes[];
RWStructuredBuffer<float> distances;

typedef RayQuery<RAY_FLAG_SKIP_TRIANGLES> Query;

void search(inout Query query) {
    while (query.Proceed())
        if (query.CandidateProceduralPrimitiveNonOpaque())
            query.CommitProceduralPrimitiveHit(query.CandidatePrimitiveIndex());
}

[numthreads(32, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    RayDesc ray = { 0.0.xxx, 0.5, float3(0, 0, 1), 90 };
    Query query;
    query.TraceRayInline(scenes[NonUniformResourceIndex(thread)], thread, 0xFF, ray);
    search(query);
    distances[thread] = query.CommittedRayT();
}

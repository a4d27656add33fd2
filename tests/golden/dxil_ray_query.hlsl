// Two ray queries that are alive at once, one of them passed to a function.
// golden: dxil -T cs_6_5
RaytracingAccelerationStructure scenes[2];
RWBuffer<float> results;

void finish(inout RayQuery<RAY_FLAG_NONE> query) {
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE) query.CommitProceduralPrimitiveHit(query.RayTMin());
        else if (query.CandidateTriangleBarycentrics().y > 0.5) query.CommitNonOpaqueTriangleHit();
        else query.Abort();
    }
}

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    RayDesc ray = { float3(id, 0, 0), 0.25, float3(0, 1, 0), 9 };
    RayQuery<RAY_FLAG_NONE> first;
    RayQuery<RAY_FLAG_FORCE_OPAQUE> second;
    first.TraceRayInline(scenes[id], RAY_FLAG_NONE, 0xFF, ray);
    second.TraceRayInline(scenes[1], RAY_FLAG_CULL_OPAQUE, 1, ray);
    finish(first);
    second.Proceed();
    results[first.CommittedInstanceID()] = second.CommittedRayT() + first.CommittedWorldToObject3x4()[2][3];
}

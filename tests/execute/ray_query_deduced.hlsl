// A function template deduces the flags of the ray query that it is passed.
// profile: cs_6_5
// spirv flags: -fspv-target-env=vulkan1.2
// tolerance: 1e-5
RWStructuredBuffer<float> Out : register(u0);
RaytracingAccelerationStructure Scene : register(t1);
// instance: id 8; mask 1
// clear triangles: 0 0 3, 4 0 3, 0 4 3

template <uint Flags> uint flags_of(RayQuery<Flags> query) { return Flags; }

template <uint Flags> float distance_of(RayQuery<Flags> query) {
    return query.CommittedStatus() == COMMITTED_TRIANGLE_HIT ? query.CommittedRayT() : -1;
}

template <typename Query> Query trace() {
    RayDesc ray = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };
    Query query;
    query.TraceRayInline(Scene, RAY_FLAG_NONE, 1, ray);
    while (query.Proceed()) {}
    return query;
}

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> opaque = trace<RayQuery<RAY_FLAG_FORCE_OPAQUE> >();
    RayQuery<RAY_FLAG_CULL_NON_OPAQUE> culling = trace<RayQuery<RAY_FLAG_CULL_NON_OPAQUE> >();
    Out[0] = flags_of(opaque);      // => 1
    Out[1] = flags_of(culling);     // => 128
    Out[2] = distance_of(opaque);   // => 3
    Out[3] = distance_of(culling);  // => -1
}

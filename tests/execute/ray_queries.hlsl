// Ray queries find the closest hit, offer what is not opaque as a candidate, and can be passed to a function.
// profile: cs_6_5
// spirv flags: -fspv-target-env=vulkan1.2
// tolerance: 1e-5
RWStructuredBuffer<float4> Out : register(u0);
RaytracingAccelerationStructure Scene : register(t1);
// instance: id 7; mask 1; move 0 0 5
// opaque triangles: 0 0 0, 4 0 0, 0 4 0,   0 0 1, 4 0 1, 0 4 1
// instance: id 8; mask 2; scale 2
// clear triangles: 0 0 1, 2 0 1, 0 2 1
// instance: id 9; mask 2
// opaque boxes: 8 0 3, 9 1 4
// opaque boxes: 0 0 3, 4 4 4

typedef RayQuery<RAY_FLAG_NONE> Query;

void start(inout Query query, uint mask, float2 at) {
    RayDesc ray = { float3(at, 0), 0, float3(0, 0, 1), 100 };
    query.TraceRayInline(Scene, RAY_FLAG_NONE, mask, ray);
}

void finish(inout Query query, bool takes_triangles, bool takes_boxes) {
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) {
            if (takes_triangles) query.CommitNonOpaqueTriangleHit();
        } else if (takes_boxes && query.CommittedStatus() == COMMITTED_NOTHING) {
            query.CommitProceduralPrimitiveHit(3.5);
        }
    }
}

float4 summary(inout Query query) {
    if (query.CommittedStatus() == COMMITTED_NOTHING) return -1;
    return float4(query.CommittedStatus(), query.CommittedRayT(), query.CommittedInstanceID(), query.CommittedGeometryIndex());
}

[numthreads(1, 1, 1)]
void main() {
    Query first, second;
    start(first, 1, float2(1, 2));
    start(second, 3, float2(1, 2));
    finish(second, true, false);
    finish(first, true, true);
    Out[0] = summary(first);   // => 1 5 7 0
    Out[1] = summary(second);  // => 1 2 8 0
    Out[2] = float4(first.CommittedTriangleBarycentrics(), second.CommittedObjectRayOrigin().xy);  // => 0.25 0.5 0.5 1
    Out[3] = first.CommittedObjectToWorld3x4()[2];  // => 0 0 1 5

    start(first, 2, float2(1, 2));
    finish(first, false, true);
    Out[4] = summary(first);  // => 2 3.5 9 1
    start(first, 3, float2(20, 9));
    finish(first, true, true);
    Out[5] = summary(first);  // => -1*4
}

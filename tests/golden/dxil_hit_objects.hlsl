// golden: dxil -T lib_6_9
// golden-show: code

// Hit objects have a type of their own, also where they meet in a phi or a select. One that was never given a
// value is the empty one.

struct [raypayload] Payload {
    float3 color : read(caller, closesthit) : write(caller, closesthit, miss);
};

RaytracingAccelerationStructure Scene : register(t0);
reordercoherent RWStructuredBuffer<float> Out : register(u0);

float facts(dx::HitObject hit) {
    BuiltInTriangleIntersectionAttributes attributes;
    hit.GetAttributes(attributes);
    return attributes.barycentrics.y + hit.GetWorldRayOrigin().z + hit.GetObjectToWorld3x4()[1][3] +
           hit.GetRayTCurrent() + hit.GetInstanceID() + hit.LoadLocalRootTableConstant(8);
}

[shader("raygeneration")]
void generate() {
    uint index = DispatchRaysIndex().x;
    RayDesc ray = {float3(0, 0, 0), 0, float3(index, 0, 1), 100};
    Payload payload = {float3(0, 0, 0)};
    dx::HitObject hit;
    for (uint bounce = 0; bounce < index && !hit.IsHit(); bounce++)
        hit = dx::HitObject::TraceRay(Scene, 0, 0xFF, 0, 1, bounce, ray, payload);
    if (index == 7)
        hit = dx::HitObject::MakeMiss(0, 1, ray);
    hit.SetShaderTableIndex(index);
    dx::MaybeReorderThread(hit);
    dx::MaybeReorderThread(index, 2);
    Barrier(Out, REORDER_SCOPE);
    dx::HitObject::Invoke(hit, payload);
    Out[index] = payload.color.x + facts(hit);
}

[shader("miss")]
void search(inout Payload payload) {
    RayQuery<RAY_FLAG_FORCE_OMM_2_STATE, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS> query;
    RayDesc ray = {WorldRayOrigin(), 0, float3(0, 0, 1), 100};
    query.TraceRayInline(Scene, 0, 0xFF, ray);
    query.Proceed();
    BuiltInTriangleIntersectionAttributes attributes = {float2(0, 1)};
    using namespace dx;
    HitObject hits[2] = {HitObject::FromRayQuery(query), HitObject::FromRayQuery(query, 3, attributes)};
    payload.color = float3(hits[0].IsMiss(), hits[1].GetHitKind(), HitObject().IsNop());
}

RaytracingAccelerationStructure scene;
cbuffer Sun { float3 towardsSun; float reach; };

float main(float3 position : POSITION) : SV_Target {
    RayDesc ray = { position, 0.01, towardsSun, reach };
    RayQuery<RAY_FLAG_FORCE_OPAQUE | RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
    query.Proceed();
    return query.CommittedStatus() == COMMITTED_NOTHING ? 1.0 : 0.0;
}

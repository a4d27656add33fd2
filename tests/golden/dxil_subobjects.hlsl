// Subobjects are in the `RDAT` part only. A payload's qualifiers are metadata, from shader model 6.7 on by default.
// golden: dxil -T lib_6_7
GlobalRootSignature global = {"UAV(u0)"};
LocalRootSignature local = {"RootConstants(num32BitConstants = 4, b1)"};
SubobjectToExportsAssociation association = {"local", "hit; missed"};
StateObjectConfig object = {STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS};
RaytracingShaderConfig sizes = {16, 8};
RaytracingPipelineConfig depth = {1};
RaytracingPipelineConfig1 skipping = {2, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES};
TriangleHitGroup triangles = {"", "hit"};
ProceduralPrimitiveHitGroup boxes = {"", "hit", "intersect"};

struct [raypayload] Payload {
    float distance : read(caller) : write(closesthit, miss);
    uint seed : read(closesthit, anyhit) : write(caller);
};

// Without `[raypayload]`, qualifiers mean nothing, so not every member needs them.
struct Path {
    float length : read(caller) : write(miss);
    uint bounces;
};

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
    payload.distance = RayTCurrent() + payload.seed;
}

[shader("miss")]
void missed(inout Payload payload) { payload.distance = -1; }

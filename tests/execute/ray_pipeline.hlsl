// Rays reach the hit group or the miss shader that their indices name, and bring their payloads back.
// profile: lib_6_3
// spirv flags: -fspv-target-env=vulkan1.2
// tolerance: 1e-5
// rays: 4
// hit group: plain
// hit group: plain sieve
// hit group: ball sphere
RWStructuredBuffer<float4> Out : register(u0);
RaytracingAccelerationStructure Scene : register(t1);
// instance: id 7; move 0 0 5
// opaque triangles: 0 0 0, 4 0 0, 0 4 0
// instance: id 8; hit group 1; move 10 0 0
// clear triangles: 0 0 2, 4 0 2, 0 4 2,   0 0 3, 4 0 3, 0 4 3
// instance: id 9; hit group 2; move 21 2 6
// opaque boxes: -2 -2 -2, 2 2 2

struct Result { float4 values; };
struct Surface { float3 normal; };

[shader("raygeneration")]
void launch() {
    uint index = DispatchRaysIndex().x;
    RayDesc ray = { float3(10 * index + 1, 2, 0), 0, float3(0, 0, 1), 100 };
    Result result = { DispatchRaysDimensions().xxxx };
    TraceRay(Scene, RAY_FLAG_NONE, 0xFF, 0, 0, 1, ray, result);
    Out[index] = result.values;
}

[shader("closesthit")]
void plain(inout Result result, BuiltInTriangleIntersectionAttributes hit) {
    result.values = float4(InstanceID(), RayTCurrent(), hit.barycentrics);
}
// => 7 5 0.25 0.5

[shader("anyhit")]
void sieve(inout Result result, BuiltInTriangleIntersectionAttributes hit) {
    if (PrimitiveIndex() == 0) IgnoreHit();
}
// => 8 3 0.25 0.5

[shader("intersection")]
void sphere() {
    float distance = -ObjectRayOrigin().z - 2;
    Surface surface = { (ObjectRayOrigin() + distance * ObjectRayDirection()) / 2 };
    ReportHit(distance, 5, surface);
}

[shader("closesthit")]
void ball(inout Result result, Surface surface) {
    result.values = float4(InstanceID(), RayTCurrent(), surface.normal.z, HitKind());
}
// => 9 4 -1 5

[shader("miss")]
void wrong(inout Result result) { result.values = 0; }

[shader("miss")]
void sky(inout Result result) { result.values.xyz = WorldRayOrigin(); }
// => 31 2 0 4

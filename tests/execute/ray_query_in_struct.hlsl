// A ray query that is a member of a struct is made with it, and has the flags of its type.
// profile: cs_6_5
// spirv flags: -fspv-target-env=vulkan1.2
// tolerance: 1e-5
RWStructuredBuffer<float> Out : register(u0);
RaytracingAccelerationStructure Scene : register(t1);
// instance: id 8; mask 1
// clear triangles: 0 0 3, 4 0 3, 0 4 3

struct Tracer { RayQuery<RAY_FLAG_FORCE_OPAQUE> query; };
struct Outer { uint spare; Tracer tracer; };

[numthreads(1, 1, 1)]
void main() {
    RayDesc ray = { float3(1, 1, 0), 0, float3(0, 0, 1), 100 };
    Outer outer;
    outer.tracer.query.TraceRayInline(Scene, RAY_FLAG_NONE, 1, ray);
    Out[0] = outer.tracer.query.Proceed();        // => 0
    Out[1] = outer.tracer.query.CommittedRayT();  // => 3
}

// A hit shader traces further rays with payloads of two types, and calls a callable shader.
// profile: lib_6_3
// spirv flags: -fspv-target-env=vulkan1.2
// hit group: bounce
RWStructuredBuffer<int> Out : register(u0);
RaytracingAccelerationStructure Scene : register(t1);
// instance: id 0
// opaque triangles: 0 0 1, 4 0 1, 0 4 1,   0 0 3, 4 0 3, 0 4 3

struct Path { int depth; int steps[3]; bool has_escaped; };
struct Shadow { int is_lit; };
struct Number { int value; };

RayDesc upwards(float3 from) {
    RayDesc ray = { from, 0.5, float3(0, 0, 1), 100 };
    return ray;
}

[shader("raygeneration")]
void launch() {
    Path path = (Path)0;
    TraceRay(Scene, RAY_FLAG_NONE, 0xFF, 0, 0, 0, upwards(float3(1, 1, 0)), path);
    Out[0] = path.depth;        // => 2
    Out[1] = path.steps[0];     // => 100
    Out[2] = path.steps[1];     // => 201
    Out[3] = path.has_escaped;  // => 1
}

[shader("closesthit")]
void bounce(inout Path path, BuiltInTriangleIntersectionAttributes hit) {
    float3 here = WorldRayOrigin() + RayTCurrent() * WorldRayDirection();
    Number length = { round(RayTCurrent()) };
    CallShader(1, length);
    Shadow shadow = { 0 };
    TraceRay(Scene, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER, 0xFF, 0, 0, 1, upwards(here), shadow);
    path.steps[path.depth++] = length.value + shadow.is_lit;
    TraceRay(Scene, RAY_FLAG_NONE, 0xFF, 0, 0, 0, upwards(here), path);
}

[shader("miss")]
void escape(inout Path path) { path.has_escaped = true; }

[shader("miss")]
void light(inout Shadow shadow) { shadow.is_lit = 1; }

[shader("callable")]
void negate(inout Number number) { number.value = -number.value; }

[shader("callable")]
void hundredfold(inout Number number) { number.value *= 100; }

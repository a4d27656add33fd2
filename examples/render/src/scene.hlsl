// A red sphere and a mirror ball on a tiled floor, under a sun that stands straight above.

RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<uint> pixels : register(u1);

static const float3 EYE = float3(0, 1, -3), SUN = float3(0, 1, 0), SKY = float3(0.4, 0.6, 1);
static const float AMBIENT = 0.2;
static const uint MAX_BOUNCES = 4;
static const uint RED_SPHERE = 1;

// What a ray has met.
struct Surface {
    float3 colour;
    float3 normal;
    float distance;  // Negative for the sky.
    bool isMirror;
};

struct SphereHit {
    float3 normal;
};

Surface trace(float3 origin, float3 direction, uint flags) {
    RayDesc ray = { origin, 1e-3, direction, 1e3 };
    Surface surface = (Surface)0;
    TraceRay(scene, flags, 0xFF, 0, 0, 0, ray, surface);
    return surface;
}

float sunlight(float3 position, float3 normal) {
    uint flags = RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH | RAY_FLAG_SKIP_CLOSEST_HIT_SHADER;
    return trace(position, SUN, flags).distance < 0 ? saturate(dot(normal, SUN)) : 0;
}

[shader("raygeneration")]
void camera() {
    uint2 pixel = DispatchRaysIndex().xy, size = DispatchRaysDimensions().xy;
    float3 origin = EYE, direction = normalize(float3(((pixel + 0.5) / size * 2 - 1) * float2(1, -1), 1));
    float3 colour = 1;
    [loop] for (uint bounce = 0; bounce < MAX_BOUNCES; bounce++) {
        Surface surface = trace(origin, direction, RAY_FLAG_NONE);
        colour *= surface.colour;
        if (surface.distance < 0) break;
        origin += surface.distance * direction;
        if (!surface.isMirror) {
            colour *= lerp(AMBIENT, 1, sunlight(origin, surface.normal));
            break;
        }
        direction = reflect(direction, surface.normal);
    }
    uint3 bytes = round(saturate(colour) * 255);
    pixels[pixel.y * size.x + pixel.x] = bytes.r | bytes.g << 8 | bytes.b << 16 | 255u << 24;
}

[shader("miss")]
void sky(inout Surface surface) {
    surface.colour = SKY;
    surface.distance = -1;
}

[shader("closesthit")]
void tiles(inout Surface surface, BuiltInTriangleIntersectionAttributes hit) {
    int2 tile = floor((WorldRayOrigin() + RayTCurrent() * WorldRayDirection()).xz);
    surface.colour = (tile.x + tile.y) & 1 ? 0.5 : 1;
    surface.normal = float3(0, 1, 0);
    surface.distance = RayTCurrent();
}

// The unit sphere around the instance's origin.
[shader("intersection")]
void sphere() {
    float3 origin = ObjectRayOrigin(), direction = ObjectRayDirection();
    float nearest = -dot(origin, direction);
    float depth = 1 - dot(origin, origin) + nearest * nearest;
    if (depth < 0) return;
    float distance = nearest - sqrt(depth);
    SphereHit hit = { origin + distance * direction };
    ReportHit(distance, 0, hit);
}

[shader("closesthit")]
void polish(inout Surface surface, SphereHit hit) {
    surface.isMirror = InstanceID() != RED_SPHERE;
    surface.colour = surface.isMirror ? 0.8 : float3(1, 0, 0);
    surface.normal = hit.normal;
    surface.distance = RayTCurrent();
}

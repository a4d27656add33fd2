// A library is one module with an entry point for each marked function. What shaders pass to each other lies in
// a storage class of its own, and each entry point lists only the variables that it uses.
// golden: spirv -T lib_6_5 -fspv-target-env=vulkan1.2
// golden-lines: OpCapability OpExtension OpEntryPoint Volatile OpTrace OpExecute OpIgnore OpTerminate
// golden: spirv -T lib_6_5 -fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model
// golden: spirv -T lib_6_5 -fspv-extension=SPV_NV_ray_tracing
RaytracingAccelerationStructure scene;
RWTexture2D<float3> picture;

struct Material { float3 albedo; uint shade; };
[[vk::shader_record_ext]] ConstantBuffer<Material> material;

struct Radiance { float3 colour; };
struct Tint { float3 colour; };
struct Sphere { float3 normal; };

[shader("raygeneration")]
void generate() {
    uint2 pixel = DispatchRaysIndex().xy;
    RayDesc ray = { float3(pixel, 0), 0.5, float3(0, 0, 1), 90 };
    Radiance radiance = { 0.0.xxx };
    TraceRay(scene, RAY_FLAG_FORCE_NON_OPAQUE, 0xFF, 1, 2, 3, ray, radiance);
    picture[pixel] = radiance.colour;
}

[shader("intersection")]
void intersect() {
    Sphere sphere = { ObjectRayDirection() };
    ReportHit(RayTCurrent() / 2, 7, sphere);
    ReportHit(RayTCurrent() / 2, 8, sphere);
}

[shader("anyhit")]
void filter(inout Radiance radiance, Sphere sphere) {
    radiance.colour.r = InstanceID();
    if (sphere.normal.z < 0)
        IgnoreHit();
    AcceptHitAndEndSearch();
}

[shader("closesthit")]
void shade(inout Radiance radiance, Sphere sphere) {
    Tint tint = { mul(ObjectToWorld3x4(), float4(sphere.normal, 0)) };
    CallShader(material.shade, tint);
    radiance.colour = tint.colour;
}

[shader("callable")]
void darken(inout Tint tint) {
    tint.colour *= material.albedo;
}

[shader("miss")]
void sky(inout Radiance radiance) {
    radiance.colour = WorldRayDirection();
}

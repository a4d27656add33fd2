// All six stages of a ray-tracing pipeline. Before shader model 6.6 a resource's global has the resource's own type;
// from then on it is a plain handle, which is annotated.
// golden: dxil -T lib_6_3
// golden: dxil -T lib_6_6
RaytracingAccelerationStructure scene : register(t0);
Texture2D<float4> materials[] : register(t0, space1);
RWTexture2D<float4> picture : register(u0);

struct Radiance { float3 colour; bool is_lit; float2x3 frame; };
struct Sphere { float3 normal; };
struct Tint { float amount; };

[shader("raygeneration")]
void generate() {
    RayDesc ray = { float3(DispatchRaysIndex().xy, 0), 0.5, float3(0, 0, 1), DispatchRaysDimensions().x };
    Radiance radiance;
    radiance.colour = 0;
    TraceRay(scene, RAY_FLAG_CULL_BACK_FACING_TRIANGLES, 0xFF, 1, 2, 3, ray, radiance);
    picture[DispatchRaysIndex().xy] = float4(radiance.colour, radiance.is_lit);
}

[shader("intersection")]
void intersect() {
    Sphere sphere = { ObjectRayDirection() };
    if (ReportHit(RayTMin(), 7, sphere)) ReportHit(RayTCurrent() / 2, PrimitiveIndex(), sphere);
}

[shader("anyhit")]
void filter(inout Radiance radiance, Sphere sphere) {
    radiance.colour.y = sphere.normal.z;
    if (HitKind() == 7) IgnoreHit();
    AcceptHitAndEndSearch();
}

[shader("closesthit")]
void shade(inout Radiance radiance, Sphere sphere) {
    Tint tint = { ObjectToWorld3x4()[1][3] };
    CallShader(InstanceIndex(), tint);
    radiance.colour *= materials[NonUniformResourceIndex(InstanceID())].Load(0).rgb;
    radiance.frame[0][2] = tint.amount;
}

[shader("miss")]
void sky(inout Radiance radiance) { radiance.is_lit = WorldRayDirection().y > 0; }

[shader("callable")]
void darken(inout Tint tint) { tint.amount /= 2; }

// A payload's vectors are arrays, since only a library may have vector types. What Direct3D forbids is an error.
// golden: dxil -T as_6_6 -E amplify
// golden: dxil -T ms_6_6 -E build
// golden: diagnostics -T as_6_5 -E sometimes
// golden: diagnostics -T ms_6_5 -E uncounted
// golden: diagnostics -T ms_6_5 -E tooMuchOutput
struct Work { uint count; float3 corners[4]; };
struct Corner { float4 position : SV_Position; };
struct Edge { uint id : SV_PrimitiveID; float weight : WEIGHT; bool is_culled : SV_CullPrimitive; };
struct Wide { float4 position : SV_Position; float4 values[9] : VALUE; };

groupshared Work work;

[numthreads(4, 1, 1)]
void amplify(uint lane : SV_GroupIndex) {
    InterlockedAdd(work.count, 1);
    work.corners[lane].y = ddx(float(lane));
    DispatchMesh(2, 1, 1, work);
}

[numthreads(4, 1, 1)] [outputtopology("line")]
void build(uint lane : SV_GroupIndex, uint view : SV_ViewID, in payload Work given, out vertices Corner corners[4],
           out indices uint2 ends[3], out primitives Edge edges[3]) {
    SetMeshOutputCounts(given.count, 3);
    corners[lane].position = float4(given.corners[lane], 1);
    ends[lane] = uint2(lane, lane + 1);
    edges[lane].id = lane;
    edges[lane].weight = view;
    edges[lane].is_culled = lane > view;
}

[numthreads(1, 1, 1)]
void sometimes(uint group : SV_GroupID) { if (group > 0) DispatchMesh(1, 1, 1, work); }

[numthreads(1, 1, 1)] [outputtopology("line")]
void uncounted(uint group : SV_GroupID, out vertices Corner corners[2], out indices uint2 ends[1]) {
    if (group > 0) SetMeshOutputCounts(2, 1);
    corners[0].position = 0;
}

[numthreads(1, 1, 1)] [outputtopology("line")]
void tooMuchOutput(out vertices Wide corners[256], out indices uint2 ends[1]) {
    SetMeshOutputCounts(1, 0);
    corners[0] = (Wide)0;
}

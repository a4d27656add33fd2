// Control points and patch constants reach the domain shader, and the constants can read the hull shader's outputs.
// profile: ps_6_0
// vertex: vertices
// hull: points
// domain: corners
// draw: 4 as patches of 2
RWStructuredBuffer<float4> Out : register(u0);
StructuredBuffer<float> In : register(t1); // data: 1 2 3 5

struct Given { float value : VALUE; };
struct Made { float2 pair : PAIR; };
struct Constants { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float sums[2] : SUMS; };

Given vertices(uint id : SV_VertexID) {
    Given given = { In[id] };
    return given;
}

Constants constants(InputPatch<Given, 2> given, const OutputPatch<Made, 3> made) {
    Constants result = { 1, 1, 1, 1, given[0].value + given[1].value, 0 };
    for (uint index = 0; index < 3; index++) result.sums[1] += made[index].pair.x;
    return result;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Made points(InputPatch<Given, 2> given, uint id : SV_OutputControlPointID, uint patch : SV_PrimitiveID) {
    Made made = { given[id % 2].value * (id + 1), 10 * patch + id };
    return made;
}

[domain("tri")]
float4 corners(Constants fixed, const OutputPatch<Made, 3> made, float3 at : SV_DomainLocation,
               uint patch : SV_PrimitiveID) : SV_Position {
    uint corner = at.y + 2 * at.z;
    Out[3 * patch + corner] = float4(made[corner].pair, fixed.sums[0], fixed.sums[1]);
    return 0;
}
// => 1 0 3 8      4 1 3 8       3 2 3 8
// => 3 10 8 22    10 11 8 22    9 12 8 22

float4 main() : SV_Target { return 0; }

// Both stages agree on the patch constants, which depend on inputs through the output control points too.
// golden-lines: '     ' '!{i32' '!{[' '!{void'
// golden: dxil -T hs_6_0 -E hull
// golden: dxil -T ds_6_0 -E domain
struct Point {
    float3 position : POSITION;
};

struct Patch {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float2 offset : OFFSET;
};

Patch constants(InputPatch<Point, 4> inputs, const OutputPatch<Point, 3> outputs) {
    Patch patch = { 1, 2, inputs[3].position.y, outputs[1].position.x, 0, 0 };
    return patch;
}

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("constants")]
Point hull(InputPatch<Point, 4> inputs, uint index : SV_OutputControlPointID) {
    Point result = { inputs[index].position.zyx };
    return result;
}

[domain("tri")]
float4 domain(Patch patch, const OutputPatch<Point, 3> points, float3 at : SV_DomainLocation) : SV_Position {
    return float4(points[0].position * at, patch.offset.y);
}

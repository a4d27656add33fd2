// A hull shader's first invocation runs the patch constant function after a barrier. A shader with a
// rasterizer-ordered view passes the end of its interlock on every path.
// golden-lines: OpExecutionMode OpDecorate OpControlBarrier OpIEqual OpBranch OpStore OpReturn Interlock OpEmit OpEnd
// golden: spirv -T hs_6_0 -E hull
// golden: spirv -T ds_6_0 -E domain
// golden: spirv -T gs_6_0 -E geometry
// golden: spirv -T ps_6_0 -E pixel
struct Point {
    float4 position : SV_Position;
};

struct Factors {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float bulge : BULGE;
};

Factors factors(const OutputPatch<Point, 3> points) {
    Factors f = {1, 2, 3, 4, points[2].position.x};
    return f;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Point hull(InputPatch<Point, 3> points, uint index : SV_OutputControlPointID) {
    return points[index];
}

[domain("tri")]
float4 domain(Factors f, const OutputPatch<Point, 3> points, float3 at : SV_DomainLocation) : SV_Position {
    return points[0].position * at.x + f.bulge * f.inside;
}

[maxvertexcount(2)]
void geometry(line Point ends[2], inout LineStream<Point> stream) {
    stream.Append(ends[1]);
    stream.Append(ends[0]);
    stream.RestartStrip();
}

RasterizerOrderedBuffer<uint> counts;

void pixel(uint index : INDEX) {
    if (index > 9)
        return;
    counts[index] += 1;
}

// A buffer keeps its binding though all that is stored in it is undefined. A geometry shader that reads its vertices in
// a loop keeps the inputs that it does not read, though that loop is unrolled. A hull shader needs no `domain`.
// golden-lines: OpEntryPoint OpExecutionMode Binding
// golden: spirv -T cs_6_0 -E store
// golden: spirv -T gs_6_0 -E gather
// golden: spirv -T hs_6_0 -E hull
struct Vertex { float4 position : SV_Position; float3 unread : UNREAD; };
struct Point { float4 position : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; };
RWStructuredBuffer<Vertex> saved;

[numthreads(1, 1, 1)]
void store() {
    Vertex vertex;
    saved[0] = vertex;
}

[maxvertexcount(1)]
void gather(line Vertex ends[2], inout PointStream<Point> points) {
    Point middle = (Point)0;
    for (int i = 0; i < 2; i++) middle.position += ends[i].position;
    points.Append(middle);
}

Factors factors() { return (Factors)1; }

[outputcontrolpoints(1)] [outputtopology("point")] [patchconstantfunc("factors")]
Point hull(InputPatch<Point, 1> patch) { return patch[0]; }

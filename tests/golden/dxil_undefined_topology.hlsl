// DXC and its validator accept these, although Direct3D can run neither.
// golden: diagnostics -T gs_6_0 -E unfed
// golden: diagnostics -T ms_6_5 -E dotted
struct Vertex { float4 position : SV_Position; };

[maxvertexcount(1)]
void unfed(inout PointStream<Vertex> stream) { stream.Append((Vertex)0); }

[numthreads(1, 1, 1)] [outputtopology("point")]
void dotted(out vertices Vertex points[1], out indices uint3 corners[1]) {
    SetMeshOutputCounts(1, 1);
    points[0] = (Vertex)0;
    corners[0] = 0;
}

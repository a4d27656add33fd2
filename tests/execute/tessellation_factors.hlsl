// Each edge of a quad is cut as often as its own factor says, and what the domain shader makes is drawn.
// profile: ps_6_0
// vertex: vertices
// hull: points
// domain: surface
// draw: 1 as patches of 1
// pixels: 2x1
// tolerance: 1e-4
RWStructuredBuffer<uint> Cuts : register(u0); // data: 0*4
StructuredBuffer<float> Factors : register(t1); // data: 1 2 3 4

struct Point { float scale : SCALE; };
struct Constants { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };
struct Vertex { float4 position : SV_Position; float2 uv : UV; };

Point vertices() {
    Point result = { 8 };
    return result;
}

Constants constants() {
    Constants result = { Factors[0], Factors[1], Factors[2], Factors[3], 2, 2 };
    return result;
}

[domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(1)] [patchconstantfunc("constants")]
Point points(InputPatch<Point, 1> given) { return given[0]; }

[domain("quad")]
Vertex surface(Constants fixed, const OutputPatch<Point, 1> made, float2 uv : SV_DomainLocation) {
    // One bit for each twelfth of the edges u = 0, v = 0, u = 1 and v = 1.
    uint2 bits = 1u << uint2(round(12 * uv));
    if (uv.x == 0) InterlockedOr(Cuts[0], bits.y);
    if (uv.y == 0) InterlockedOr(Cuts[1], bits.x);
    if (uv.x == 1) InterlockedOr(Cuts[2], bits.y);
    if (uv.y == 1) InterlockedOr(Cuts[3], bits.x);
    Vertex vertex = { 2 * uv - 1, 0, 1, uv * made[0].scale };
    return vertex;
}
// expect Cuts: 0x1001 0x1041 0x1111 0x1249

float4 main(Vertex vertex) : SV_Target { return vertex.uv.xyxy; }
// => 2 4 2 4   6 4 6 4

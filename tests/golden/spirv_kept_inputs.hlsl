// A geometry shader that chooses a vertex at run time keeps the inputs that it does not read, as under DXC. A test
// of a 16-bit float needs no 16-bit integers.
// golden-lines: OpCapability OpEntryPoint
// golden: spirv -T gs_6_2 -enable-16bit-types
struct Vertex { float4 position : SV_Position; half size : SIZE; float3 unread : UNREAD; };
struct Point { float4 position : SV_Position; };

[maxvertexcount(1)]
void main(triangle Vertex corners[3], uint primitive : SV_PrimitiveID, inout PointStream<Point> points) {
    Point chosen = { corners[primitive % 3].position };
    if (isfinite(corners[0].size))
        points.Append(chosen);
}

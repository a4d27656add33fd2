// A geometry shader sees each vertex of its primitive, its neighbours too, once for each of its instances.
// profile: ps_6_0
// vertex: vertices
// geometry: primitives
// draw: 8 as lines with adjacency
RWStructuredBuffer<int4> Out : register(u0);
StructuredBuffer<int> In : register(t1); // data: 3 1 4 1 5 9 2 6

struct Tag { int value; int pair[2]; };
struct Vertex { float4 position : SV_Position; nointerpolation Tag tag : TAG; };

Vertex vertices(uint id : SV_VertexID) {
    Vertex vertex = { float4(id, 0, 0, 1), In[id], In[id] * 10, id };
    return vertex;
}

[instance(2)]
[maxvertexcount(1)]
void primitives(lineadj Vertex corners[4], uint primitive : SV_PrimitiveID, uint instance : SV_GSInstanceID,
                inout PointStream<Vertex> stream) {
    int sum = 0;
    for (uint corner = 0; corner < 4; corner++) sum += corners[corner].tag.value;
    Vertex end = corners[3 * instance];
    Out[2 * primitive + instance] = int4(sum, end.tag.pair[0], corners[1 + instance].tag.pair[instance], end.position.x);
    stream.Append(end);
}
// => 9 30 10 0
// => 9 10 2 3
// => 22 50 90 4
// => 22 60 6 7

float4 main() : SV_Target { return 0; }

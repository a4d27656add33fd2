// An anonymous struct and a bit-field with no name take their room among the members.
// spirv flags: -fvk-use-dx-layout
RWStructuredBuffer<int> Out;

struct Vertex {
    int first;
    struct { int u; struct { int v; }; };
    int last;
    int sum() { return u + v; }
};
StructuredBuffer<Vertex> In; // data: 1 2 3 4

static const uint Gap = 4;
struct Flags { uint kind : 4; uint : Gap; uint layer : 4; };

[numthreads(1, 1, 1)]
void main() {
    Vertex vertex = In[0];
    vertex.v += 10;
    Out[0] = vertex.u;      // => 2
    Out[1] = vertex.sum();  // => 15
    Out[2] = vertex.last;   // => 4
    Flags flags = { In[0].first, In[0].u };
    Out[3] = sizeof(Flags); // => 4
    Out[4] = (uint)flags;   // => 0x201
}

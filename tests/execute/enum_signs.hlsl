// An enum that names no base and has no negative value has no sign in a bit-field, a conversion or a comparison with
// its own kind. Arithmetic on it has one. It has 64 bits if a value needs them.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 3 -1

enum Side { Left, Right, Top, Bottom };
enum Slope { Down = -1, Level, Up };
enum Bits { Low = 1, High = 0x80000000 };
enum Wide { Near = 0x80000000, Far = 0x300000000, Farther };
struct Edge { Side side : 2; Slope slope : 2; };
cbuffer Settings { // data: 0x80000000 2
    Bits bits;
    Side chosen;
};

[numthreads(1, 1, 1)]
void main() {
    Edge edge = (Edge)0;
    Out[0] = edge.side = (Side)In[0];                 // => 3
    edge.slope = (Slope)In[1];
    Out[1] = edge.side == Bottom;                     // => 1
    Out[2] = edge.slope;                              // => -1
    Out[3] = bits > Low;                              // => 1
    Out[4] = (float)bits > 0;                         // => 1
    Out[5] = (int)((int64_t)bits >> 32);              // => 0
    Out[6] = chosen - 3 < 0;                          // => 1
    Out[7] = In[1] < chosen;                          // => 1
    Out[8] = (int)((uint64_t)Farther >> 32);          // => 3
    Out[9] = (int)((uint64_t)Wide::Near >> 31);       // => 1
    Out[10] = sizeof(Wide);                           // => 8
}

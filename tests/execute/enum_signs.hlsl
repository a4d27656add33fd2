// An enum that names no base and has no negative value has no sign in a bit-field, a conversion or a comparison with
// its own kind. Arithmetic among its values is that of the first of `int`, `uint`, `int64_t` and `uint64_t` to hold
// them all, but beside an `int` it is never a `uint`.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 3 -1

enum Side { Left, Right, Top, Bottom };
enum Slope { Down = -1, Level, Up };
enum Bits { Low = 1, High = 0x80000000 };
enum Wide { Near = 0x80000000, Far = 0x300000000, Farther };
// Until its list ends, an enumerator has the type of its initialiser.
enum Mask { Alpha = 0xFF000000, Red = Alpha >> 8, Shifted = 1u << 31, Others = ~Shifted, Both = Shifted | 1 };
enum Mixed { Minus = -1, Large = 0x80000000 };
enum Counted { Last = 0xFFFFFFFFu, Past };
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
    Out[11] = Red >> 16;                              // => 255
    Out[12] = Others >> 30;                           // => 1
    Out[13] = Both > Red;                             // => 1
    Out[14] = (bits >> Low) >> 28;                    // => 4
    Out[15] = max(bits, Low) == High;                 // => 1
    Out[16] = sizeof(Mixed) + (Large > Minus);        // => 9
    Out[17] = (int)((uint64_t)Past >> 32);            // => 1
    Out[18] = In[0] < High;                           // => 0
}

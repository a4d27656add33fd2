// Bit-fields wrap to their width, keep their neighbours, and extend their sign.
struct Packed {
    uint low : 4;
    int middle : 5;
    uint high : 23;
    uint next : 8;
};

RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4
RWStructuredBuffer<Packed> Stored; // data: 0xFFFFFFFF 0x1234

[numthreads(1, 1, 1)]
void main() {
    Packed p = (Packed)0;
    p.low = 16 + In[3];
    p.middle = -In[2];
    p.high = In[1];
    Out[0] = p.low;              // => 3
    Out[1] = p.middle;           // => -2
    Out[2] = p.high;             // => 1
    p.low += 14;
    p.middle *= -9;
    Out[3] = p.low;              // => 1
    Out[4] = p.middle;           // => -14
    Out[5] = p.low--;            // => 1

    Packed listed = { In[1], -3, 5, 6 };
    Out[6] = listed.low * 1000 + listed.middle * 100 + listed.high * 10 + listed.next;  // => 756

    Out[7] = Stored[0].middle;   // => -1
    Stored[0].middle = In[0];    // expect Stored: 0xFFFFFE0F
    Stored[0].next++;            // expect Stored: 0x1235
}

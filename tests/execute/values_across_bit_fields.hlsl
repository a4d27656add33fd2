// One value in a list may span several bit-fields, and is evaluated once.
RWStructuredBuffer<uint> Out;
StructuredBuffer<uint> In; // data: 1

struct Three { uint a : 4; uint b : 4; uint c : 4; };
struct Two { uint low : 2; uint high : 6; };
struct Gapped { uint a : 4; uint : 4; uint c : 4; };

static uint calls;
uint2 next() { calls++; return In[0] * uint2(1, 2); }

[numthreads(1, 1, 1)]
void main() {
    Three three = { next(), 3 };
    Out[0] = (uint)three;   // => 0x321
    Out[1] = calls;         // => 1
    Two two = { In[0], 5 };
    Three other = { 7, two };
    Out[2] = (uint)other;   // => 0x517
    Gapped gapped = { In[0], 15, 2 };
    Out[3] = gapped.a * 10 + gapped.c;  // => 12
}

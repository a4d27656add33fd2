RWStructuredBuffer<uint> Out;
StructuredBuffer<uint> In; // data: 6

struct Flags { bool first : 1; bool second : 1; uint rest : 30; };
struct Mixed { uint low : 4; uint high : 4; float scale; int count; };

[numthreads(1, 1, 1)]
void main() {
    Flags flags = (Flags)0;
    flags.second = In[0];
    flags.rest = 1;
    Out[0] = flags.first;   // => 0
    Out[1] = flags.second;  // => 1
    Out[2] = (uint)flags;   // => 6
    Mixed mixed = { 1, 2, 0.5, 3 };
    Out[3] = mixed.high + mixed.scale * 20 + mixed.count * 100;  // => 312
}

// Before HLSL 2021, `&&`, `||` and `?:` evaluate both sides and take vectors, and alike structs convert.
// flags: -HV 2018
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4

struct Point { int x; int y; };
struct Size { int2 extent; };

static int calls;
int count(int value) { calls++; return value; }
int area(Size size) { return size.extent.x * size.extent.y; }

[numthreads(1, 1, 1)]
void main() {
    bool either = count(In[1]) || count(0);
    int chosen = In[1] ? count(4) : count(5);
    Out[0] = calls * 10 + chosen;                               // => 44
    int2 mixed = int2(In[0], In[1]) ? int2(1, 2) : int2(3, 4);
    Out[1] = mixed.x * 10 + mixed.y;                            // => 32
    int2x2 cells = int2x2(In[0], In[1], In[2], In[0]) ? 7 : 1;
    Out[2] = cells._11 * 10 + cells._21;                        // => 17
    Point corner = { In[2], In[3] };
    Out[3] = area(corner);                                      // => 6
    for (int i = 0; i < In[3]; i++) {}
    Out[4] = i;                                                 // => 3
}

// Arrays and structs as values: flattened initialisers, copies, and indices known only at run time.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4

struct Inner { int2 pair; int list[2]; };
struct Outer { int head; Inner inner[2]; };
static const int PRIMES[] = { 2, 3, 5, 7 };
static int grid[2][3];

[numthreads(1, 1, 1)]
void main() {
    Outer a = { 1, int3(2, 3, 4), 5, { 6, 7, { 8, 9 } } };
    Outer b = a;
    b.inner[In[1]].list[In[0]] = 80;
    b.inner[0] = b.inner[In[1]];
    Out[0] = a.inner[In[1]].list[0];          // => 8
    Out[1] = a.inner[0].list[In[0]];          // => 4
    Out[2] = b.inner[0].list[0] + b.head;     // => 81
    Out[3] = b.inner[In[0]].pair[In[1]];      // => 7
    Out[4] = ((Outer)In[3]).inner[1].pair.y;  // => 3
    Out[5] = PRIMES[In[3]];                   // => 7
    grid[In[1]][In[2]] = 12;
    Out[6] = grid[1][2] + grid[In[0]][2];     // => 12
}

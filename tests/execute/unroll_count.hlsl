// In Direct3D, `[unroll(n)]` is also the most times that a loop runs.
// only: dxil
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 2 9

int runs(int bound) {
    int count = 0;
    [unroll(4)] for (int i = 0; i < bound; i++) count++;
    return count;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = runs(In[0]);   // => 2
    Out[1] = runs(In[1]);   // => 4
    Out[2] = runs(6);       // => 4
    int count = 0;
    [unroll(3)] do { count++; } while (count < In[1]);
    Out[3] = count;         // => 3
}

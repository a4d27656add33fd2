// `[unroll(n)]` does not end a loop whose test reads a resource.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 5

[numthreads(1, 1, 1)]
void main() {
    int steps = 0;
    [unroll(2)] for (int i = 0; i < In[0]; i++) steps++;
    Out[0] = steps;  // => 5
}

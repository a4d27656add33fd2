// `[unroll(n)]` does not end a loop that has no test, or whose test reads a resource, calls or branches.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 5

int bound() { return In[0]; }

[numthreads(1, 1, 1)]
void main() {
    int steps = 0;
    [unroll(2)] for (int i = 0; i < In[0]; i++) steps++;
    Out[0] = steps;  // => 5
    [unroll(2)] for (int j = 0; j < bound(); j++) steps++;
    Out[1] = steps;  // => 10
    int limit = In[0];
    [unroll(2)] for (int k = 0; k < limit && steps < 14; k++) steps++;
    Out[2] = steps;  // => 14
    [unroll(2)] while (true) {
        if (++steps >= 4 * limit) break;
    }
    Out[3] = steps;  // => 20
}

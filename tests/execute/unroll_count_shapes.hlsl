// As under DXC, whether `[unroll(n)]` ends a loop depends on the size of its test and on the shape of its body.
// only: dxil
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 6 100

[numthreads(1, 1, 1)]
void main() {
    int bound = In[0], never = In[1], steps = 0;
    [unroll(2)] for (int i = 0; i < min(bound, never); i++) steps++;
    Out[0] = steps;  // => 2
    steps = 0;
    [unroll(2)] while (steps < bound) {
        steps++;
        if (steps == never) break;
    }
    Out[1] = steps;  // => 6
    steps = 0;
    [unroll(2)] while (steps < bound) {
        if (++steps == never) continue;
        never += In[0];
    }
    Out[2] = steps;  // => 6
}

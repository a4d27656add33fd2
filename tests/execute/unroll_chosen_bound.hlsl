// A loop can be unrolled if its bound is one of several constants.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0 1 2

int sum(int mode) {
    uint count = 1;
    if (mode > 0) {
        if (mode > 1) return -1;
        count = 3;
    }
    int total = 0;
    [unroll] for (uint i = 0; i < count; i++) total += i + 1;
    return total;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = sum(In[0]);    // => 1
    Out[1] = sum(In[1]);    // => 6
    Out[2] = sum(In[2]);    // => -1
}

// Before shader model 6.3 a buffer moves 64-bit scalars as pairs of words, four words at a time.
// spirv flags: -fvk-use-dx-layout
RWStructuredBuffer<int64_t3> Out;
StructuredBuffer<int64_t3> In; // data: 4294967296 -2 12884901891
RWStructuredBuffer<double3> Reals; // data: 1.5 -2.25 1e100

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[0].zxy + 1;  // => 12884901892 4294967297 -1
    Reals[0] = Reals[0].yzx * 2;  // expect Reals: -4.5 2e100 3
}

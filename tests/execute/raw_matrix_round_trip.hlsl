// `Store` of a matrix in a raw buffer is the inverse of `Load`.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0 1
RWByteAddressBuffer Raw;

[numthreads(1, 1, 1)]
void main() {
    Raw.Store<float2x3>(0, float2x3(1, 2, 3, 4, 5, 6) * In[1]);
    float2x3 loaded = Raw.Load<float2x3>(In[0]);
    for (int i = 0; i < 6; i++) Out[i] = loaded[i / 3][i % 3];  // => 1..7
}

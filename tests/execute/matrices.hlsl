// Products, indexing and conversions of matrices.
// spirv flags: -fvk-use-dx-layout
RWStructuredBuffer<float3> Out;
StructuredBuffer<float> In; // data: 0..7

[numthreads(1, 1, 1)]
void main() {
    float2x3 m = float2x3(In[1], In[2], In[3], In[4], In[5], In[6]);
    Out[0] = m[1];                                   // => 4 5 6
    Out[1] = mul(float2(10, 1), m);                  // => 14 25 36
    Out[2] = float3(mul(m, float3(100, 10, 1)), 0);  // => 123 456 0
    Out[3] = mul(transpose(m), m)[uint(In[2])];      // => 27 36 45
    Out[4] = (m * m + 1)[0];                         // => 2 5 10
    Out[5] = m._m12_m00_m01 + m._21;                 // => 10 5 6
    Out[6] = determinant((float2x2)m);               // => -3*3
    Out[7] = ((int2x3)m % 4)[1];                     // => 0 1 2
    m[uint(In[1])][uint(In[2])] = 9;
    m._11_22 = float2(7, 8);
    Out[8] = m[0] * 10 + m[1];                       // => 74 28 39
}

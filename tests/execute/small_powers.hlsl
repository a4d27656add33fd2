// Up to HLSL 2016, `pow` with a small whole exponent multiplies, so its base may be negative.
// flags: -HV 2016
RWStructuredBuffer<float> Out;
StructuredBuffer<float> In; // data: -2

[numthreads(1, 1, 1)]
void main() {
    Out[0] = pow(In[0], 3);                      // => -8
    Out[1] = pow(In[0], -3);                     // => -0.125
    Out[2] = pow(In[0], 0);                      // => 1
    Out[3] = pow(float2(1, In[0]), 7).y;         // => -128
}

// Each way to read one sample.
RWStructuredBuffer<float2> Out;
StructuredBuffer<uint> In; // data: 0..4
Texture2DMS<float2> Plane;
Texture2DMSArray<int2> Planes;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Plane.sample[In[3]][uint2(5, 2)];        // => 3025 13025
    Out[1] = Plane.Load(int2(5, 2), 1);               // => 1025 11025
    Out[2] = Plane.Load(int2(5, 2), 2, int2(-1, 1));  // => 2034 12034
    Out[3] = Plane[uint2(5, 2)];                      // => 25 10025
    Out[4] = Planes.sample[2][uint3(5, 3, In[1])];    // => 2135 12135
    Out[5] = Planes.Load(int3(5, 3, 2), In[1]);       // => 1235 11235
}

// `Load` and subscripts on every shape. An offset moves the texel and never the array slice.
RWStructuredBuffer<float> Out;
StructuredBuffer<int> In; // data: 0..4
Texture1D<float> Line;
Texture1DArray<float> Lines;
Texture2D<float> Plane;
Texture2DArray<float> Planes;
Texture3D<float> Volume;

[numthreads(1, 1, 1)]
void main() {
    uint n = 0;
    Out[n++] = Line.Load(int2(3, In[1]));          // => 1003
    Out[n++] = Lines.Load(int3(3, 2, In[1]));      // => 1203
    Out[n++] = Plane.Load(int3(3, 0, In[1]));      // => 1003
    Out[n++] = Planes.Load(int4(3, 1, 2, In[1]));  // => 1213
    Out[n++] = Volume.Load(int4(3, 0, 1, In[1]));  // => 1103

    Out[n++] = Line.Load(int2(In[3], 0), -2);                      // => 1
    Out[n++] = Lines.Load(int3(In[3], 1, 0), 4);                   // => 107
    Out[n++] = Plane.Load(int3(In[3], 0, 1), int2(-1, 1));         // => 1012
    Out[n++] = Planes.Load(int4(In[3], 3, 1, 0), int2(2, -3));     // => 105
    Out[n++] = Volume.Load(int4(In[3], 1, 1, 0), int3(1, -1, 2));  // => 304

    Out[n++] = Line[In[2]];                 // => 2
    Out[n++] = Lines[uint2(5, In[2])];      // => 205
    Out[n++] = Plane[uint2(5, In[2])];      // => 25
    Out[n++] = Planes[uint3(5, 1, In[2])];  // => 215
    Out[n++] = Volume[uint3(5, 1, In[3])];  // => 315
}

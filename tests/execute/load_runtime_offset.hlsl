// From shader model 6.7 the offset of a load need not be a constant.
// profile: cs_6_7
RWStructuredBuffer<float> Out;
StructuredBuffer<int> In; // data: -1 2 1
Texture1DArray<float> Lines;
Texture2D<float> Plane;
Texture2DArray<float> Planes;
Texture3D<float> Volume;

[numthreads(1, 1, 1)]
void main() {
    int3 offset = int3(In[0], In[1], In[2]);
    Out[0] = Lines.Load(int3(3, 1, 1), offset.x);       // => 1102
    Out[1] = Plane.Load(int3(3, 1, 0), offset.xy);      // => 32
    Out[2] = Planes.Load(int4(3, 1, 1, 0), offset.xy);  // => 132
    Out[3] = Volume.Load(int4(3, 1, 1, 0), offset);     // => 232
}

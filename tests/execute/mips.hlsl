// `mips[level][location]` reads the right texel of every shape, at constant and run-time levels.
RWStructuredBuffer<float4> Out;
StructuredBuffer<uint> In; // data: 0..4
Texture1D<float4> Line;
Texture1DArray<float4> Lines;
Texture2D<float4> Plane;
Texture2DArray<float4> Planes;
Texture3D<float4> Volume;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Line.mips[0][7];                         // => 7 10007 20007 30007
    Out[1] = Line.mips[In[2]][In[1]];                 // => 2001 12001 22001 32001
    Out[2] = Lines.mips[1][uint2(3, 2)];              // => 1203 11203 21203 31203
    Out[3] = Lines.mips[In[2]][uint2(In[0], In[1])];  // => 2100 12100 22100 32100
    Out[4] = Plane.mips[1][uint2(3, 1)];              // => 1013 11013 21013 31013
    Out[5] = Plane.mips[In[0]][uint2(In[2], In[3])];  // => 32 10032 20032 30032
    Out[6] = Planes.mips[1][uint3(3, 1, 2)];          // => 1213 11213 21213 31213
    Out[7] = Planes.mips[In[2]][uint3(1, 0, In[2])];  // => 2201 12201 22201 32201
    Out[8] = Volume.mips[1][uint3(2, 0, 1)];          // => 1102 11102 21102 31102
    Out[9] = Volume.mips[In[0]][uint3(5, 2, In[3])];  // => 325 10325 20325 30325
}

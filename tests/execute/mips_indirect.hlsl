// `mips` keeps its handle through copies, parameters, structs, return values and arrays.
RWStructuredBuffer<float> Out : register(u0);
StructuredBuffer<uint> In : register(t1); // data: 0..3
Texture2D<float> Single : register(t2);
Texture2D<float> Many[3] : register(t3);

struct Material {
    float scale;
    Texture2D<float> albedo;
};

float fetch(Texture2D<float> source, uint level) { return source.mips[level][uint2(1, 0)]; }
float shade(Material material) { return material.scale * material.albedo.mips[1][uint2(0, 1)]; }
Texture2D<float> last() { return Many[2]; }

[numthreads(1, 1, 1)]
void main() {
    Texture2D<float> copy = Single;
    Out[0] = copy.mips[1][uint2(2, 1)];        // => 1012
    copy = Many[1];
    Out[1] = copy.mips[1][uint2(2, 1)];        // => 101012
    Out[2] = fetch(Single, In[2]);             // => 2001
    Out[3] = fetch(Many[In[1]], 1);            // => 101001
    Material material;
    material.scale = 2;
    material.albedo = Many[In[2]];
    Out[4] = shade(material);                  // => 402020
    Out[5] = last().mips[In[1]][uint2(3, 0)];  // => 201003
}

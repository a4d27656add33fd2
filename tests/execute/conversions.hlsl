// Conversions between scalars, and between shapes.
RWStructuredBuffer<int> Out;
StructuredBuffer<float> In; // data: 0 1 2.75 -2.75 4

struct Base {
    int id;
    void rename(int to) { id = to; }
};
struct Derived : Base { float weight; };
struct Mixed { float a; int2 b; bool c; };
struct Four { int all[4]; };

int id_of(Base base) { return base.id; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[2];                              // => 2
    Out[1] = In[3];                              // => -2
    Out[2] = bool(In[3]) + bool(In[0]);          // => 1
    Out[3] = float(uint(-int(In[1]))) > 4e9;     // => 1

    int narrowed = 7;
    narrowed *= In[2];
    Out[4] = narrowed;                           // => 19
    bool flag = In[1];
    flag = flag + 2;
    Out[5] = flag;                               // => 1

    float3x3 m = float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9) * In[1];
    float2x2 corner = (float2x2)m;
    Out[6] = corner[1][0] * 10 + corner[1][1];   // => 45
    float3x1 column = (float3x1)m;
    Out[7] = column[1][0] * 10 + column[2][0];   // => 47
    float1x2 row = (float1x2)m;
    Out[8] = row[0][1];                          // => 2
    Out[9] = ((float4)corner).z;                 // => 4
    Out[10] = ((int2x2)(float4(1, 2, 3, 4) * In[2]))._21;  // => 8

    Mixed mixed = (Mixed)In[2];
    Out[11] = mixed.a * 4 + mixed.b.y + mixed.c; // => 14
    Four four = (Four)mixed;
    Out[12] = four.all[0] * 10 + four.all[3];    // => 21
    float2 pairs[2] = (float2[2])float4(In[0], In[1], In[4], 5);
    Out[13] = pairs[1].x;                        // => 4

    Derived derived = { 3, In[4] };
    Out[14] = id_of(derived);                    // => 3
    derived.rename(9);
    Out[15] = derived.id + derived.weight;       // => 13
}

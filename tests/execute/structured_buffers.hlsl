// Members of structured elements are read and written in place.
// spirv flags: -fvk-use-dx-layout
struct Particle {
    float3 position;
    int id;
    uint flags[3];
};

StructuredBuffer<Particle> In; // data: 1.0 2.0 3.0 -4 5 6 7  8.0 9.0 10.0 1 2 0 1
RWStructuredBuffer<Particle> Out; // data: 0*21

[numthreads(1, 1, 1)]
void main() {
    Out[0] = In[1];                                        // => 8.0 9.0 10.0 1 2 0 1
    Out[1].position.zx = In[0].position.xy;                // => 2.0 0 1.0
    Out[1].id -= In.Load(0).id;                            // => 4
    Out[1].flags[In[1].id] = In[0].flags[In[1].flags[0]];  // => 0 7 0
    Particle changed = In[0];
    changed.position[In[1].id] = -1;
    changed.flags[2]++;
    Out[2] = changed;                                      // => 1.0 -1.0 3.0 -4 5 6 8
}

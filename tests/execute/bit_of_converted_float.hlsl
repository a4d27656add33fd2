// The highest bit of a negative integer that was a float is its highest 0.
//
// Mesa 26.2 gets this wrong, from DXC's code too, if it sees the conversion. A zero that it cannot know hides that.
RWStructuredBuffer<int> Out;
StructuredBuffer<float> In; // data: -2.5 -1.5 -4 6.5 0

[numthreads(1, 1, 1)]
void main() {
    int4 bits = firstbithigh(int4(In[0], In[1], In[2], In[3]) ^ asint(In[4]));
    Out[0] = bits.x;  // => 0
    Out[1] = bits.y;  // => -1
    Out[2] = bits.z;  // => 1
    Out[3] = bits.w;  // => 2
}

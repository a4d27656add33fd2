// Lanes that leave a loop at different iterations meet again after it, though the loop also has a `return`.
// spirv flags: -fspv-target-env=vulkan1.1
RWStructuredBuffer<uint> Out;
StructuredBuffer<uint> In; // data: 9 9 0 9 9 2 9 9

uint survivors(uint lane) {
    for (uint i = 0; i < lane % 4; i++) {
        if (In[lane] == i)
            return 100 + i;
    }
    return WaveActiveCountBits(true);
}

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Out[lane] = survivors(lane);  // => 7 7 100 7 7 7 7 7
}

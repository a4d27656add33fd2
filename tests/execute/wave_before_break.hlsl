// Lanes that leave a loop in different iterations do not meet in the code just before the `break`.
// only: dxil
RWStructuredBuffer<uint> Out;
StructuredBuffer<uint> In; // data: 5 7 5 5 9 7 5 9

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    uint key = In[lane];
    while (true) {
        if (key == WaveReadLaneFirst(key)) {
            Out[lane] = WaveActiveCountBits(true);  // => 4 2 4 4 2 2 4 2
            break;
        }
    }
}

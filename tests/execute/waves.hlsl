// Wave operations see only the lanes that reach them together.
// spirv flags: -fspv-target-env=vulkan1.1 -fvk-use-dx-layout
RWStructuredBuffer<uint3> Out;

[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint sum;
    if (id & 1) sum = WaveActiveSum(id + 10);
    else sum = WaveActiveSum(id + 10);
    Out[id] = uint3(sum, WavePrefixSum(id + 1), WaveReadLaneAt(id * id, 3));
}
// => 22 0 9  24 1 9  22 3 9  24 6 9

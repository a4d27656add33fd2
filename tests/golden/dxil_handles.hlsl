// A handle names its absolute register. What is computed from a non-uniform index is non-uniform too.
// golden-lines: createHandle annotateHandle ' = add' ' = mul' ' = shl'
// golden: dxil -T ps_6_0 -E bound
// golden: dxil -T ps_6_6 -E bound
// golden: dxil -T ps_6_6 -E fromHeap
Buffer<float> grid[4][3] : register(t10, space2);

float bound(uint i : I) : SV_Target { return grid[1][2][0] + grid[NonUniformResourceIndex(i) + 1][i][0]; }

void fromHeap(uint i : I) {
    globallycoherent RWBuffer<float> coherent = ResourceDescriptorHeap[i];
    RWStructuredBuffer<float> counted = ResourceDescriptorHeap[NonUniformResourceIndex(i + 1)];
    coherent[counted.IncrementCounter()] = 1;
}

// A long vector is one value in DXIL: one load, one call and one store.
// golden-lines: v8f32 v8i1 shufflevector fdiv getelementptr
// golden: dxil -T cs_6_9
// golden: dxil -T cs_6_9 -Zi
ByteAddressBuffer Weights;
RWStructuredBuffer<vector<float, 8> > Layers;

[numthreads(32, 1, 1)]
void main(uint thread : SV_DispatchThreadID) {
    vector<float, 8> weights = Weights.Load<vector<float, 8> >(32 * thread);
    vector<float, 8> activated = max(mad(Layers[thread], weights, weights[thread]), 0);
    if (any(isnan(activated))) return;
    Layers[thread] = activated / dot(activated, weights);
}

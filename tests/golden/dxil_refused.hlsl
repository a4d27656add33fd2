// What the validator would refuse is an error with a place.
// golden: diagnostics -T vs_6_0 -E tooMany
// golden: diagnostics -T vs_6_0 -E threeDistanceRows
// golden: diagnostics -T vs_6_0 -E partial
// golden: diagnostics -T ps_6_0 -E conservative
// golden: diagnostics -T cs_6_0 -E tooMuchShared
// golden: diagnostics -T cs_6_0 -E orderedInCompute
// golden: diagnostics -T cs_6_0 -E uncovered
// golden: diagnostics -T cs_6_0 -E overlapping
groupshared float tile[8193];
RWBuffer<float> plain;
RasterizerOrderedBuffer<float> ordered;

float tooMany(float weights[33] : WEIGHT) : OUT { return weights[0]; }

void threeDistanceRows(out float distances[3] : SV_ClipDistance) { distances = (float[3])1; }

void partial(out float4 position : SV_Position) { position.xy = 1; }

float conservative(float4 position : SV_Position) : SV_DepthGreaterEqual { return position.z; }

[numthreads(2, 1, 1)]
void tooMuchShared(uint index : SV_GroupIndex) { tile[index] = 1; plain[0] = tile[index + 1]; }

[numthreads(1, 1, 1)]
void orderedInCompute() { ordered[0] = 1; }

[RootSignature("UAV(u0)")] [numthreads(1, 1, 1)]
void uncovered() { plain[0] = 1; }

[RootSignature("CBV(b0), RootConstants(b0, num32BitConstants = 1)")] [numthreads(1, 1, 1)]
void overlapping() {}

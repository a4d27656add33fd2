// An instruction that the validator would refuse, and that has no clear meaning, is an error at its source.
// golden: diagnostics -T ps_6_6 -E integerSample
// golden: diagnostics -T ps_6_6 -E farOffset
// golden: diagnostics -T ps_6_0 -E bothWays
// golden: diagnostics -T ps_6_5 -E wideAtomic
// golden: diagnostics -T ps_6_0 -E sharedInPixel
// golden: diagnostics -T ps_6_0 -E syncInPixel
// golden: diagnostics -T ps_6_0 -E evaluatesFlat
// golden: diagnostics -T ps_6_0 -E evaluatesSum
// golden: diagnostics -T ps_6_1 -E anyVertex
// golden: diagnostics -T cs_6_6 -E noQuads
// golden: diagnostics -T hs_6_0 -E pointInConstants
Texture2D<int> integers;
Texture2D<float> reals;
SamplerState nearest;
RWStructuredBuffer<uint64_t> items;
groupshared float total;

int integerSample() : SV_Target { return integers.Sample(nearest, 0.5); }

float farOffset(int k : K) : SV_Target {
    float sum = 0;
    [unroll] for (int i = 7; i < 9; i++) sum += reals.Load(k, i);
    return sum;
}

void bothWays() { items[items.IncrementCounter()] = items.DecrementCounter(); }

void wideAtomic() { InterlockedAdd(items[0], 1); }

float sharedInPixel() : SV_Target { return total; }

void syncInPixel() { DeviceMemoryBarrierWithGroupSync(); }

float evaluatesFlat(nointerpolation float x : X) : SV_Target { return EvaluateAttributeCentroid(x); }

float evaluatesSum(float x : X) : SV_Target { return EvaluateAttributeCentroid(x + 1); }

float anyVertex(nointerpolation float x : X, uint k : K) : SV_Target { return GetAttributeAtVertex(x, k); }

[numthreads(3, 2, 1)]
void noQuads(uint k : SV_GroupIndex) { items[0] = ddx(float(k)); }

void constants(uint number : SV_OutputControlPointID, out float edges[2] : SV_TessFactor) {
    edges[0] = edges[1] = number;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(1)] [patchconstantfunc("constants")]
void pointInConstants() {}

// A listing spells out the whole root signature, so that no change to it goes unseen. All its faults are reported, and
// so are two late errors. `-denorm` reaches a patch constant function.
// golden: dxil -T cs_6_7 -E main
// golden: dxil -T cs_6_7 -E main -force-rootsig-ver rootsig_1_0 -res_may_alias
// golden: dxil -T hs_6_2 -E hull -denorm ftz
// golden: diagnostics -T cs_6_0 -E faulty
// golden: diagnostics -T ps_6_0 -E twice
RWByteAddressBuffer bytes;
Texture2D<int> integers;
SamplerState nearest;

[RootSignature("RootFlags(ALLOW_STREAM_OUTPUT), UAV(u0), RootConstants(b1, num32BitConstants = 3), "
               "DescriptorTable(SRV(t2, numDescriptors = 4), visibility = SHADER_VISIBILITY_PIXEL), "
               "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT, maxLOD = 2.5)")]
[numthreads(1, 1, 1)]
void main() { bytes.Store(0, 1); }

void constants(out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = 1; }

[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(1)] [patchconstantfunc("constants")]
void hull() {}

[RootSignature("RootFlags(LOCAL_ROOT_SIGNATURE), StaticSampler(s0, maxAnisotropy = 17)")] [numthreads(1, 1, 1)]
void faulty() {}

int twice(nointerpolation float x : X) : SV_Target {
    int first = integers.Sample(nearest, x);
    return first + EvaluateAttributeCentroid(x);
}

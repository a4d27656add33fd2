// golden: diagnostics -T ps_6_0
// A method that is newer than the shader model says so, and hides no other error. In dead code it is none.
Texture2D Depths;
SamplerComparisonState Nearer;
groupshared float tile[4];

float4 main(uint i : INDEX) : SV_Target {
    if (false) return Depths.SampleCmpGrad(Nearer, 0, 0, 1, 1);
    return tile[i] + Depths.SampleCmpLevel(Nearer, 0, 0, 0);
}

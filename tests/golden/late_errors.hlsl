// golden: diagnostics -T vs_6_0
// golden: diagnostics -T vs_6_0 -spirv
// Every late error is reported, in the same words for each target and with the calls that led to it.
Texture2D<float> Heights;
SamplerState Linear;
groupshared float tile[4];

float height(float2 uv) { return Heights.SampleBias(Linear, uv, 1); }
float slope(float2 uv) { return height(uv) * fwidth(uv.x); }

float4 main(float2 uv : UV, uint i : INDEX) : SV_Position {
    float unused = ddx(uv.y);
    return slope(uv) + tile[i];
}

// Sampling with derivatives. The viewport is half as large as the texture, so the natural level is 1.
// profile: ps_6_0
// pixels: 2x2
Texture2D<float> Plane; // size: 4x4
SamplerState Nearest;

float4 main(float2 uv : TEXCOORD0) : SV_Target {
    return float4(
        Plane.Sample(Nearest, uv),
        Plane.Sample(Nearest, uv, int2(1, 0)),
        Plane.SampleBias(Nearest, uv, 1),
        Plane.SampleBias(Nearest, uv + 0.125, -1));
}
// => 1000 1001 2000 11
// => 1001 1001 2000 13
// => 1010 1011 2000 31
// => 1011 1011 2000 33

// A discarded pixel stays in its quad, but takes no part in the wave.
// profile: ps_6_0
// pixels: 2x2
// spirv flags: -fspv-target-env=vulkan1.1
float4 main(float2 uv : TEXCOORD0, float4 position : SV_Position) : SV_Target {
    int2 pixel = position.xy;
    clip(pixel.x + pixel.y - 1);
    float seesFirst = WaveActiveAnyTrue(all(pixel == 0));
    return float4(seesFirst, QuadReadAcrossDiagonal(pixel.x + 5), 0, 0);
    // => -1*4  0 5 0 0  0 6 0 0  0 5 0 0
}

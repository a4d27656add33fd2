// Position, derivatives and `discard` in a pixel shader.
// profile: ps_6_0
// pixels: 2x2
float4 main(float2 uv : TEXCOORD0, float4 position : SV_Position) : SV_Target {
    float slope = ddx(uv.x) + 10 * ddy(position.y);
    if (all(uv > 0.5)) discard;
    return float4(position.xy, uv.x, slope);
}
// => 0.5 0.5 0.25 10.5
// => 1.5 0.5 0.75 10.5
// => 0.5 1.5 0.25 10.5
// => -1*4

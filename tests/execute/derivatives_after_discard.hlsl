// A discarded pixel goes on as a helper lane: its neighbours' derivatives see its values, but it writes nothing.
// profile: ps_6_0
// pixels: 4x2
RWStructuredBuffer<int> Out; // data: 0*9
StructuredBuffer<int> In; // data: 80

float4 main(float2 uv : TEXCOORD0, float4 position : SV_Position) : SV_Target {
    int2 pixel = position.xy;
    if ((pixel.x & 1) == 0)
        discard;
    InterlockedAdd(Out[8], 1);
    float sum = 0;
    [loop] for (int i = 0; i < In[0]; i++)
        sum += pixel.x + 1;
    Out[pixel.y * 4 + pixel.x] = 1;
    float slope = ddx_fine(sum);
    Out[pixel.y * 4 + pixel.x] += slope;
    // => 0 81 0 81 0 81 0 81 4
    return slope;
    // expect SV_Target: -1*4 80*4 -1*4 80*4 -1*4 80*4 -1*4 80*4
}

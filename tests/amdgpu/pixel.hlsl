// Every kind of input, output and sample that the back end takes.
Texture1DArray<float2> ramp;
Texture2D<float> shadow;
Texture2DArray<int4> labels;
Texture3D<float16_t4> volume;
TextureCube sky;
TextureCubeArray probes;
SamplerState smooth;
SamplerComparisonState nearer;

struct Input {
    float4 position : SV_Position;
    float3 normal : NORMAL;
    noperspective centroid float2 uv : TEXCOORD;
    nointerpolation int2 shift : SHIFT;
    bool is_front : SV_IsFrontFace;
    uint sample_index : SV_SampleIndex;
};

float4 main(Input input, out uint2 label : SV_Target1, out float depth : SV_Depth) : SV_Target {
    clip(input.normal.z);
    float2 uv = input.uv;
    float4 colour = ramp.Sample(smooth, uv, 1).xyxy + volume.SampleBias(smooth, input.normal, 1, int3(1, 2, -3), 2);
    colour += shadow.SampleCmpLevelZero(nearer, uv, 0.5) + shadow.SampleCmp(nearer, uv, 0.5) + shadow.GatherCmp(nearer, uv, 0.5);
    colour += shadow.SampleGrad(smooth, uv, ddx(uv), ddy_fine(uv)) + ramp.CalculateLevelOfDetail(smooth, uv.x);
    colour += sky.SampleGrad(smooth, input.normal, ddx_fine(input.normal), fwidth(input.normal));
    colour += probes.Sample(smooth, input.normal.xyzz) + probes.GatherGreen(smooth, input.normal.xyzz);
    colour += probes.CalculateLevelOfDetailUnclamped(smooth, input.normal);
    label = labels.GatherRed(smooth, input.normal, input.shift, int2(1, 0), int2(0, 1), int2(1, 1)).xw + input.sample_index;
    depth = input.is_front ? input.position.z : input.position.w;
    return colour;
}

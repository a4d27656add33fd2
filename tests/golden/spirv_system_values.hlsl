// A system value is adapted to the type of its built-in.
// golden-lines: OpCapability OpExtension OpExecutionMode OpDecorate OpVariable OpAccessChain OpISub OpSelect Interpolate
// golden: spirv -T vs_6_0 -E vertex -fvk-support-nonzero-base-instance
// golden: spirv -T ps_6_1 -E pixel
// golden-lines: OpCapability OpExtension OpExecutionMode BuiltIn OpLoad OpVectorShuffle
// golden: spirv -T cs_6_6 -E compute
struct Vertex {
    float4 position : SV_Position;
    float far : SV_ClipDistance1;
    float2 near : SV_ClipDistance0;
    uint layer : SV_RenderTargetArrayIndex;
    bool odd : ODD;
};

Vertex vertex(uint instance : SV_InstanceID, float4 at : AT) {
    Vertex v = {at, at.x, at.yz, instance, at.w > 0};
    return v;
}

float pixel(uint front : SV_IsFrontFace, uint covered : SV_Coverage, noperspective centroid float shade : SHADE,
            nointerpolation float corner : CORNER, out uint kept : SV_Coverage) : SV_DepthGreaterEqual {
    kept = covered & front;
    return EvaluateAttributeAtSample(shade, 2) + GetAttributeAtVertex(corner, 1);
}

RWTexture2D<float> image;

[numthreads(8, 8, 1)]
void compute(int2 thread : SV_DispatchThreadID, uint index : SV_GroupIndex) {
    image[thread] = ddx((float)index);
}

// Builds one level of a depth pyramid: each texel is the farthest of the four below it, read through `mips`.
//
//     hlslc -T cs_6_0 -Fo depth_pyramid.dxil examples/depth_pyramid.hlsl

cbuffer Pass : register(b0) {
    uint sourceLevel;
};

Texture2D<float> pyramid : register(t1);
RWTexture2D<float> nextLevel : register(u2);

[numthreads(8, 8, 1)]
void main(uint2 texel : SV_DispatchThreadID) {
    float farthest = 0;
    [unroll]
    for (uint corner = 0; corner < 4; corner++) {
        uint2 below = 2 * texel + uint2(corner & 1, corner >> 1);
        farthest = max(farthest, pyramid.mips[sourceLevel][below]);
    }
    nextLevel[texel] = farthest;
}

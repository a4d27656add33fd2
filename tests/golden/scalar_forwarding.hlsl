// DXIL gets the scalars that built a vector, even one that was filled in parts or overwritten.
// golden-show: code
// golden: dxil -T ps_6_7
Texture2D<float> image;
RWTexture2D<float4> copy;
SamplerState nearest;

void main(float a : A, float b : B, nointerpolation int c : C) {
    float4 partial;
    partial.yx = float2(a, b);
    float2 overwritten = a;
    overwritten.y = b;
    overwritten.y = 2;
    int2 offset = 1;
    offset[0] = c;
    float4 data = b;
    data.z = image.SampleGrad(nearest, partial.xy, overwritten, overwritten.yx, offset);
    copy[offset.yx] = data;
}

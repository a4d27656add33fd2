Texture2D<float4> pyramid : register(t3);

float4 main(nointerpolation uint2 pixel : PIXEL) : SV_Target {
    float4 corner = pyramid.mips[1][uint2(3, 2)];
    float4 here = pyramid.mips[2][pixel];
    return corner + here;
}

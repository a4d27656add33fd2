Texture2DArray<float> cascades;

float main(nointerpolation uint2 pixel : PIXEL) : SV_Target {
    float far = cascades.mips[1][uint3(pixel, 2)];
    float near = cascades[uint3(pixel, 0)];
    return min(near, far);
}

// Each misuse of `mips` gets an error that says what would work.
// golden: diagnostics -T ps_6_0
TextureCube<float4> cube;
RWTexture2D<float4> writable;
Texture2DMS<float4> multisampled;
Texture2D<float4> plane;
Texture2DArray<float4> planes;

float4 main() : SV_Target {
    float4 sum = cube.mips[0][uint3(1, 2, 3)];
    sum += writable.mips[0][uint2(1, 2)];
    sum += multisampled.mips[0][uint2(1, 2)];
    plane.mips[0][uint2(1, 2)] = sum;
    sum += planes.mips[0][uint2(1, 2)];
    sum += plane.mips[0];
    return sum;
}

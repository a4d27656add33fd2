// A store to one component of a typed element loads it, changes it and stores it whole.
// golden-show: code
// golden: spirv dxil -T cs_6_0
// golden-defines: RESOURCE=RWBuffer AT=1
// golden-defines: RESOURCE=RWTexture2D AT=uint2(1,3)
RESOURCE<float4> texels;

[numthreads(1, 1, 1)]
void main() {
    texels[AT][2] = 5;
}

// A storage image is read with no level. A DXIL store fills all four values, under mask 15.
// golden-lines: OpTypeImage OpImage
// golden: spirv -T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.2
// golden-lines: '(i32 66' '(i32 67'
// golden: dxil -T cs_6_2 -enable-16bit-types
// golden-defines: SHAPE=RWTexture1D TEXEL=float AT=1
// golden-defines: SHAPE=RWTexture1DArray TEXEL=uint2 AT=uint2(1,2)
// golden-defines: SHAPE=RWTexture2D TEXEL=int3|half4 AT=uint2(1,2)
// golden-defines: SHAPE=RWTexture2DArray|RWTexture3D TEXEL=float4 AT=uint3(1,2,3)
SHAPE<TEXEL> image;

[numthreads(1, 1, 1)]
void main() {
    image[AT + 4] = image[AT];
}

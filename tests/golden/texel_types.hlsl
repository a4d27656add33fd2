// SPIR-V fetches four channels and narrows them; from version 1.4 it says that signed texels are.
// DXIL picks an overload and extracts only the channels in use.
// golden-show: code
// golden: spirv -T ps_6_2 -enable-16bit-types -fspv-target-env=vulkan1.2
// golden-lines: OpImage
// golden: spirv -T ps_6_2 -enable-16bit-types -fspv-target-env=vulkan1.1
// golden-lines: '(i32 66' '(i32 62' extractvalue
// golden: dxil -T ps_6_2 -enable-16bit-types
// golden-defines: TEXEL=float|half2|int3
Texture2D<TEXEL> image;

TEXEL main() : SV_Target {
    return image.mips[1][uint2(2, 3)];
}

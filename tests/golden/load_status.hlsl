// A load reports whether its memory is mapped, even when nothing but that is used.
// golden-show: code
// golden: dxil -T ps_6_2
// golden-lines: Sparse
// golden: spirv -T ps_6_2 -DONLY_IMAGES
Buffer<float> texels;
Texture2D<float> image;
ByteAddressBuffer bytes;
StructuredBuffer<int2> pairs;

bool4 main() : SV_Target {
    uint4 status = 0;
    float texel = texels.Load(1, status.x);
    image.Load(int3(2, 3, 4), 0, status.y);
    bool4 mapped = false;
    mapped.x = CheckAccessFullyMapped(status.x) & (texel > 0);
    mapped.y = CheckAccessFullyMapped(status.y);
#ifndef ONLY_IMAGES
    bytes.Load(8, status.z);
    pairs.Load(5, status.w);
    mapped.zw = bool2(CheckAccessFullyMapped(status.z), CheckAccessFullyMapped(status.w));
#endif
    return mapped;
}

// Only a parameter or a local that is never assigned can hold a resource whose `unorm` differs from its type's.
// golden: diagnostics -T cs_6_0
RWTexture2D<unorm float4> Image;

RWTexture2D<float4> same(RWTexture2D<float4> image) { return image; }

[numthreads(1, 1, 1)]
void main() {
    RWTexture2D<float4> later;
    later = Image;
    same(Image)[uint2(0, 0)] = later[uint2(1, 1)];
}

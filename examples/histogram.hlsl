// Counts an image's pixels by brightness. Each group counts in its own memory first, to spare the global atomics.
//
//     hlslc -T cs_6_0 -spirv -Fo histogram.spv examples/histogram.hlsl

static const uint SIDE = 16;
static const uint BINS = SIDE * SIDE;

Texture2D<float3> image : register(t0);
RWStructuredBuffer<uint> histogram : register(u1);
groupshared uint counts[BINS];

uint binOf(float3 colour) {
    float brightness = dot(colour, float3(0.2126, 0.7152, 0.0722));
    return uint(saturate(brightness) * (BINS - 1));
}

[numthreads(SIDE, SIDE, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint bin : SV_GroupIndex) {
    counts[bin] = 0;
    GroupMemoryBarrierWithGroupSync();

    uint2 size;
    image.GetDimensions(size.x, size.y);
    if (all(pixel < size)) {
        InterlockedAdd(counts[binOf(image[pixel])], 1);
    }
    GroupMemoryBarrierWithGroupSync();

    InterlockedAdd(histogram[bin], counts[bin]);
}

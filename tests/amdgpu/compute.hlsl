// Every kind of memory, atomic and arithmetic that the back end takes.
struct Item { float3 position; float16_t2 size; uint64_t key; bool is_alive; };

cbuffer Constants { float4x4 transform; float16_t4 tint; double scale; uint count; };
StructuredBuffer<Item> items;
RWStructuredBuffer<Item> kept;
AppendStructuredBuffer<uint> appended;
RWByteAddressBuffer bytes;
Buffer<int2> pairs[4];
RWBuffer<uint> totals;
RWBuffer<float16_t4> colours;
Texture2DMS<float> depths;
groupshared uint histogram[64];
static const float WEIGHTS[] = { 0.5, 0.25, 0.125, 0.125 };

[numthreads(8, 4, 2)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
    Item item = items[id.x + id.y + id.z];
    float history[8] = (float[8])0;
    for (uint n = 0; n < count; n++) {
        switch (n % 3) {
        case 0: history[n % 8] += WEIGHTS[n % 4]; break;
        case 1: continue;
        default: item.position = mul(transform, float4(item.position, history[lane % 8])).xyz;
        }
    }
    float x = item.position.x;
    x = sin(x) + tan(x) + asin(x) + acos(x) + atan2(x, 2) + sinh(x) + cosh(x) + tanh(x) + pow(x, 3.5) + frac(x);
    x += rsqrt(x) + sqrt(x) + round(x) + saturate(x) + isnan(x) + isinf(x) + isfinite(x) + f16tof32(f32tof16(x));
    uint low, high, old, size, stride;
    asuint(fma(scale, scale, asdouble(lane, count)), low, high);
    uint bits = countbits(item.key) + firstbithigh(int(low)) + firstbitlow(high) + reversebits(lane) + abs(int(low));
    bits += WaveGetLaneIndex() + WaveActiveCountBits(x > 0) + WaveReadLaneFirst(bits) + WaveIsFirstLane();

    histogram[lane] = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedMax(histogram[bits % 64], lane, old);
    AllMemoryBarrierWithGroupSync();
    InterlockedAdd(totals[group.x], histogram[lane] + pairs[group.y][lane].y);
    bytes.InterlockedCompareExchange(old * 4, 0, bits, old);
    bytes.InterlockedMin64(8, item.key);
    depths.GetDimensions(low, high, size);
    bits += size;
    items.GetDimensions(size, stride);
    bytes.Store3(lane * 12, uint3(size, old, bits));
    colours[lane] = tint * item.size.xyxy * float16_t(x);
    kept[kept.IncrementCounter()] = item;
    appended.Append(lane);
}

// A compute shader that blurs a row through group memory.
//
//     hlslc -T cs_6_2 -E main -enable-16bit-types -Fo blur.dxil benches/typical/blur.hlsl

#include "common.hlsli"

SLOT(3) Texture2D<float4> source : register(t0);
SLOT(4) StructuredBuffer<Light> probes : register(t1);
SLOT(5) ByteAddressBuffer weights : register(t2);
SLOT(6) RWTexture2D<float4> target : register(u0);
SLOT(7) RWStructuredBuffer<uint> counts : register(u1);

groupshared float3 row[64];

[RootSignature(ROOT_SIGNATURE)]
[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    uint2 size;
    source.GetDimensions(size.x, size.y);
    row[lane] = source[id.xy].rgb * probes[id.y].colour;
    GroupMemoryBarrierWithGroupSync();
    if (any(id.xy >= size)) return;

    float2 weight;
    unpack(weights.Load(lane * 4), weight);
    float3 sum = 0;
    int step = -2;
    while (step <= 2) {
        switch (abs(step)) {
            case 0: sum += row[lane]; break;
            case 1: sum += row[min(lane + step, 63)] * weight.x; break;
            default: sum += row[min(lane + step, 63)] * weight.y;
        }
        step++;
    }
    InterlockedAdd(counts[(uint)floor(log2(luminance(sum) + 1))], 1);
    target[id.xy] = float4(sqrt(sum), (half)asfloat(counts[0]));
}

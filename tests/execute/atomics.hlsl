// Atomic operations from sixteen threads, on each kind of memory that has them.
// groups: 2
RWStructuredBuffer<int> Out; // data: 0 0 0 -1 0 5 0
RWByteAddressBuffer Bytes; // data: 0 7
RWBuffer<uint> Texels; // data: 0
RWTexture2D<int> Image; // size: 2x1
groupshared int total;

[numthreads(8, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    InterlockedAdd(Out[0], id);          // => 120
    InterlockedMin(Out[1], -int(id));    // => -15
    InterlockedOr(Out[2], 1 << id);      // => 0xFFFF
    InterlockedAnd(Out[3], ~(2 << id));  // => 0xFFFE0001
    int before;
    InterlockedCompareExchange(Out[5], 5, 9, before);
    InterlockedAdd(Out[4], before);      // => 140 9

    if (lane == 0) total = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedMax(total, id);
    GroupMemoryBarrierWithGroupSync();
    if (lane == 0) InterlockedAdd(Out[6], total);  // => 22

    Bytes.InterlockedXor(4, id == 3 ? 2 : 0);     // expect Bytes: 0 5
    InterlockedMax(Texels[0], id - 1);            // expect Texels: 0xFFFFFFFF
    InterlockedAdd(Image[uint2(id & 1, 0)], -1);  // expect Image: -8 -7
}

// The system values of a compute shader, and group-shared memory between its threads.
// groups: 1x2
RWStructuredBuffer<uint> Out;
groupshared uint ids[2][2];

[numthreads(2, 2, 1)]
void main(uint3 id : SV_DispatchThreadID, uint2 group : SV_GroupID, uint2 local : SV_GroupThreadID,
          uint index : SV_GroupIndex) {
    ids[local.y][local.x] = 10 * id.y + id.x;
    GroupMemoryBarrierWithGroupSync();
    Out[4 * group.y + index] = ids[local.x][local.y];  // => 0 10 1 11 20 30 21 31
}

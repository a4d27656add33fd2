// Lanes write different parts of one value in shared or buffer memory.
RWStructuredBuffer<int4> Out; // data: 0*12
groupshared int4 gathered;
groupshared int2x2 cells;
groupshared int list[4];

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane == 0) { gathered.wx = int2(4, 1); Out[0].yw = int2(2, 4); }
    if (lane == 1) { gathered.yz = int2(2, 3); Out[0].zx = int2(3, 1); }  // => 1 2 3 4
    cells[lane / 2][lane % 2] = lane * 10;
    list[lane] = lane + 1;
    GroupMemoryBarrierWithGroupSync();
    Out[1][lane] = gathered[3 - lane];                                     // => 4 3 2 1
    Out[2].wzyx[lane] = ((int4)cells)[lane] + list[lane];                  // => 34 23 12 1
}

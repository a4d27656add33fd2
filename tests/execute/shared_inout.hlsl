// A lane that leaves an `inout` argument in groupshared memory alone writes nothing back.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0 7

groupshared int winner;
groupshared float3 parts;
groupshared int counter;

void claim(inout int slot, uint lane) { if (lane == 5) slot = 42; }

// It names the variable that it is passed, so it works on a copy.
void fill(inout float3 copy, uint lane) {
    if (lane < 2) copy[lane] = parts.z + lane;
}

int bump(inout int copy) {
    copy += 1;
    return counter;
}

[numthreads(16, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    if (lane == 0) {
        winner = counter = In[0];
        parts = float3(0, 0, In[1]);
    }
    GroupMemoryBarrierWithGroupSync();
    claim(winner, lane);
    fill(parts, lane);
    GroupMemoryBarrierWithGroupSync();
    if (lane == 0) {
        Out[0] = winner;                  // => 42
        Out[1] = parts.x * 10 + parts.y;  // => 78
        Out[2] = bump(counter);           // => 0
        Out[3] = counter;                 // => 1
    }
}

// A `groupshared` parameter is the argument's own memory, which other lanes see during the call.
RWStructuredBuffer<int> Out;
groupshared int Total;

int add_and_read(groupshared int sum, int amount) {
    InterlockedAdd(sum, amount);
    GroupMemoryBarrierWithGroupSync();
    return sum;
}

int set_and_read_global(groupshared int alias) {
    alias = 7;
    return Total;
}

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Total = 0;
    GroupMemoryBarrierWithGroupSync();
    Out[lane] = add_and_read(Total, lane + 1);  // => 3 3
    GroupMemoryBarrierWithGroupSync();
    Out[2 + lane] = set_and_read_global(Total);  // => 7 7
}

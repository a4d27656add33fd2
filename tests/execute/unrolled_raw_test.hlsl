// An unrolled loop may test what it loads from a raw buffer.
RWStructuredBuffer<int> Out;
ByteAddressBuffer Slots; // data: 3 0 5

[numthreads(1, 1, 1)]
void main() {
    [unroll] for (uint i = 0; i < 3; i++)
        if (Slots.Load(i * 4) == 0) Out[0] = i;  // => 1
}

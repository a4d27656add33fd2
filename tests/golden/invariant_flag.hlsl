// A flag that nested loops only ever set to its first value is a constant, so `Dead` is not used.
// golden-lines: Dead resource.store
// golden: optimised-ir -T cs_6_0
RWBuffer<uint> Data;
Buffer<uint> Dead;

[numthreads(1, 1, 1)]
void main() {
    bool flag = false, unset;
    uint best = 0;
    for (uint i = 0; i < Data[0]; i++)
        for (uint j = 0; j < Data[1]; j++)
            if (Data[i + j] > best) {
                best = Data[i + j];
                flag = unset = false;
            }
    Data[2] = flag || unset ? Dead[0] : best;
}

// As under DXC, every matrix in a raw buffer lies by columns, whatever it declares.
// only: spirv
RWByteAddressBuffer Out;
ByteAddressBuffer In; // data: 1 2 3 4 5 6

struct Wrapped { row_major int2x3 m; };

[numthreads(1, 1, 1)]
void main() {
    Out.Store<int3>(0, In.Load<int2x3>(0)[1]);          // => 2 4 6
    Out.Store<int3>(12, In.Load<Wrapped>(0).m[1]);      // => 2 4 6
    Out.Store<int2x3>(24, int2x3(1, 2, 3, 4, 5, 6));    // => 1 4 2 5 3 6
}

// A matrix outside a struct lies by rows, as DXC loads it. One inside a struct has the default order.
// only: dxil
RWByteAddressBuffer Out;
ByteAddressBuffer In; // data: 1 2 3 4 5 6

struct Wrapped { int2x3 m; };

[numthreads(1, 1, 1)]
void main() {
    Out.Store<int3>(0, In.Load<int2x3>(0)[1]);          // => 4 5 6
    Wrapped wrapped = In.Load<Wrapped>(0);
    Out.Store<int3>(12, wrapped.m[1]);                  // => 2 4 6
    Out.Store<int2x3>(24, int2x3(1, 2, 3, 4, 5, 6));    // => 1 2 3 4 5 6
}

// Matrices, arrays and `bool`s in raw buffers. A matrix in a struct lies column by column.
struct Record {
    bool flag;
    float2x3 by_columns;
    int list[2];
};

ByteAddressBuffer In; // data: 7 float 1 2 3 4 5 6 int 8 9
RWByteAddressBuffer Out;
StructuredBuffer<uint> Index; // data: 1

[numthreads(1, 1, 1)]
void main() {
    Record record = In.Load<Record>(0);
    Out.Store<float3>(0, record.by_columns[0]);             // => 1.0 3.0 5.0
    Out.Store<int>(12, record.list[Index[0]]);              // => 9
    record.by_columns[1] = 0.5;
    Out.Store<Record>(16, record);                          // => 1 1.0 0.5 3.0 0.5 5.0 0.5 8 9
    Out.Store<bool2>(52, In.Load<bool2>(0));                // => 1 1
}

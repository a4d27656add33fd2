// `bufferLoad` below DXIL 1.2; from there `rawBufferLoad` with a mask and an alignment; 64-bit elements from 1.3.
// golden-lines: 'call %dx.types.ResRet' 'call void' '(i32 101' '(i32 102'
// golden: dxil -T cs_6_0
// golden: dxil -T cs_6_2
// golden: dxil -T cs_6_3
// golden-lines: OpAccessChain
// golden: spirv -T cs_6_0
struct Record {
    int id;
    float3 position;
    double weight;
};

ByteAddressBuffer bytes;
StructuredBuffer<Record> records;
RWStructuredBuffer<Record> results;

[numthreads(1, 1, 1)]
void main() {
    results[1].id = bytes.Load2(8).y;
    results[2].position = records[3].position;
    results[4].weight = records[5].weight;
}

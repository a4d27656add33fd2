// A run-time choice between buffers whose matrices lie in different orders has no one layout.
// golden: diagnostics -T cs_6_6
RWStructuredBuffer<float> Out;
StructuredBuffer<row_major float2x2> Rows;
StructuredBuffer<float2x2> Columns;

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    StructuredBuffer<float2x2> bound = Columns, fromHeap = ResourceDescriptorHeap[id];
    if (Out[0] > 0) {
        StructuredBuffer<row_major float2x2> rows = ResourceDescriptorHeap[id];
        bound = Rows;
        fromHeap = rows;
    }
    Out[0] = bound[0]._12;
    Out[1] = fromHeap[0]._12;
}

// `GetDimensions` gives the stride of the declared order of matrices. In Vulkan three floats take the room of four.
// only: spirv
RWStructuredBuffer<uint> Out;
StructuredBuffer<row_major float2x3> Rows; // data: 0 0 0 0 0 0 0 0
StructuredBuffer<float2x3> Columns; // data: 0 0 0 0 0 0

uint stride(StructuredBuffer<float2x3> matrices) {
    uint count, bytes;
    matrices.GetDimensions(count, bytes);
    return bytes;
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = stride(Rows);     // => 32
    Out[1] = stride(Columns);  // => 24
}

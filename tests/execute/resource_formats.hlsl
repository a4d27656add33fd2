// A parameter or a local takes a resource whatever `unorm` or order of matrices its type names. The declaration decides.
RWStructuredBuffer<float> Out;
StructuredBuffer<row_major float2x2> Rows; // data: 1 2 3 4
Buffer<float> Plain; // data: 0.25 0.5
Texture2D<float> Levels;

float corner(StructuredBuffer<column_major float2x2> matrices) { return matrices[0][0][1]; }
float second(Buffer<unorm float> values) { return values[1]; }
float coarse(Texture2D<unorm float> image) { return image.mips[1][uint2(2, 1)]; }
float relay(Buffer<snorm float> values) {
    Buffer<float> copy = values;
    return second(values) + copy.Load(0);
}

[numthreads(1, 1, 1)]
void main() {
    Out[0] = corner(Rows);    // => 2
    Out[1] = relay(Plain);    // => 0.75
    Out[2] = coarse(Levels);  // => 1012
}

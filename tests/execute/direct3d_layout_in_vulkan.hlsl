// Layouts that Vulkan's matrices cannot describe: integers in columns, a scalar in the padding of a
// matrix's last row, and a vector whose components are a register apart.
// only: spirv
// spirv flags: -fvk-use-dx-layout
RWStructuredBuffer<int> Out;
cbuffer Constants {  // data: 1 2 _ _  3 4 _ _  5 6 _ _  7.0 8.0 _ _  9.0 10.0 11 _  12.0 _ _ _  13.0 1 _ _
    column_major int2x3 columns;
    row_major float2x2 rows;
    int tucked;
    column_major float1x2 spread;
    int one;
};

[numthreads(1, 1, 1)]
void main() {
    int2x3 copy = columns + one;
    float2 product = mul(rows, float2(1, 100));
    Out[0] = columns[one][2];  // => 6
    Out[1] = copy[0][1];       // => 4
    Out[2] = product.x;        // => 807
    Out[3] = rows[one].y;      // => 10
    Out[4] = tucked;           // => 11
    Out[5] = spread[0][one];   // => 13
}

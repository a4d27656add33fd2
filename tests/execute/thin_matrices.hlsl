// Matrices of one row or one column, and of integers.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4

[numthreads(1, 1, 1)]
void main() {
    float1x3 row = float1x3(1, 2, 3) * In[1];
    float3x1 column = float3x1(4, 5, 6) * In[1];
    Out[0] = mul(row, column)[0][0];                 // => 32
    float3x3 outer = mul(column, row);
    Out[1] = outer[2][1] * 100 + outer[0][2];        // => 1212
    Out[2] = mul(outer, column)[1][0];               // => 160
    Out[3] = mul(row, outer)._13;                    // => 96
    Out[4] = transpose(row)[In[2]][0];               // => 3
    row[In[0]][In[1]] = 20;
    column[In[2]] = 60;
    Out[5] = row._12 + column._31;                   // => 80

    int2x3 wide = int2x3(1, 2, 3, 4, 5, 6) * In[1];
    int2x2 square = mul(wide, transpose(wide));
    Out[6] = square._11 * 10000 + square._12 * 100 + square._22;  // => 143277
    Out[7] = mul(wide, int3(1, 0, -1)).y;            // => -2
    Out[8] = mul(int2(1, 2), wide).z;                // => 15
    wide._m12_m00 = int2(-6, -1);
    Out[9] = wide[1].z * wide[0].x;                  // => 6
    Out[10] = any(wide > 4) * 10 + all(wide > 0);    // => 10
    Out[11] = select(wide > 0, wide, -wide)._23;     // => 6
}

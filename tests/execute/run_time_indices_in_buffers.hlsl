// A constant buffer is read by rows, so a run-time index that is not a whole number of rows needs care.
// spirv flags: -fvk-use-dx-layout
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0 1 2

struct Constants {
    column_major int3x3 columns;
    row_major int3x3 rows;
    int2 pairs[2];
};
ConstantBuffer<Constants> C; // data: 11 21 31 _ 12 22 32 _ 13 23 33 _  11 12 13 _ 21 22 23 _ 31 32 33 _  1 2 _ _ 3 4 _ _

struct Element {
    int first;
    column_major int2x3 columns;
};
StructuredBuffer<Element> S; // data: 0*7  -1 11 21 12 22 13 23

[numthreads(1, 1, 1)]
void main() {
    int zero = In[0], one = In[1], two = In[2];
    Out[0] = C.columns[one][two];  // => 23
    Out[1] = C.columns[two].x;  // => 31
    Out[2] = C.columns[0][one];  // => 12
    Out[3] = C.rows[one][two];  // => 23
    Out[4] = C.rows[two].y;  // => 32
    Out[5] = C.pairs[one][zero];  // => 3
    Out[6] = S[one].columns[one][two];  // => 23
    Out[7] = S[one].columns[zero].y;  // => 12
    Out[8] = S[one].columns._21;  // => 21
}

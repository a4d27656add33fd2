// Row or column order belongs to memory: it changes where the elements lie, and not what they are.
struct Pair {
    row_major float2x2 rows;
    column_major float2x2 columns;
};

StructuredBuffer<Pair> In; // data: float 1..9
RWStructuredBuffer<Pair> Out; // data: 0*16

[numthreads(1, 1, 1)]
void main() {
    Out[0].rows = In[0].columns;        // => float 5 7 6 8
    Out[0].columns = In[0].rows;        // => float 1 3 2 4
    Out[1].rows[1] = In[0].columns[0];  // => float 0 0 5 7
    Out[1].columns[1] = In[0].rows[0];  // => float 0 1 0 2
}

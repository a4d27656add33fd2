// A resource keeps its declared order of matrices wherever it is stored, and templates do not see that or its `unorm`.
RWStructuredBuffer<float> Out;
StructuredBuffer<int> In; // data: 1
StructuredBuffer<row_major float2x2> Rows; // data: 1 2 3 4
StructuredBuffer<float2x2> Columns; // data: 1 2 3 4
RWStructuredBuffer<row_major float2x2> Written; // data: 0 0 0 0
Buffer<float> Plain; // data: 0.25 0.5

typedef StructuredBuffer<float2x2> Matrices;
template<typename T> struct Box { T held; };
static Matrices kept;

Matrices same(Matrices matrices) { return matrices; }
void fetch(out Matrices matrices) { matrices = Rows; }
Buffer<snorm float> renamed(Buffer<unorm float> values) { return values; }

template<typename T> struct Kind { static const int value = 0; };
template<> struct Kind<Matrices> { static const int value = 1; };
template<> struct Kind<Buffer<unorm float> > { static const int value = 2; };

[numthreads(1, 1, 1)]
void main() {
    Matrices assigned = Columns;
    Out[0] = assigned[0][0][1];  // => 3
    assigned = Rows;
    Out[1] = assigned[0][0][1];  // => 2

    Box<StructuredBuffer<row_major float2x2> > box = { Columns };
    Matrices both[2] = { Rows, Columns }, fetched;
    fetch(fetched);
    kept = Rows;
    Out[2] = same(Rows).Load(0)._12;               // => 2
    Out[3] = box.held[0]._12;                      // => 3
    Out[4] = both[0][0]._12 * 10 + both[1][0]._12; // => 23
    Out[5] = fetched[0][In[0]][0];                 // => 3
    Out[6] = kept[0]._21;                          // => 3
    Out[7] = renamed(Plain)[1];                    // => 0.5

    // The branch around the use decides the choice.
    bool is_by_rows = In[0] == 1;
    Matrices chosen = Columns;
    if (is_by_rows) chosen = Rows;
    if (is_by_rows) Out[8] = chosen[0]._12;  // => 2

    Out[9] = Kind<StructuredBuffer<row_major float2x2> >::value;  // => 1
    Out[10] = Kind<Buffer<float> >::value;                        // => 2

    RWStructuredBuffer<float2x2> target;
    target = Written;
    target[0] = float2x2(5, 6, 7, 8);  // expect Written: 5 6 7 8
}

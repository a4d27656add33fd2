// A choice between resources is legal where the branches around its use have decided it.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 1 0
StructuredBuffer<int> A; // data: 10
StructuredBuffer<int> B; // data: 20
StructuredBuffer<int> Many[2]; // data: 30 40

int after_return(bool skip) {
    StructuredBuffer<int> chosen = A;
    if (!skip) chosen = Many[In[0]];
    if (skip) return -1;
    return chosen[0];
}

[numthreads(1, 1, 1)]
void main() {
    bool yes = In[0], no = In[1];
    StructuredBuffer<int> first = A, second = A;
    if (yes) first = B;
    if (no) second = B;
    if (yes && In[1] == 0) Out[0] = first[0];              // => 20
    if (no) Out[1] = second[0]; else Out[1] = -second[0];  // => -10
    Out[2] = after_return(no);                             // => 40
}

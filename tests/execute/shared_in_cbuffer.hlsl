// A `groupshared` variable that is declared in a `cbuffer` is shared memory, but also takes room in the buffer.
RWStructuredBuffer<int> Out;
cbuffer Settings { // data: 1 2 3
    int before;
    groupshared int total;
    int after;
};

[numthreads(1, 1, 1)]
void main() {
    total = before + 10;
    Out[0] = total;  // => 11
    Out[1] = after;  // => 3
}

// A namespace inside a cbuffer keeps its members in that buffer.
RWStructuredBuffer<int> Out;
cbuffer Settings { int first; namespace inner { int second; } int third; }; // data: 1 2 3

[numthreads(1, 1, 1)]
void main() {
    Out[0] = first * 100 + inner::second * 10 + third;  // => 123
}

// The bits of a literal are those of a 32-bit integer, unless it needs more.
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = reversebits(1);          // => 0x80000000
    Out[1] = reversebits(0x100) >> 1; // => 0x00400000
    Out[2] = reversebits(-2);         // => 0x7FFFFFFF
    Out[3] = countbits(-1);           // => 32
    Out[4] = countbits(0xFFFFFFFFF);  // => 36
}

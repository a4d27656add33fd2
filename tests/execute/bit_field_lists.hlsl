// A list for a struct with bit-fields may hold vectors and whole structs, and may be for a struct around it.
RWStructuredBuffer<int> Out;

struct Packed { uint low : 4; int high : 4; uint2 pair; };
struct Outer { int first; Packed inner; };

[numthreads(1, 1, 1)]
void main() {
    Packed one = { 17, 15, uint2(3, 4) };
    Packed all[] = { one, { 5, 6, 7, 8 } };
    Out[0] = all[0].low;    // => 1
    Out[1] = all[0].high;   // => -1
    Out[2] = all[0].pair.y; // => 4
    Out[3] = all[1].high;   // => 6
    Out[4] = all[1].pair.x; // => 7
    Outer outer = { 1, 2, 3, 4, 5 };
    Out[5] = outer.inner.high;  // => 3
}

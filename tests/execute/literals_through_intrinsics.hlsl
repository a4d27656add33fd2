// An intrinsic of literals is a literal itself, and has as many bits as its result is asked for.
RWStructuredBuffer<uint> Out;
StructuredBuffer<int> In; // data: 1

[numthreads(1, 1, 1)]
void main() {
    bool yes = In[0] == 1;
    double tenth = abs(yes ? -0.1 : 0.2);
    double larger = max(yes ? 0.1 : 0.2, 0.3);
    double halved = saturate(yes ? 0.2 : 2.0) * 0.5;
    double product = mul(0.1, 2.0);
    Out[0] = tenth == 0.1L;    // => 1
    Out[1] = larger == 0.3L;   // => 1
    Out[2] = halved == 0.1L;   // => 1
    Out[3] = product == 0.2L;  // => 1

    int64_t sum = mad(yes ? 0x40000000 : 1, 16, 5);
    int64_t scaled = abs(yes ? -0x40000000 : 1) * 8;
    int64_t shifted = max((yes ? 3 : 1) << 40, 1);
    int64_t odd = abs(yes ? -16777217.0 : 1.0);
    Out[4] = uint(sum >> 32);      // => 4
    Out[5] = uint(sum);            // => 5
    Out[6] = uint(scaled >> 32);   // => 2
    Out[7] = uint(shifted >> 40);  // => 3
    Out[8] = uint(odd);            // => 16777217

    // Where 32 bits are asked for, the values still decide on the sign and the width.
    Out[9] = max(yes ? 0xFFFFFFFF : 2, 7) / 0x10000000;               // => 15
    Out[10] = min(yes ? 0x500000000 : 2, 0x700000000) / 0x100000000;  // => 5

    double large = mad(yes ? 0x40000000 : 1, 16, 0);
    Out[11] = uint(large / 0x40000000);  // => 16

    // `modf` has no form for doubles.
    float whole;
    double part = modf(yes ? 2.25 : 1.5, whole);
    Out[12] = uint(part * 4);  // => 1

    // They also decide from behind a swizzle or a choice.
    Out[13] = max((yes ? 0xFFFFFFFF : 2).xx, 7).y / 0x10000000;  // => 15
    Out[14] = (yes ? abs(yes ? 0x500000000 : 2) : 1) >> 32;      // => 5
}

// Overloads tell minimum precision from 16 bits, though the two compute alike under this flag.
// profile: cs_6_2
// flags: -enable-16bit-types
RWStructuredBuffer<int> Out;

int real(float x) { return 1; }
int real(min16float x) { return 2; }
int rough(half x) { return 1; }
int rough(min10float x) { return 2; }
int whole(int x) { return 1; }
int whole(int16_t x) { return 2; }
int positive(int x) { return 1; }
int positive(uint x) { return 2; }
int packed(int64_t x) { return 1; }
int packed(uint8_t4_packed x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = real((half)1);            // => 1
    Out[1] = rough((min16float)1);     // => 1
    Out[2] = whole((min16int)1);       // => 1
    Out[3] = positive((min16int)1);    // => 1
    Out[4] = positive((min16uint)1);   // => 2
    Out[5] = packed(1u);               // => 1

    // Arithmetic on constants, or with a choice between literals, keeps minimum precision.
    static const min16float one = 1;
    min16float read = Out[0];
    Out[6] = real(-one * 2);                   // => 2
    Out[7] = real(abs(one));                   // => 2
    Out[8] = real(read * (read > 0 ? 1 : 2));  // => 2
}

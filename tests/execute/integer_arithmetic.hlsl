// The corners of integer arithmetic. Each value is computed twice: from constants, then at run time.
RWStructuredBuffer<int2> Out;
StructuredBuffer<int> Zero; // data: 0

#define BOTH(expression) { int z = 0; Out[n].x = expression; z = Zero[0]; Out[n++].y = expression; }

[numthreads(1, 1, 1)]
void main() {
    uint n = 0;
    BOTH((z - 7) / 2)                        // => -3*2
    BOTH((z - 7) % 4)                        // => -3*2
    BOTH(uint(z - 7) % 10)                   // => 9*2
    BOTH((z - 8) >> 1)                       // => -4*2
    BOTH(uint(z - 8) >> 28)                  // => 15*2
    BOTH(3 << (z + 33))                      // => 6*2
    BOTH(z - 1 < 1u)                         // => 0*2
    BOTH(min(z - 1, 1) + max(uint(z), 5u))   // => 4*2
    BOTH(clamp(z - 9, -2, 2) * sign(z - 9))  // => 2*2
    BOTH(int(z - 2.75))                      // => -2*2
    BOTH(bool(z + 4) + 1)                    // => 2*2
    BOTH(countbits(uint(z + 0xF0F)))         // => 8*2
    BOTH(firstbitlow(uint(z + 40)))          // => 3*2
    BOTH(firstbithigh(uint(z + 40)))         // => 5*2
    BOTH(firstbithigh(z - 40))               // => 5*2
    BOTH(firstbithigh(uint(z)))              // => -1*2
    BOTH(reversebits(uint(z + 6)))           // => 0x60000000*2
}

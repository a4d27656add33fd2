// Long vectors through loops, branches, memory of every kind, and the intrinsics that need more than one call.
// profile: cs_6_9
// interpret: dxil
// flags: -enable-16bit-types
// spirv flags: -fvk-use-dx-layout -fspv-target-env=vulkan1.3
typedef vector<int, 6> int6;
typedef vector<uint, 6> uint6;
typedef vector<float, 6> float6;
struct Record { int before; vector<bool, 5> flags; int after; };

RWStructuredBuffer<int6> Out : register(u0);
StructuredBuffer<int6> In : register(t1); // data: 1 2 3 4 5 6  -1 0 1 8 -8 100
RWStructuredBuffer<Record> Records : register(u2); // data: 7  1 0 0 1 0  9  0*7
groupshared int6 Shared[2];
static const int6 Table = { 10, 20, 30, 40, 50, 60 };

[numthreads(1, 1, 1)]
void main() {
    int one = In[0][0];
    int6 a = In[0], b = In[1], sum = 0;
    [loop] for (int i = 0; i < one + 2; i++) sum = sum * 2 + a;
    Out[0] = sum;                                   // => 7 14 21 28 35 42
    [branch] if (one > 0) sum = -b;
    Out[1] = sum;                                   // => 1 0 -1 -8 8 -100
    Out[2] = one > 1 ? a : abs(b);                  // => 1 0 1 8 8 100
    Out[3] = firstbithigh((uint6)abs(b));           // => 0 -1 0 3 3 6
    Out[4] = countbits((uint6)a) + sign(b) * 10;    // => -9 1 12 11 -8 12
    Out[5] = f16tof32(f32tof16((float6)a / 2)) * 4; // => 2 4 6 8 10 12
    Out[6] = clamp(b, -2, 2) ^ ~a & 1;              // => -1 1 1 3 -2 3
    Out[7] = isnan((float6)b) + isfinite((vector<half, 6>)a); // => 1*6
    Out[8] = lerp((float6)a, (float6)b, 0.5) * 2;   // => 0 2 4 12 -3 106
    Out[9] = WaveActiveSum(a) + WaveReadLaneFirst(b > 0); // => 1 2 4 5 5 7

    int6 filled = a;
    [loop] for (int j = one; j < 4; j++) filled[j] = Table[j + one];
    filled[5] = -1;
    Out[10] = filled;                               // => 1 30 40 50 5 -1
    Shared[one] = b;
    Shared[one][one + 1] = 77;
    Out[11] = Shared[one] + Table;                  // => 9 20 107 48 42 160
    int6 both[2] = { a, b };
    Out[12] = both[one] + (a * b)[one + 2];         // => 31 32 33 40 24 132
    Out[13] = int6((vector<int, 5>)b, dot((float6)a, (float6)b)); // => -1 0 1 8 -8 594
    vector<double, 6> wide = a;
    Out[14] = fma(wide, wide, wide);                // => 2 6 12 20 30 42

    Record record = Records[0];
    record.flags = !record.flags;
    record.flags[4] = false;
    Records[1] = record;                            // expect Records: 7 1 0 0 1 0 9  7 0 1 1 0 0 9
}

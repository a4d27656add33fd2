// From HLSL 202x, `?:` between two scalars has C++'s rules.
// profile: cs_6_2
// flags: -HV 202x -enable-16bit-types
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<int> In : register(t1); // data: 1 -2 3 0

struct Packed { uint low : 4; uint rest : 28; };

[numthreads(1, 1, 1)]
void main() {
    bool yes = In[0];
    int negative = In[1];
    uint16_t small = uint16_t(In[2]);

    // An unsigned operand does not take the sign from a wider one.
    Out[0] = (yes ? negative : small) / 2;                 // => -1
    Out[1] = (yes ? int64_t(negative) : uint(small)) < 0;  // => 1
    // Narrow integers that differ become `int`, and those that agree stay.
    Out[2] = yes ? int16_t(negative) : small;  // => -2
    Out[3] = sizeof(yes ? small : small);      // => 2
    // The first component of a vector decides.
    Out[4] = bool2(In[3], yes) ? negative : In[2];  // => 3
    // A narrow bit-field becomes `int`, whatever its sign.
    Packed packed = { 1, 2 };
    Out[5] = (yes ? negative : packed.low) / 2;  // => -1
}

// Sixteen- and 64-bit arithmetic wraps, shifts and converts at its own width.
// profile: cs_6_2
// flags: -enable-16bit-types
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0..4

[numthreads(1, 1, 1)]
void main() {
    uint16_t small = uint16_t(In[1]) * uint16_t(65535);
    small += uint16_t(3);
    Out[0] = small;                                       // => 2
    Out[1] = int16_t(In[1] * 40000);                      // => -25536
    Out[2] = uint16_t(In[1]) << uint16_t(In[1] * 17);     // => 2
    Out[3] = int16_t(-In[3]) >> int16_t(1);               // => -2
    Out[4] = int((uint64_t(In[1]) << (In[1] * 97)) >> 32);  // => 2
    Out[5] = int(int64_t(-In[1]) >> 40);                  // => -1
    Out[6] = int(uint64_t(uint(-In[1])) >> 31);           // => 1
    Out[7] = asuint16(half(In[1] * 2049));                // => 0x6800
    Out[8] = asuint16(half(In[1]));                       // => 0x3C00
    double2 wide = double2(In[1], In[2]) + 1e-10L;
    Out[9] = int((dot(wide, double2(1, 1)) - 3) * 1.01e10L);  // => 2
    uint low, high;
    asuint(double(In[2]), low, high);
    Out[10] = high + low;                                 // => 0x40000000
    Out[11] = int(saturate(wide.y) + abs(-wide.x));       // => 2
    Out[12] = sign(int64_t(-In[3])) + sign(uint(In[3])) * 10;  // => 9
    uint2x2 lows, highs;
    asuint(double2x2(In[1], In[2], In[3], 0.5), lows, highs);
    Out[13] = highs._21 + lows._21;                       // => 0x40080000
}

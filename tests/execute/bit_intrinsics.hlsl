// Counting and packing bits, at every width.
// profile: cs_6_6
// flags: -enable-16bit-types
RWStructuredBuffer<uint> Out;
StructuredBuffer<uint> In; // data: 0 1 0x80FF017F

[numthreads(1, 1, 1)]
void main() {
    uint zero = In[0], one = In[1], bytes = In[2];
    uint64_t wide = uint64_t(one * 6) << 40;
    Out[0] = countbits(wide + 1);                              // => 3
    Out[1] = firstbitlow(wide);                                // => 41
    Out[2] = firstbithigh(wide);                               // => 42
    Out[3] = firstbithigh(-int64_t(one * 9));                  // => 3
    Out[4] = firstbitlow(uint64_t(zero));                      // => 0xFFFFFFFF
    Out[5] = uint(reversebits(wide));                          // => 0x600000
    Out[6] = countbits(-int16_t(one));                         // => 16
    Out[7] = reversebits(uint16_t(one));                       // => 0x8000
    Out[8] = firstbithigh(uint16_t(one * 0x8001));             // => 15

    Out[9] = unpack_s8s32(bytes).w;                            // => 0xFFFFFF80
    Out[10] = unpack_u8u16(bytes).z;                           // => 255
    Out[11] = pack_u8(uint4(1, 2, 3, 0x104) * one);            // => 0x04030201
    Out[12] = pack_clamp_s8(int4(-200, 200, -1, 5) * int(one));  // => 0x05FF7F80
    Out[13] = pack_clamp_u8(int4(-200, 300, 1, 5) * int(one));   // => 0x0501FF00
    Out[14] = dot4add_u8packed(bytes, 0x01010101, 1);          // => 512
    Out[15] = dot4add_i8packed(bytes, 0x01010101, 3);          // => 2
    Out[16] = AddUint64(uint2(-one, 1), uint2(2, 3)).y;        // => 5
    Out[17] = msad4(0x00030201 * one, uint2(0x09050505, 0x07), uint4(100, 200, 0, 0)).y;  // => 213
    Out[18] = D3DCOLORtoUBYTE4(float4(1, 0.5, 0, 1) * one).z;  // => 255
}

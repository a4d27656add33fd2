// Raw loads and stores, of words and of any type.
// profile: cs_6_3
// flags: -enable-16bit-types
struct Mixed {
    half small;
    uint16_t count;
    float large;
};

ByteAddressBuffer In; // data: 1 2 3 4 half 1.5 uint16_t 7 float 2.5 double 0.125 int64_t -5000000000
RWByteAddressBuffer Out;

[numthreads(1, 1, 1)]
void main() {
    Out.Store4(0, In.Load4(0).wzyx);                         // => 4 3 2 1
    Out.Store3(16, In.Load3(4 * In.Load(0)));                // => 2 3 4
    Mixed mixed = In.Load<Mixed>(16);
    Out.Store(28, mixed.small * mixed.count + mixed.large);  // => 13.0
    mixed.count++;
    Out.Store<Mixed>(32, mixed);                             // => half 1.5 uint16_t 8 float 2.5
    Out.Store<double>(40, In.Load<double>(24) * 3);          // => double 0.375
    Out.Store<int64_t>(48, In.Load<int64_t>(32) - 1);        // => int64_t -5000000001
}

// A texel has the width and the type that its texture declares.
RWByteAddressBuffer Out;
Texture2D<float> One;
Texture2D<uint2> Two;
Texture2D<int3> Three; // size: 1x1; mips: 1; data: -1 -2 -3 -4
Texture2D Default;
Buffer<int2> Pairs; // data: 1 2 -3 4

[numthreads(1, 1, 1)]
void main() {
    Out.Store(0, asuint(One[uint2(1, 2)]));           // => 21.0
    Out.Store2(4, Two.mips[1][uint2(1, 1)]);          // => 1011 11011
    Out.Store3(12, Three[uint2(0, 0)] >> 1);          // => -1 -1 -2
    Out.Store2(24, asuint(Default[uint2(3, 0)].wy));  // => 30003.0 10003.0
    Out.Store2(32, Pairs[1]);                         // => -3 4
}

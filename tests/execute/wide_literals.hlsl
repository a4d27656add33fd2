// A choice between literals has room for the largest when it is compared or passed to an intrinsic.
// Arithmetic on it is signed, as in DXC.
RWStructuredBuffer<float> Out;
StructuredBuffer<int> In; // data: 1

[numthreads(1, 1, 1)]
void main() {
    bool yes = In[0];
    Out[0] = (yes ? 0xFFFFFFFF : 0) > 0;        // => 1
    Out[1] = (yes ? 0x100000000 : 0) != 0;      // => 1
    Out[2] = select(yes, 0x80000000, 0) > 1;    // => 1
    Out[3] = max(yes ? 0x80000000 : 0, 1);      // => 2147483648
    Out[4] = (yes ? -2 : 1) < 0;                // => 1
    Out[5] = (yes ? 0x80000000 : 0) / 0x10000;  // => -32768
}

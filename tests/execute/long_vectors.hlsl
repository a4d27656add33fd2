// Vectors of more than four components.
// profile: cs_6_9
// interpret: dxil
// spirv flags: -fvk-use-dx-layout
RWStructuredBuffer<int> Out : register(u0);
ByteAddressBuffer In : register(t1); // data: 0..300
RWStructuredBuffer<vector<int, 6> > Pairs : register(u2); // data: 1..13

template<typename T, int N> T total(vector<T, N> v) { return dot(v, (vector<T, N>)1); }

[numthreads(1, 1, 1)]
void main() {
    vector<int, 300> all300 = In.Load<vector<int, 300> >(0);
    Out[0] = total(all300);                         // => 44850
    vector<int, 5> five = (vector<int, 5>)all300;
    vector<float, 5> mixed = vector<float, 5>(float2(1, 2), 3, five[3], 0.5) * five + 1;
    Out[1] = total(mixed);                          // => 24
    five[all300[2]] = -7;
    five += abs(five) << 1;
    Out[2] = five[2] * 100 + five[all300[4]];       // => 712
    Out[3] = any(five > 11) + 2 * all(five > 0);    // => 1
    Out[4] = select(five == 7, five, 1)[2];         // => 7
    vector<float, 5> whole;
    Out[5] = total(modf(mixed / 2, whole)) * 2;     // => 4
    Out[6] = total(whole);                          // => 10
    Pairs[1] = max(Pairs[0] * 3, Pairs[1]);         // expect Pairs: 1 2 3 4 5 6 7 8 9 12 15 18
}

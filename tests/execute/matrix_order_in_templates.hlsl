// A matrix whose type depends on a template's parameter has the default order, whatever the argument or the pragma says.
// A structured buffer's own element has the order that it is declared with.
RWStructuredBuffer<float> Out;

#pragma pack_matrix(row_major)
template<typename T, typename Scalar> struct Three {
    T given;
    matrix<Scalar, 2, 2> made;
    float2x2 plain;
};
StructuredBuffer<Three<row_major float2x2, float> > Wrapped; // data: 0.0 1.0 2.0 3.0 0.0 1.0 2.0 3.0 0.0 1.0 2.0 3.0
StructuredBuffer<float2x2> Bare; // data: 0 1 2 3

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Wrapped[0].given[0][1];  // => 2
    Out[1] = Wrapped[0].made[0][1];   // => 2
    Out[2] = Wrapped[0].plain[0][1];  // => 1
    Out[3] = Bare.Load(0)[0][1];      // => 1
    Out[4] = Bare[0][0][1];           // => 1
}

// A matrix's order, `unorm` and `snorm` are no part of a template's argument, so they hide no specialisation.
RWStructuredBuffer<int> Out;

template<typename T> struct Kind { static const int value = 0; };
template<> struct Kind<float2x2> { static const int value = 1; };
template<> struct Kind<float4> { static const int value = 2; };
template<typename T> struct Box { T held; };
int corner(Box<float2x2> box) { return box.held._12; }
typedef column_major float2x2 Columns;

#pragma pack_matrix(row_major)
template<typename T> int kind(T value) { return 0; }
template<> int kind<float2x2>(float2x2 value) { return 3; }
template<typename T = float2x2> struct Default { static const int value = Kind<T>::value; };

[numthreads(1, 1, 1)]
void main() {
    Box<float2x2> box = { 5, 6, 7, 8 };
    Out[0] = Kind<float2x2>::value;                     // => 1
    Out[1] = Kind<Columns>::value;                      // => 1
    Out[2] = Kind<unorm float4>::value;                 // => 2
    Out[3] = kind(box.held);                            // => 3
    Out[4] = Default<>::value;                          // => 1
    Out[5] = corner(box);                               // => 6
    Out[6] = std::is_same<Columns, float2x2>::value;    // => 1
}

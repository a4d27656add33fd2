// Direct3D's packing of constant buffers. Each word holds its own index.
// spirv flags: -fvk-use-dx-layout
RWStructuredBuffer<float2> Out;

struct Light {
    float2 angles;
    float range;
};

cbuffer Packed { // data: float 0..44
    float first;
    float2 shares_a_row;
    float2 would_straddle;
    float padded[2];
    float fills_the_padding;
    float2x3 by_columns;
    row_major float2x3 by_rows;
    Light light;
    float4 last;
};

cbuffer Placed { // data: float 0..8
    float late : packoffset(c1.z);
    float2 early : packoffset(c0.y);
};

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    Out[0] = first + shares_a_row;                         // => 1 2
    Out[1] = would_straddle;                               // => 4 5
    Out[2] = float2(padded[zero + 1], fills_the_padding);  // => 12 13
    Out[3] = by_columns[1].xz;                             // => 17 25
    Out[4] = by_rows[zero + 1].xz;                         // => 32 34
    Out[5] = float2(light.angles.y, light.range);          // => 37 38
    Out[6] = last[zero + 2];                               // => 42 42
    Out[7] = float2(late, early.y);                        // => 6 2
}

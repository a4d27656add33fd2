// Vulkan's default layouts: std140 and std430, except that a vector may start wherever it fits in a row.
// only: spirv
RWStructuredBuffer<float> Out;

struct Record {
    float first;
    float3 beside_it;
    float list[2];
    float3 own_row;
};

ConstantBuffer<Record> Constants; // data: float 0..16
StructuredBuffer<Record> Records; // data: float 0..24

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Constants.beside_it.x;   // => 1
    Out[1] = Constants.list[1];       // => 8
    Out[2] = Constants.own_row.x;     // => 12
    Out[3] = Records[0].list[1];      // => 5
    Out[4] = Records[0].own_row.x;    // => 8
    Out[5] = Records[1].beside_it.z;  // => 15
}

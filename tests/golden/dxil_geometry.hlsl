// Each stream is packed on its own.
// golden-lines: '     ' '!{i32' '!{[' '!{void'
// golden: dxil -T gs_6_0
struct Corner {
    float4 position : SV_Position;
    float2 uv : UV;
};

struct Record {
    float v : V;
    uint id : SV_PrimitiveID;
};

[maxvertexcount(2)]
[instance(3)]
void main(triangle Corner corners[3], uint id : SV_PrimitiveID, uint instance : SV_GSInstanceID,
          inout PointStream<Corner> drawn, inout PointStream<Record> recorded) {
    drawn.Append(corners[instance]);
    Record record = { corners[0].uv.y, id };
    recorded.Append(record);
}

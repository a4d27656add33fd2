// Elements share a register only with their own interpolation mode, and user values stay left of system values.
// golden-lines: '     ' '!{i32' '!{[' '!{void'
// golden: dxil -T vs_6_1
// golden: dxil -T vs_6_1 -pack-optimized
struct Vertex {
    float3 normal : NORMAL;
    uint material : MATERIAL;
    float2 uv[2] : TEXCOORD0;
    float clip : SV_ClipDistance;
    uint slice : SV_RenderTargetArrayIndex;
    float4 position : SV_Position;
    float fog : FOG;
    float2x3 frame : FRAME;
};

Vertex main(float4 position : POSITION, uint bones[3] : BONE, uint id : SV_VertexID, uint view : SV_ViewID) {
    Vertex vertex = (Vertex)0;
    vertex.position = position;
    vertex.material = bones[id];
    vertex.slice = view;
    return vertex;
}

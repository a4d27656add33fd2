// Some system values have no register, and some are not listed. Each target of an array is an element.
// golden-lines: '     ' '!{i32' '!{[' '!{void'
// golden: dxil -T ps_6_0
struct Pixel {
    float4 colours[2] : SV_Target1;
    float depth : SV_DepthLessEqual;
    uint stencil : SV_StencilRef;
};

Pixel main(float4 position : SV_Position, bool isFront : SV_IsFrontFace, uint index : SV_SampleIndex,
           uint coverage : SV_Coverage, min16float2 uv : UV) {
    Pixel pixel = { position, uv, uv, isFront, index + coverage };
    return pixel;
}

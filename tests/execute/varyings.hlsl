// Values reach the pixel shader from the vertex shader, interpolated or not, however they are packed.
// profile: ps_6_0
// pixels: 2x1
// vertex: corner
// tolerance: 1e-6
struct Varyings {
    float4 position : SV_Position;
    float across : ACROSS;
    nointerpolation uint2 tag : TAG;
    float2 list[2] : LIST;
};

Varyings corner(uint id : SV_VertexID) {
    float2 position = float2(id == 1 ? 3 : -1, id == 2 ? 3 : -1);
    Varyings result = { position, 0, 1, position.x, id, 7, 1, 2, 3, 4 };
    return result;
}

float4 main(Varyings input) : SV_Target {
    return float4(input.across, input.tag, input.list[1].x);
}
// => -0.5 0 7 3
// => 0.5 0 7 3

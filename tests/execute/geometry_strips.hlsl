// Each point becomes a quad over one pixel, and `RestartStrip` keeps the pixel between two quads uncovered.
// profile: ps_6_0
// vertex: vertices
// geometry: quads
// draw: 2 as points
// pixels: 3x2
StructuredBuffer<float> In : register(t0); // data: 2 5

struct Seed { float value : VALUE; };
struct Corner { float4 position : SV_Position; nointerpolation float value : VALUE; float across : ACROSS; };

Seed vertices(uint id : SV_VertexID) {
    Seed seed = { In[id] };
    return seed;
}

void quad(inout TriangleStream<Corner> stream, uint2 pixel, float value) {
    Corner corner;
    for (uint index = 0; index < 4; index++) {
        float2 at = (pixel + uint2(index / 2, index % 2)) / float2(3, 2);
        corner.position = float4(2 * at.x - 1, 1 - 2 * at.y, 0, 1);
        corner.value = value;
        corner.across = index / 2 * 8;
        stream.Append(corner);
    }
    stream.RestartStrip();
}

[maxvertexcount(8)]
void quads(point Seed seeds[1], uint row : SV_PrimitiveID, inout TriangleStream<Corner> stream) {
    quad(stream, uint2(0, row), seeds[0].value);
    quad(stream, uint2(2, row), seeds[0].value * 10);
}

// tolerance: 1e-4
float4 main(Corner corner) : SV_Target { return float4(corner.value, corner.across, corner.position.xy); }
// => 2 4 0.5 0.5   -1*4   20 4 2.5 0.5
// => 5 4 0.5 1.5   -1*4   50 4 2.5 1.5

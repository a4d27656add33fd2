// A tiled floor that runs away to a horizon at the top of the picture.

Texture2D<float4> tiles : register(t0);
SamplerState repeating : register(s1);
RWStructuredBuffer<uint> pixels : register(u2);

static const uint SIZE = 256;

float2 onFloor(float2 pixel) {
    return float2(pixel.x - SIZE / 2, SIZE) / pixel.y;
}

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    float2 pixel = id + 0.5;
    float2 uv = onFloor(pixel);
    float2 across = onFloor(pixel + float2(1, 0)) - uv;
    float2 down = onFloor(pixel + float2(0, 1)) - uv;
    uint4 colour = round(tiles.SampleGrad(repeating, uv, across, down) * 255);
    pixels[id.y * SIZE + id.x] = colour.r | colour.g << 8 | colour.b << 16 | colour.a << 24;
}

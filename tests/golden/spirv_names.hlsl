// The names and `-fspv-reflect` strings by which engines find things.
// golden-lines: OpName OpDecorateString
// golden: spirv -T ps_6_0 -fspv-reflect
struct View { float4 offset; };
struct Layer { Texture2DMS<float4, 8> image; };
struct Terrain { Layer layers[2]; };

float4 loose;
cbuffer Frame { float4 time; }
tbuffer Table { float4 entry; }
ConstantBuffer<View> view;
[[vk::push_constant]] View pushed;
StructuredBuffer<float4> points;
RWStructuredBuffer<float2x3> frames;
ByteAddressBuffer bytes;
Terrain terrain;

float4 main(float4 position : SV_POSITION, float4 a : TEXCOORD0, float4 b : Colour, float4 c : WEIGHT02) : SV_Target0 {
    float4 buffers = loose + time + entry + view.offset + pushed.offset + points[0] + frames[0][0][0] + bytes.Load(0);
    return position + a + b + c + buffers + terrain.layers[1].image.Load(0, 0);
}

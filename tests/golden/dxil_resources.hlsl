// The lists hold only used resources, and the flags follow from the code.
// golden-lines: '     ' '!{i32' '!{[' '!{void' fp32-denorm-mode
// golden: dxil -T cs_6_6 -denorm ftz
struct Particle {
    float3 position;
    double age;
};

Texture2D<float4> unused;
Texture2D<unorm float2> textures[] : register(t0, space1);
ConstantBuffer<Particle> first;
AppendStructuredBuffer<Particle> particles;
RWTexture2D<float4> images[8];
RWBuffer<uint64_t> totals;

[RootSignature("CBV(b0), DescriptorTable(UAV(u0, numDescriptors = 10), SRV(t0, space = 1, numDescriptors = unbounded))")]
[WaveSize(32)]
[numthreads(8, 4, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Particle particle = { images[7][id].xyz + textures[id.x][id].y, first.age / WaveGetLaneIndex() };
    particles.Append(particle);
    InterlockedAdd(totals[0], 1);
}

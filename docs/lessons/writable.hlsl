RWTexture2D<float2> motion;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    motion[id].y = 0.5;
    motion[uint2(6, 1)] = float2(1, 2);
}

// A header from the days of Direct3D 9 may sample without a texture, in a function that nothing calls.
RWStructuredBuffer<int> Out;
shared
cbuffer Settings { int seed; }; // data: 5

float4 unused(sampler s, float2 uv) { return tex2D(s, uv) + tex2Dlod(s, uv.xyxy) + texCUBEgrad(s, 0, 1, 1); }

// A shader's own replacement is called as any other function is.
int tex2D(int x, float scale) { return x * scale; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = tex2D(seed, 2);  // => 10
}

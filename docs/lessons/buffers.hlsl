struct Light { float3 colour; float radius; float2 cone; };

Buffer<float> weights;
StructuredBuffer<Light> lights;
ByteAddressBuffer bytes;

float main(nointerpolation uint index : INDEX) : SV_Target {
    float radius = lights[index].radius;
    float weight = weights[index];
    float raw = bytes.Load<float>(index * 4);
    return radius * weight + raw;
}

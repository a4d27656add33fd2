// An array without a length has an element for each resource from the heap, however many handles that holds.
// golden-lines: CreateHandleFromHeap( fmul
// golden: dxil -T ps_6_6
struct Material { float gain; Texture2D albedo; };

float main() : SV_Target {
    Texture2D textures[] = { ResourceDescriptorHeap[10], ResourceDescriptorHeap[11], ResourceDescriptorHeap[12] };
    Buffer<float> buffers[] = { ResourceDescriptorHeap[20], ResourceDescriptorHeap[21] };
    Material materials[] = { 3, ResourceDescriptorHeap[30], 5, ResourceDescriptorHeap[31] };
    return textures[2][(uint2)0].x + buffers[1][0] + materials[1].albedo[(uint2)0].x * materials[1].gain;
}

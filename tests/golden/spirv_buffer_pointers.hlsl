// A buffer pointer is an address until it is followed. Each access has the alignment that its offset leaves of
// the pointer's, and never less than its scalars'.
// golden-lines: OpCapability OpExtension OpMemoryModel Offset OpConvertUToPtr OpLoad OpStore OpAtomic
// golden: spirv -T cs_6_0
struct Node;
typedef vk::BufferPointer<Node, 16> Link;
struct Node { float4 color; uint visits; float weight; Link next; };
struct Arguments { Link first; uint64_t total; };
[[vk::push_constant]] Arguments arguments;

[numthreads(1, 1, 1)]
void main() {
    Link second = arguments.first.Get().next;
    InterlockedAdd(second.Get().visits, 1);
    float sum = second.Get().color.x + second.Get().weight;
    vk::RawBufferStore(arguments.total, sum + vk::RawBufferLoad<float>(arguments.total + 8, 8));
}

// A shader that only moves and follows buffer pointers holds each as two words, and needs no 64-bit integers.
// golden-lines: OpCapability OpTypeInt Offset OpBitcast OpPhi
// golden: spirv -T cs_6_0
struct Node;
typedef vk::BufferPointer<Node> Link;
struct Node { uint count; Link next; };
struct Arguments { uint steps; Link first; };
[[vk::push_constant]] Arguments arguments;

[numthreads(1, 1, 1)]
void main() {
    Link link = arguments.first;
    for (uint step = 0; step < arguments.steps; step++) link = link.Get().next;
    link.Get().next = arguments.first;
    link.Get().count++;
}

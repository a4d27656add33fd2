// A counter is a buffer of its own in Vulkan, and part of the view in Direct3D.
// golden-lines: Binding OpAtomic OpISub OpIAdd
// golden: spirv -T cs_6_0
// golden-show: code
// golden: dxil -T cs_6_0
AppendStructuredBuffer<uint> sink;
ConsumeStructuredBuffer<uint> source;
RWStructuredBuffer<uint> stack;
RWStructuredBuffer<uint> heap;

[numthreads(1, 1, 1)]
void main() {
    sink.Append(source.Consume());
    uint top = stack.IncrementCounter();
    stack[top] = heap.DecrementCounter();
}

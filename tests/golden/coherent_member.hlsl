// A handle from the heap is as coherent as the member that holds it.
// golden-lines: Coherent annotateHandle(
// golden: spirv -T cs_6_6
// golden: dxil -T cs_6_6
struct Queue { globallycoherent RWBuffer<uint> items; };

[numthreads(1, 1, 1)]
void main() {
    Queue queue;
    queue.items = ResourceDescriptorHeap[0];
    queue.items[0] = 1;
}

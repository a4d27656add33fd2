// A heap's element has no resource type until it is converted, so it cannot wait in a variable.
// golden: diagnostics -T cs_6_6
template<typename T> void fill(T element) {
    RWBuffer<float> values = element;
    values[0] = 1;
}

[numthreads(1, 1, 1)]
void main() { fill(ResourceDescriptorHeap[0]); }

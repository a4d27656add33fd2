// A resource from the heap has the format of the first declaration that names one. Each index shows one way there.
// golden: dxil -T cs_6_6
typedef RWBuffer<unorm float> Unsigned;
struct Pair { RWBuffer<float> plain; RWBuffer<snorm float> signs[1]; };

Unsigned returned() { return ResourceDescriptorHeap[1]; }
void passed(RWBuffer<snorm float> values) { values[0] = 2; }
template<typename T> T fetch(uint index) {
    if (index > 9) return ResourceDescriptorHeap[0];
    return ResourceDescriptorHeap[index];
}

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    RWBuffer<float> renamed = returned();
    renamed[0] = 1;
    passed(ResourceDescriptorHeap[2]);
    Pair pair = { ResourceDescriptorHeap[3], ResourceDescriptorHeap[4] };
    pair.plain[0] = 3;
    pair.signs[0][0] = 4;
    pair.signs[0] = ResourceDescriptorHeap[5];
    pair.signs[0][0] = 5;
    ((Unsigned)ResourceDescriptorHeap[6])[0] = 6;

    // A template does not see the `unorm`, so its result takes it from the variable.
    Unsigned fetched = fetch<Unsigned>(7);
    fetched[0] = 7;
    fetched = id > 0 ? fetched : fetch<Unsigned>(id + 8);
    fetched[0] = 8;
    Unsigned last = (id++, ResourceDescriptorHeap[9]);
    last[0] = 9;
}

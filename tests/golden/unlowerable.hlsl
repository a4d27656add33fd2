// What is valid until the entry point reaches it.
// golden: diagnostics -T cs_6_0
RWStructuredBuffer<uint> counts;
RWBuffer<uint2> pairs;

float declared_only(float x);
void never_called() { declared_only(1); }
void increment(inout uint value) { InterlockedAdd(value, 1); }

[numthreads(1, 1, 1)]
void main() {
    counts[0] = declared_only(2);
    increment(counts[1]);
    InterlockedAdd(pairs[0].x, 1);

    uint local = 0;
    increment(local);
}

// DXC's optimiser makes a test of a small call, and of an `if` that starts an endless loop. So `[unroll(2)]` ends these
// loops after two of their three iterations.
// golden-lines: bufferStore
// golden: dxil -T cs_6_0 -Wno-unroll-count
RWBuffer<int> counts;

int next(int number) { return number + 1; }

[numthreads(1, 1, 1)]
void main() {
    int last = 2, calls = 0, turns = 0;
    [unroll(2)] for (int i = 0; i < next(last); i++) calls++;
    [unroll(2)] while (true) {
        if (turns > last) break;
        turns++;
    }
    counts[0] = 10 * calls + turns;
}

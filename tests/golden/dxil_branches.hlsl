// Empty arms, and constructs that end together, cost no blocks. Attributes become metadata on branches.
// golden-show: code
// golden: dxil -T ps_6_0 -E exits
// golden: dxil -T ps_6_0 -E hints
// golden: dxil -T ps_6_0 -E discards
// golden: dxil -T ps_6_0 -E waveBeforeBreak
RWBuffer<uint> counts;

uint exits(uint key : KEY) : SV_Target {
    for (uint i = 0; i < key; i++) {
        switch (counts[i]) {
        case 1:
        case 2: continue;
        case 3: return i;
        case 4: return 40;
        default: counts[i] = 0;
        }
    }
    return 7;
}

void hints(uint key : KEY) {
    [loop] do {
        [branch] if (key > 3) counts[key] = 1;
        [flatten] if (key > 5) counts[key + 1] = 2;
    } while (--key);
}

// Before shader model 6.6 a variable remembers the `discard`.
bool discards(float alpha : ALPHA) : SV_Target {
    clip(alpha);
    return IsHelperLane();
}

// The back edge that is never taken keeps the count inside the loop.
uint waveBeforeBreak(uint key : KEY) : SV_Target {
    while (true) {
        if (key == WaveReadLaneFirst(key)) return WaveActiveCountBits(true);
    }
}

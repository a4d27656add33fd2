// Code that uses a wave operation's value stays in its loop, behind `dx.break.cond`; other exits need no such branch.
// An index that a loop carries stays non-uniform.
// golden-show: code
// golden: dxil -T ps_6_0 -E waterfall
// golden: dxil -T ps_6_0 -E plain
// golden: dxil -T ps_6_0 -E carried
Texture2D<float> images[];

float waterfall(uint index : INDEX) : SV_Target {
    for (;;) {
        uint first = WaveReadLaneFirst(index);
        if (first == index) return images[first].Load(0);
    }
}

float plain(uint index : INDEX) : SV_Target {
    for (;;) {
        if (WaveReadLaneFirst(index) == index) return images[0].Load(index);
    }
}

float carried(uint start : START, uint count : COUNT) : SV_Target {
    float sum = 0;
    uint index = 0;
    [loop] for (uint turn = 0; turn < count; turn++) {
        sum += images[index].Load(0);
        index = NonUniformResourceIndex(start + turn);
    }
    return sum;
}

// An index stays non-uniform through a loop's turns, until a wave operation makes it uniform.
// golden-lines: NonUniform OpImageFetch
// golden: spirv -T ps_6_0 -E stepped
// golden: spirv -T ps_6_0 -E markedLate
// golden: spirv -T ps_6_0 -E broadcast -fspv-target-env=vulkan1.1
Texture2D<float> layers[8];

float stepped(uint first : FIRST, uint count : COUNT) : SV_Target {
    float sum = 0;
    uint layer = NonUniformResourceIndex(first);
    [loop] for (uint i = 0; i < count; i++) {
        sum += layers[layer].Load(0);
        layer += 1;
    }
    return sum;
}

float markedLate(uint first : FIRST, uint count : COUNT) : SV_Target {
    float sum = 0;
    uint layer = 0;
    [loop] for (uint i = 0; i < count; i++) {
        sum += layers[layer].Load(0);
        layer = NonUniformResourceIndex(first + i);
    }
    return sum;
}

float broadcast(uint first : FIRST) : SV_Target {
    return layers[WaveReadLaneFirst(NonUniformResourceIndex(first))].Load(0);
}

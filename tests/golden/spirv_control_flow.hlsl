// SPIR-V's structured forms: a conditional exit is one branch, a loop's step is its continue target, a
// function that returns early is a switch, and an exit from inside a loop is told apart at the loop's merge.
// golden-show: code
// golden: spirv -T cs_6_0 -E skip
// golden: spirv -T cs_6_0 -E search
// golden: spirv -T ps_6_0 -E clipped
// golden: spirv -T ps_6_0 -E clipped -fspv-target-env=vulkan1.3
RWStructuredBuffer<uint> data;

[numthreads(1, 1, 1)]
void skip(uint count : SV_GroupIndex) {
    for (uint i = 0; i < count; i++) {
        if (data[i] < 5) {
            data[0] = i;
            if (data[i] == 0)
                continue;
        }
        data[i] = 1;
    }
}

uint find(uint count) {
    for (uint i = 0; i < count; i++) {
        if (data[i] == 7)
            return i;
    }
    data[1] = 0;
    return 99;
}

[numthreads(1, 1, 1)]
void search(uint count : SV_GroupIndex) {
    data[0] = find(count);
}

float clipped(float alpha : ALPHA) : SV_Target {
    clip(alpha);
    return alpha;
}

// Each instruction has its line and the calls that led to it. Nothing comes before a phi, or after a merge.
// golden-lines: %debug
// golden: spirv -T ps_6_0 -fspv-debug=vulkan
// golden: spirv -T ps_6_0 -fspv-debug=vulkan-with-source
float twice(float x) {
    return x * 2;
}

float grow(float x) {
    while (x < 10)
        x = twice(x);
    return x;
}

float main(float x : X) : SV_Target {
    return grow(x) + twice(x);
}

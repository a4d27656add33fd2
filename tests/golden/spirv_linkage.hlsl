// An exported function takes pointers to its arguments and returns its result. Only a module for linking has one.
// golden: spirv -T lib_6_3 -fspv-target-env=universal1.5
// golden-lines: error help
// golden: diagnostics -spirv -T lib_6_3 -fspv-target-env=vulkan1.2
export float accumulate(inout float total, float weight) {
    if (weight < 0)
        return 0;
    total += weight;
    return total;
}

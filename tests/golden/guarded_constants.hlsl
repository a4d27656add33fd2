// A constant buffer that only a branch reads may be unbound otherwise, so its load stays in the branch.
// golden-show: code
// golden: optimised-ir -T ps_6_0
// golden: optimised-ir -T ps_6_0 -spirv
// golden: optimised-ir -T ps_6_0 -all-resources-bound
cbuffer Draw { uint skinned; float bias; };
cbuffer Skin { float scale; };

float main(float x : X) : SV_Target {
    if (x > 1) x = bias;
    if (skinned) x = scale;
    return x;
}

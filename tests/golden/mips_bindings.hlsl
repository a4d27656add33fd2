// Before any pass: an explicit and an implicit binding both put their handle in the record and in its `mips`.
// golden: ir -T ps_6_0
// golden-lines: resource.
// golden: optimised-ir -T ps_6_0
// golden-lines: Binding
// golden: spirv -T ps_6_0
// golden-lines: '(i32 57'
// golden: dxil -T ps_6_0
Texture2D<float> placed : register(t3);
Texture2D<float> unplaced;

float main() : SV_Target {
    return placed.mips[1][uint2(2, 3)] + unplaced.mips[4][uint2(5, 6)];
}

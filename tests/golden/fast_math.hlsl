// Float arithmetic is `fast` unless it feeds something `precise`.
// golden-lines: fmul fadd fcmp
// golden: dxil -T ps_6_0
// golden-lines: OpFAdd OpFMul NoContraction
// golden: spirv -T ps_6_0
float2 main(float a : A, float b : B) : SV_Target {
    precise float exact = a + b;
    return float2(exact, a * b < 2);
}

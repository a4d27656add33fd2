// What feeds a `precise` output is `NoContraction`. As under DXC, the output is not `Invariant`.
// golden-lines: OpDecorate
// golden: spirv -T vs_6_0
precise float4 main(float4 position : POSITION) : SV_Position { return position * position + position; }

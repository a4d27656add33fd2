// A driver may narrow the operands of a relaxed instruction, so none has an operand that needs 32 bits.
// golden-show: code
// golden: optimised-ir -T ps_6_0 -spirv
ByteAddressBuffer Raw;

float main(nointerpolation uint bits : BITS, float x : X) : SV_Target {
    min16uint high = (min16uint)(bits >> 16);
    min16float2 pair = Raw.Load<min16float2>(bits + 4);
    return (high >> (min16uint)8) + (min16uint)x + pair.x * pair.y;
}

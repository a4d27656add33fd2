// -Zi names the source and its lines. Minimum precision is a decoration on 32-bit arithmetic.
// golden-lines: OpString OpSource OpLine RelaxedPrecision OpF
// golden: spirv -T ps_6_0 -Zi
float main(min16float coarse : COARSE, float fine : FINE) : SV_Target {
    min16float square = coarse * coarse;
    return square + fine;
}

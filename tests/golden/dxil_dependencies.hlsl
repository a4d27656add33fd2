// After the counts of inputs and outputs comes a mask of outputs for each input. `v.x` reaches x directly and y
// through a loop's count (3), `v.y` and `v.z` reach z through memory (4), and `v.w` reaches w through a branch (8).
// golden-lines: '!{['
// golden: dxil -T ps_6_0
float4 main(nointerpolation float4 v : V, nointerpolation float unused : W) : SV_Target {
    float sum = 0;
    [loop] for (float i = 0; i < v.x; i++) sum += i;
    float table[4] = { v.y, 1, 2, 3 };
    float chosen = 1;
    [branch] if (v.w > 0) chosen = 2;
    return float4(v.x, sum, table[(uint)v.z], chosen);
}

// `-precise-output` takes `fast` from the arithmetic behind one output only.
// golden: dxil -T vs_6_0 -precise-output shade
// golden-show: code
float main(float x : X, out float shade : SHADE) : FOG {
    shade = x * 3;
    return x + 1;
}

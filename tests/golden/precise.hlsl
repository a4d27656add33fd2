// All that feeds something `precise` loses its `fast`. Each case has its own factor; only 7 is free.
// golden-lines: fmul
// golden: dxil -T ps_6_0
struct Pair {
    precise float exact;
    float loose;
};

static precise float kept;

precise float result(float x) { return x * 3; }
void output(float x, precise out float y) { y = x * 4; }
float input(precise float x) { return x; }

float4 main(float x : A) : SV_Target {
    precise float local = x * 2.5;
    float written;
    output(x, written);
    kept = x * 5;
    Pair assigned, listed = { x * 9, 0 };
    assigned.exact = x * 6;
    assigned.loose = x * 7;
    return float4(local + result(x), written + kept, assigned.exact + assigned.loose, input(x * 8) + listed.exact);
}

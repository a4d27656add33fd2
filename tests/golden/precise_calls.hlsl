// `precise` reaches into a method of a precise field, and holds from a prototype. Only 7 is free.
// golden-lines: fmul
// golden: dxil -T ps_6_0
struct Number {
    float value;
    void set(float x, float factor) { value = x * factor; }
};

struct Pair {
    precise Number exact;
    Number loose;
};

precise float result(float x);
float result(float x) { return x * 3; }

float3 main(float x : A) : SV_Target {
    Pair pair;
    pair.exact.set(x, 6);
    pair.loose.set(x, 7);
    return float3(result(x), pair.exact.value, pair.loose.value);
}

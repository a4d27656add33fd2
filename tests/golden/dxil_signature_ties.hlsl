// Past 16 entries, the order of those that share a register and a name must still be the validator's.
// golden-lines: NONE
// golden: dxil -T vs_6_0
struct Vertex {
    float2 left[9] : TEXCOORD0;
    float middle[9] : TEXCOORD9;
    float right[3] : TEXCOORD18;
};

Vertex main() {
    return (Vertex)1;
}

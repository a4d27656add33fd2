// An inner loop is unrolled for its offsets' sake; the outer one, whose bound is unknown, stays.
// golden-lines: '(i32 66' phi
// golden: dxil -T ps_6_0
Texture2D<float> image;

float main(nointerpolation int layers : LAYERS) : SV_Target {
    float sum = 0;
    for (int layer = 0; layer < layers; layer++) {
        for (int x = 1; x <= 2; x++) sum += image.Load(int3(layer, 0, 0), int2(x, 0));
        if (layer == 0) sum *= 2;
    }
    return sum;
}

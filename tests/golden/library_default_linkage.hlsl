// `-default-linkage external` exports each plain function, and none that is `static`.
// golden-lines: define
// golden: dxil -T lib_6_3
// golden: dxil -T lib_6_3 -default-linkage external
static float hidden(float x) { return x * 2; }
float plain(float x) { return hidden(x) + 1; }
export float marked(float x) { return plain(x) * x; }

// Where a vector of more than four components may not stand.
// golden: diagnostics -T ps_6_8 -DCASE=0
// golden: diagnostics -T ps_6_9 -DCASE=1
// golden: diagnostics -T ps_6_9 -DCASE=2
typedef vector<float, 8> float8;
#if CASE == 1
vector<float, 1025> tooLong;
Texture2D<vector<min16float, 5> > texels;
float main() : SV_Target { float8 v = 1; return v.x; }
#else
float8 constants;
float main(float8 v : V) : SV_Target { return v[0] + constants[0]; }
#endif

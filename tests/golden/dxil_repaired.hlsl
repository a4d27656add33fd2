// What the validator would refuse, but has a clear meaning, is given that meaning.
// golden-show: code
// golden: dxil -T ps_6_2 -E undefined
// golden: dxil -T ps_6_2 -E pastTheEnd
// golden: dxil -T ps_6_2 -E constants
// golden: dxil -T ps_6_2 -E halves -enable-16bit-types
// golden: dxil -T ps_6_2 -E quadVote
RWStructuredBuffer<int2> pairs;
Texture2D<float> image;
SamplerState nearest;
cbuffer Constants { int rows[1]; };

void undefined(int value : VALUE) {
    int2 pair;
    pair.x = value / (value - value);
    pairs[0] = pair;
}

int pastTheEnd(int count : COUNT) : SV_Target {
    int local[1];
    [unroll] for (int i = 0; i < 2; i++) local[i] = rows[i];
    return local[count];
}

float2 constants() : SV_Target { return float2(ddx(1.#INF), image.SampleBias(nearest, 0.5, -40)); }

bool2 halves(half value : VALUE) : SV_Target { return bool2(isnan(value), isnormal(value)); }

bool quadVote(bool vote : VOTE) : SV_Target { return QuadAny(vote); }

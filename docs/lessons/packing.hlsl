cbuffer Frame {
    float time;
    float2 jitter;
    float2 scale;
    float weights[2];
    float fade;
};

float main() : SV_Target {
    float height = scale.y;
    return height * weights[1] + fade;
}

#include "palette.hlsli"

float3 fog(float3 colour, float depth) {
    return lerp(SKY, colour, exp(-depth));
}

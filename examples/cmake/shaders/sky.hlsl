#include "palette.hlsli"

float4 main() : SV_Target {
    return float4(SKY, 1);
}

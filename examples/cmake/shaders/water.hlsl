#include "fog.hlsli"

float4 main(float4 position : SV_Position) : SV_Target {
    return float4(fog(float3(0, 0.2, 0.3), position.z), 1);
}

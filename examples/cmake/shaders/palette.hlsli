static const float3 SKY = float3(0.4, 0.6, 0.9);

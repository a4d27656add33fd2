// Exported and imported functions take numbers by value and the rest by pointer, as DXC's do. Classic stages stand
// beside them, each with its own signatures, flags and root signature.
// golden: dxil -T lib_6_6
RWBuffer<float> results : register(u0);

struct Surface { float height; int2 cell; };

Surface survey(float2 at, bool is_exact, out uint steps);
float2x2 rotation(float angle);

export float3 scale(float3 v, uint axis) { return v * v[axis]; }

export bool2 classify(Surface surface, inout float grid[2][3]) {
    grid[1][surface.cell.x] = surface.height;
    return surface.cell > 0;
}

export Surface probe(float2x2 turn) {
    uint steps;
    Surface found = survey(turn[1], WaveIsFirstLane(), steps);
    results[steps] = rotation(found.height)[0][1];
    return found;
}

[shader("pixel")] [earlydepthstencil] [RootSignature("DescriptorTable(UAV(u0))")]
float paint(float x : X) : SV_Target { return ddx(x); }

[shader("compute")] [numthreads(8, 1, 1)] [WaveSize(32)]
void fill(uint id : SV_GroupIndex) { GroupMemoryBarrierWithGroupSync(); results[id] = 1; }

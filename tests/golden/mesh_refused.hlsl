// No target lets a mesh shader read its outputs, and DXIL takes a primitive's corners only together.
// golden-lines: error
// golden: diagnostics -T ms_6_5
// golden: diagnostics -T ms_6_5 -spirv -fspv-target-env=vulkan1.3
struct Vertex { float4 position : SV_Position; };

[outputtopology("line")]
[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex, out vertices Vertex corners[2], out indices uint2 lines[1]) {
    SetMeshOutputCounts(2, 1);
    corners[thread].position = 0;
    corners[thread].position.x += 1;
    lines[0][thread] = thread;
}

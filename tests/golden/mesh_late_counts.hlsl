// Stores that stand just before `SetMeshOutputCounts` come after it.
// golden-lines: dx.op.store dx.op.emit dx.op.setMesh
// golden: dxil -T ms_6_5
struct Vertex { float4 position : SV_Position; };

[outputtopology("line")]
[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex, out vertices Vertex corners[2], out indices uint2 lines[1]) {
    corners[thread].position = 1;
    lines[0] = uint2(0, 1);
    SetMeshOutputCounts(2, 1);
}

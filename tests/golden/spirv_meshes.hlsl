// Mesh and amplification shaders, for the extension that all vendors have and, before SPIR-V 1.4, for NVIDIA's.
// golden: spirv -T ms_6_5 -E mesh -fspv-target-env=vulkan1.3
// golden: spirv -T as_6_5 -E amplify -fspv-target-env=vulkan1.3
// golden: spirv -T as_6_5 -E amplifyLocal -fspv-target-env=vulkan1.3
// golden: spirv -T ms_6_5 -E mesh -DNO_CULLING
// golden: spirv -T as_6_5 -E amplify
struct Batch { uint count; float depth; };
struct Corner { float4 position : SV_Position; nointerpolation float shade : SHADE; };
struct Edge {
    uint layer : SV_RenderTargetArrayIndex;
    uint tag : TAG;
#ifndef NO_CULLING
    bool isHidden : SV_CullPrimitive;
#endif
};

[numthreads(4, 1, 1)]
[outputtopology("line")]
void mesh(uint thread : SV_GroupIndex, in payload Batch batch, out vertices Corner corners[5],
          out indices uint2 lines[4], out primitives Edge edges[4]) {
    SetMeshOutputCounts(5, batch.count);
    corners[thread].position.z = batch.depth;
    corners[thread].shade = 1;
    lines[thread] = uint2(thread, 4);
    edges[thread] = (Edge)thread;
}

groupshared Batch batch;

[numthreads(8, 1, 1)]
void amplify() {
    InterlockedAdd(batch.count, 1);
    DispatchMesh(2, 3, 1, batch);
}

[numthreads(8, 1, 1)]
void amplifyLocal(uint thread : SV_GroupIndex) {
    Batch own = { thread, 0.5 };
    DispatchMesh(1, 1, 1, own);
}

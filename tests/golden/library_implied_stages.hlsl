// For DXIL, an attribute that only one stage has makes an entry point. `numthreads` does not.
// golden-lines: define
// golden: dxil -T lib_6_3
struct Vertex { float4 position : SV_Position; };

[maxvertexcount(1)] void geometry(point Vertex input[1], inout PointStream<Vertex> stream) { stream.Append(input[0]); }
[earlydepthstencil] float4 pixel() : SV_Target { return 1; }
[numthreads(1, 1, 1)] void unmarked() {}

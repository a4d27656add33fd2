// Once an input is read at a vertex, every `nointerpolation` input is an array of three, as under DXC. It is `Flat` only
// if it is an integer or has the keyword itself. An input that is evaluated stays as it is.
// golden-lines: OpDecorate OpVariable
// golden: spirv -T ps_6_1
struct Corner { float3 normal : NORMAL; uint id : ID; };

float4 main(nointerpolation Corner corner, nointerpolation float plain : PLAIN, nointerpolation float snapped : SNAPPED,
            uint layer : LAYER) : SV_Target {
    return float4(GetAttributeAtVertex(corner.normal, 2), corner.id + plain + EvaluateAttributeCentroid(snapped) + layer);
}

// Each swizzle, partial store and scaling is one instruction, and leaves no extraction behind.
// A scalar condition chooses between vectors from SPIR-V 1.4 on.
// golden-lines: OpVector OpComposite OpMatrix 'OpSelect '
// golden: spirv -T vs_6_0
// golden: spirv -T vs_6_0 -fspv-target-env=vulkan1.2
struct Outputs {
    float3 swizzled : A;
    float4 mixed : B;
    float4 extended : C;
    float4 replaced : D;
    float3 scaled : E;
    float2 chosen : F;
    float cell : G;
};

Outputs main(float4 a : A, float3 b : B, float s : S, float2x2 m : M, float2 c : C) {
    Outputs o;
    o.swizzled = a.wzx;
    o.mixed = float4(a.xy, b.zy);
    o.extended = float4(b, s);
    o.replaced = a;
    o.replaced.z = s;
    o.scaled = s * b;
    float2 product = mul(m * s, c);
    o.chosen = s > 0 ? c : product;
    o.cell = m[1][0];
    return o;
}

//! `hlslc explain`, and the data behind it.

use hlslc::explain::{self, Explanation, Footprint, Stage};
use hlslc::{MemoryFiles, Options};

use crate::Project;

#[test]
fn every_listed_type_can_be_explained() {
    let project = Project::new("");
    let list = project.prints("explain");
    assert!(list.lines().count() > 40);
    for name in list.lines().map(|line| line.split(['<', ' ']).next().unwrap()) {
        assert!(project.prints(&format!("explain {name}")).starts_with(&format!("struct {name}")), "{name}");
    }
}

#[test]
fn a_line_of_an_include_is_followed_through_the_shader_that_uses_it() {
    let project = Project::new("#include \"inc/fetch.hlsli\"\n[[vk::binding(7, 1)]] Texture1D t;\nfloat4 main() : SV_Target { return FETCH(t); }")
        .with("inc/fetch.hlsli", "#define FETCH fetch\nfloat4 fetch(Texture1D from) {\n    return from.mips[2][5];\n}");
    let text = project.prints("explain fetch.hlsli:3 a.hlsl -T ps_6_0");
    for expected in [
        "`t` is the Texture1D declared at a.hlsl:2",
        "set 1, binding 7: `vk::binding`",
        "OpImageFetch",
        "textureLoad",
        "image.load.mip.1d",
    ] {
        assert!(text.contains(expected), "no {expected} in {text}");
    }
    let by_path = project.prints("explain ./inc/../inc/fetch.hlsli:3 a.hlsl -T ps_6_0");
    assert_eq!(by_path.strip_prefix("./inc/../inc/"), Some(&*text));
    assert!(
        project
            .prints("explain a.hlsl:3 -T ps_6_0")
            .contains("`fetch` does belongs to its own lines, from inc/fetch.hlsli:2")
    );
}

#[test]
fn a_resource_is_called_what_its_declaration_calls_it() {
    let project = Project::new(
        "cbuffer A { float a; }\ntbuffer B { float b; }\nstruct S { float x; };\nConstantBuffer<S> c;\nTexture2D t;\n\
         float4 main() : SV_Target { return a + b + c.x + t[uint2(0, 0)]; }",
    );
    let text = project.prints("explain a.hlsl:6 -T ps_6_0");
    for expected in [
        "`A` is the cbuffer declared at a.hlsl:1.",
        "`B` is the tbuffer declared at a.hlsl:2.",
        "`c` is the ConstantBuffer declared at a.hlsl:4.",
        "`t` is the Texture2D declared at a.hlsl:5. The compiler treats a texture as a struct",
    ] {
        assert!(text.contains(expected), "no {expected} in {text}");
    }
}

#[test]
fn what_cannot_be_explained_says_why() {
    let project =
        Project::new("float4 main() : SV_Position {\n    return 1;\n}\nfloat unused() { return 2; }");
    let rows = [
        ("explain Textur2D", "did you mean `Texture2D`?"),
        ("explain float4", "not a resource type"),
        ("explain a.hlsl", "FILE:LINE"),
        ("explain a.hlsl:2", "no target profile"),
        ("explain a.hlsl:9 -T vs_6_0", "has no line 9"),
        ("explain b.hlsl:1 -T vs_6_0", "cannot read"),
    ];
    for (arguments, expected) in rows {
        let complaint = project.expect(1, arguments).stderr;
        assert!(complaint.contains(expected), "{arguments}: {complaint}");
    }
    assert!(project.prints("explain a.hlsl:4 -T vs_6_0").contains("makes no code"));
    assert!(project.prints("explain a.hlsl:2 -T vs_6_0").contains("does not compile for this target"));
}

#[test]
fn a_target_that_refuses_a_shader_does_not_hide_the_others() {
    let project = Project::new(
        "[[vk::input_attachment_index(0)]] SubpassInput a;\nfloat4 main() : SV_Target { return a.SubpassLoad(); }",
    );
    for flags in ["", "-spirv", "-amdgpu"] {
        let text = project.prints(&format!("explain a.hlsl:2 -T ps_6_0 {flags}"));
        let (spirv, others) = text.split_once("\nDXIL\n").unwrap();
        assert!(spirv.contains("OpImageRead") && !spirv.contains("does not compile"), "{text}");
        assert_eq!(others.matches("It does not compile for this target: a.hlsl:").count(), 2, "{text}");
    }
}

#[test]
fn a_line_is_found_as_diagnostics_name_it_or_as_an_editor_counts() {
    let project = Project::new(
        "float4 main(float x : X) : SV_Target {\n#line 40 \"gen\\\\graph.node\"\n\n    return sin(x);\n}",
    );
    for place in ["graph.node:41 a.hlsl", "a.hlsl:4"] {
        let text = project.prints(&format!("explain {place} -T ps_6_0"));
        assert!(text.contains(": return sin(x);\n") && text.contains(" Sin "), "{text}");
    }
}

#[test]
fn the_reflection_listing_is_the_reflection() {
    let explanation =
        explained("cbuffer C { float a[2]; }; float main(float x : X) : SV_Target { return a[1] * x; }");
    let listing = |stage| explanation.listings.iter().find(|listing| listing.stage == stage).unwrap();
    let text =
        String::from_iter(listing(Stage::Reflection).lines.iter().map(|line| format!("{}\n", line.text)));
    assert_eq!(text, listing(Stage::Dxil).shader.as_ref().unwrap().reflection());
}

fn explained(source: &str) -> Explanation {
    let options = Options::from_args(["-T", "ps_6_7"]).unwrap();
    let explanation = explain::shader("a.hlsl", source, &options, &MemoryFiles::default());
    assert!(!explanation.listings.is_empty(), "{:?}", explanation.diagnostics);
    explanation
}

#[test]
fn each_operand_of_an_access_is_tied_to_its_axis() {
    let rows = [
        ("Texture2D", "r = t.mips[2][p.zy]", "X p.z, Y p.y, Level 2 = 2"),
        ("Texture2D", "r = t[p.xy + 1]", "X (p.xy + 1).x, Y (p.xy + 1).y, Level implied = 0"),
        ("Texture2D", "r = t.Load(p)", "X p.x, Y p.y, Level p.z"),
        (
            "Texture2D",
            "r = t.Load(int3(3, 4, 1 + 1), int2(0, -1))",
            "X 3 = 3, Y 4, offset by -1 = 3, Level 1 + 1 = 2",
        ),
        ("Texture2D", "r = t.Sample(s, 0.5)", "X 0.5 = 0.5, Y 0.5 = 0.5, Level from the neighbouring pixels"),
        ("Texture1DArray", "r = t[int2(p.x, 5)]", "X p.x, Slice 5 = 5, Level implied = 0"),
        ("Texture3D", "r = t.Load(int4(p, 1))", "X p.x, Y p.y, Z p.z, Level 1 = 1"),
        ("Texture2DMS<float4>", "r = t.sample[3][p.xy]", "X p.x, Y p.y, Sample 3 = 3"),
        ("RWTexture1D<float4>", "t[7] = 1", "X 7 = 7"),
        ("RWTexture1D<int>", "InterlockedAdd(t[p.y], 1)", "X p.y"),
        ("Texture1D", "[unroll] for (int i = 0; i < 2; i++) r += t.mips[1][i]", "X i, Level 1 = 1"),
        (
            "TextureCube",
            "float3 d = float3(1, -2, 1); r = t.Gather(s, d)",
            "Face d = 3, X d = 0.75, Y d = 0.25, Level implied = 0",
        ),
    ];
    for (ty, statement, expected) in rows {
        let main = format!("float4 main(int3 p : P) : SV_Target {{ float4 r = 0; {statement}; return r; }}");
        let accesses = explained(&format!("{ty} t; SamplerState s; {main}")).accesses;
        let operands = accesses.iter().flat_map(|access| &access.operands).map(|it| {
            format!(
                "{:?} {}{}",
                it.axis,
                it.text,
                it.value.map_or(String::new(), |value| format!(" = {value}"))
            )
        });
        assert_eq!(operands.collect::<Vec<_>>().join(", "), expected, "{statement}");
    }
}

#[test]
fn a_declaration_has_lines_in_every_listing_whatever_line_directives_say() {
    let source = "#line 70 \"other\"\nTexture1D table;\nfloat4 main() : SV_Target { return table[0]; }";
    let expected = [
        (Stage::Program, "struct Texture1D<float4>::mips_type {"),
        (Stage::Lowered, "resource @table"),
        (Stage::Optimised, "resource @table"),
        (Stage::Spirv, "OpDecorate %table Binding 0"),
        (Stage::Dxil, "; table "),
        (Stage::Amdgpu, "Texture1D table"),
        (Stage::Reflection, "\"name\": \"table\""),
    ];
    for (index, (stage, text)) in expected.into_iter().enumerate() {
        let listing = &explained(source).listings[index];
        let line = listing.lines.iter().find(|line| line.text.contains(text)).unwrap();
        let bytes = line.location.clone().and_then(|location| location.bytes).unwrap();
        assert_eq!((listing.stage, &source[bytes]), (stage, "table"));
    }
}

#[test]
fn a_buffer_s_fields_are_placed_for_each_target() {
    let source = "cbuffer C { float a[2]; float b; float2x2 m; float4 far[99]; }; float main() : SV_Target { return b; }";
    let explain::Binding { placements, uses, .. } = &explained(source).bindings[0];
    assert_eq!(&source[uses[0].bytes.clone().unwrap()], "a");
    let fields = |target: usize| {
        let fields =
            placements[target].fields.iter().map(|field| format!("{} {:?}", field.name, field.bytes));
        fields.take(5).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(fields(0), "a[0] 0..4, a[1] 16..20, b 32..36, m 48..56, m 64..72");
    assert_eq!(fields(1), "a[0] 0..4, a[1] 16..20, b 20..24, m 32..40, m 48..56");
    let (last, omitted) = (placements[1].fields.last().unwrap(), &placements[1].omitted[0]);
    assert_eq!((&*last.name, last.bytes.clone()), ("far[98]", 1632..1648));
    assert_eq!((&*omitted.name, omitted.bytes.clone()), ("far[2] to far[97]", 96..1632));
}

#[test]
fn a_field_says_which_part_of_its_member_it_is() {
    let source = "struct S { uint a : 4; uint b : 3; }; cbuffer C { float2x3 c; row_major float2x3 r; S s; };
        float main() : SV_Target { return s.b; }";
    let fields = &explained(source).bindings[0].placements[1].fields;
    let fields = Vec::from_iter(fields.iter().map(|it| format!("{} {} {:?}", it.name, it.detail, it.bytes)));
    let expected = [
        "c column 0 0..8",
        "c column 1 16..24",
        "c column 2 32..40",
        "r row 0 48..60",
        "r row 1 64..76",
        "s.a a: bits 0 to 3, b: bits 4 to 6 80..84",
    ];
    assert_eq!(fields, expected);
}

#[test]
fn nested_arrays_are_described_to_their_end_in_few_fields() {
    let source = "struct S { float a[8][8][8][8][8][8]; float last; }; StructuredBuffer<S> b;
        float main() : SV_Target { return b[0].last; }";
    let explain::Placement { fields, omitted, .. } = &explained(source).bindings[0].placements[1];
    assert_eq!((&*fields.last().unwrap().name, fields.last().unwrap().bytes.start), ("[0].last", 4 << 18));
    assert_eq!(omitted.last().unwrap().name, "[1]");
    assert!(fields.len() < 5000);
}

#[test]
fn a_mention_names_its_member_whether_or_not_the_resource_is_used() {
    let rows = [
        ("cbuffer C { T t[3]; };", "t[2].b[i]", "t[2].b[]", "t[].b"),
        ("T loose;", "loose.b[1]", "loose.b[1]", "loose.b"),
        ("ConstantBuffer<T> c[2];", "c[1].b[i]", "b[]", "b"),
        ("StructuredBuffer<T> s;", "s[7].b[0]", "[].b[0]", "[].b"),
    ];
    for (declaration, expression, in_expression, in_struct) in rows {
        let source = format!(
            "struct T {{ float a, b[2]; }}; {declaration} float main(int i : I) : SV_Target {{ {expression}; return 0; }}"
        );
        let Explanation { bindings, unused_bindings, .. } = explained(&source);
        assert_eq!((bindings.len(), unused_bindings.len()), (0, 1));
        let member = |text: &str| {
            let is_there = |it: &&explain::Mention| source[it.location.bytes.clone().unwrap()] == *text;
            unused_bindings[0].mentions.iter().find(is_there).unwrap().member.clone()
        };
        assert_eq!([member(expression), member("b")], [in_expression, in_struct]);
    }
}

#[test]
fn an_access_without_instructions_is_described_from_its_source() {
    let source = "Texture2D t; RWTexture1D<int> w; SamplerState s;
        float4 never() { return t.Gather(s, float2(0.5, 0.25)); }
        float4 main(int p : P) : SV_Target {
            ++w[p];
            InterlockedAdd(w[1], 1);
            float4 unused = t[uint2(p, 4)];
            return t.mips[1][uint2(3, 2)] + t.Load(int3(3, 2, 1));
        }";
    let removed = explained(source).removed_accesses.into_iter().map(|access| {
        let values = Vec::from_iter(access.operands.iter().map(|operand| operand.value));
        (&source[access.location.bytes.unwrap()], access.footprint, values)
    });
    let expected = [
        ("t.Gather(s, float2(0.5, 0.25))", Footprint::Square, vec![Some(0.5), Some(0.25), Some(0.0)]),
        ("t[uint2(p, 4)]", Footprint::Point, vec![None, Some(4.0), Some(0.0)]),
        ("t.Load(int3(3, 2, 1))", Footprint::Point, vec![Some(3.0), Some(2.0), Some(1.0)]),
    ];
    assert_eq!(Vec::from_iter(removed), expected);
}

#[test]
fn a_finding_names_the_targets_that_have_it() {
    let source =
        "#ifdef __spirv__\n#error not here\n#endif\nfloat2 main(float3 p : P) : SV_Target { return p; }";
    let findings = explained(source).findings;
    let targets = Vec::from_iter(findings.iter().map(|it| (it.diagnostic.is_error(), it.targets.join(", "))));
    assert_eq!(targets, [(true, "SPIR-V".into()), (false, "DXIL, AMDGPU (gfx1201)".into())]);
}

//! Typed reflection: of a compilation, of our containers and of DXC's.

use hlslc::reflection::{self, Container, MatrixOrder, Reflection, ResourceInfo, Scalar, Stage, TypeInfo};
use hlslc::{MemoryFiles, Options, Shader};

const BUFFERS: &str = include_str!("buffers.hlsl");
/// Made by DXC 1.9 with `-T cs_6_0`.
const BUFFERS_BY_DXC: &[u8] = include_bytes!("buffers.dxc");

const LIBRARY: &str = r#"
    struct Payload { float4 colour; };
    cbuffer Sky : register(b0) { float4 colour; }
    RWBuffer<uint> counts : register(u2);
    [shader("miss")] void miss(inout Payload payload) { payload.colour = colour; }
    [shader("compute")] [numthreads(4, 2, 1)] void count() { counts[0] = WaveActiveSum(counts[1]); }
    export float twice(float x) { return 2 * x; }"#;

fn compile(source: &str, flags: &str) -> Shader {
    let options = Options::from_args(flags.split(' ')).unwrap();
    let output = hlslc::compile("a.hlsl", source, &options, &MemoryFiles::default());
    output.shader.unwrap_or_else(|| panic!("{:#?}", output.diagnostics))
}

fn read(source: &str, flags: &str) -> Reflection {
    reflection::read(&compile(source, flags).bytes()).unwrap()
}

/// A type as HLSL would spell it, with each member's offset and each array's stride.
fn spell(ty: &TypeInfo) -> String {
    match ty {
        TypeInfo::Array { element, length, stride } => {
            format!(
                "{}[{}/{stride}]",
                spell(element),
                length.map_or(String::new(), |length| length.to_string())
            )
        }
        TypeInfo::Struct(record) => {
            let members = record.members.iter().map(|member| {
                let unused = if member.is_used == Some(false) { " unused" } else { "" };
                let bits =
                    member.bit_fields.iter().map(|it| format!("{}:{}+{}", it.name, it.offset, it.width));
                let name = [member.name.clone()].into_iter().chain(bits).collect::<Vec<_>>().join(" ");
                format!("{} {} @{}{unused}", spell(&member.ty), name.trim(), member.offset)
            });
            format!("{} {{ {} }}", record.name, members.collect::<Vec<_>>().join("; "))
        }
        TypeInfo::Matrix { order: MatrixOrder::RowMajor, .. } => {
            format!("row_major {}", ty.numeric().unwrap())
        }
        _ => ty.numeric().unwrap().to_string(),
    }
}

fn summarise(resource: &ResourceInfo) -> String {
    let (set, binding) = (resource.slot.set.unwrap(), resource.slot.binding.unwrap());
    let contents = resource.contents.as_ref().map(spell).or(resource.texel.map(|texel| texel.to_string()));
    let (kind, name, count) = (resource.kind.name, &resource.name, resource.count());
    format!("{kind} {name} {binding},{set} {count:?} {}", contents.unwrap_or_default()).trim_end().into()
}

#[test]
fn our_container_and_dxcs_describe_the_same_buffers() {
    let by_rows = "Light { Base { float2 uv @0 } Base @0; float3 direction @16; double range @32; uint2[2/16] flags @48 }";
    let natural = "Light { Base { float2 uv @0 } Base @0; float3 direction @8; double range @24; uint2[2/8] flags @32 }";
    let expected = [
        format!(
            "ConstantBuffer Frame 1,2 Some(1) Frame {{ float unread @0 unused; row_major float3x4 view @16; \
             float1x3 thin @64; float4[2/16] before @112 unused; float4[4/16] shifted @144; {by_rows} sun @208; \
             float1 one @280 unused }}"
        ),
        format!("ConstantBuffer lamps 3,0 Some(2) {by_rows}"),
        "SamplerComparisonState closer 1,0 Some(1)".into(),
        format!("StructuredBuffer lights 0,0 Some(1) {natural}[/48]"),
        "Texture2DArray layers 1,0 None float2".into(),
        "Texture2D shadow 0,1 Some(1) float".into(),
        "AppendStructuredBuffer found 0,0 Some(1) float2x3[/24]".into(),
    ];
    let ours = compile(BUFFERS, "-Tcs_6_0");
    // DXC takes `shifted[i - 1]` for a read of the variable before it.
    let mend = |text: String| text.replace("@112;", "@112 unused;").replace("@144 unused", "@144");
    let (whole, part) = (ours.bytes(), ours.reflection_part().unwrap());
    for bytes in [&whole, &part, BUFFERS_BY_DXC] {
        let found = reflection::read(bytes).unwrap();
        let summaries = found.resources.iter().map(summarise);
        let summaries = summaries.map(|text| if bytes == BUFFERS_BY_DXC { mend(text) } else { text });
        assert_eq!(Vec::from_iter(summaries), expected);
        assert_eq!(found.entry_points[0].thread_group_size, Some([8, 4, 2]));
        assert_eq!(found.resources[4].norm, Some(reflection::Norm::Unsigned));
        assert_eq!(
            Vec::from_iter(found.resources[..2].iter().map(|it| (it.is_block, it.size))),
            [(true, 284), (false, 72)]
        );
    }
}

#[test]
fn a_compilation_also_lists_what_it_does_not_use() {
    for flags in ["-Tcs_6_0", "-Tcs_6_0 -spirv"] {
        let found = compile(BUFFERS, flags).reflect();
        let unused = Vec::from_iter(found.resources.iter().filter(|it| !it.is_used).map(summarise));
        assert_eq!(unused, ["Texture3D unused 9,3 Some(1) float4"], "{flags}");
    }
}

#[test]
fn a_stripped_container_keeps_its_bindings_but_no_names() {
    let stripped = compile(BUFFERS, "-Tcs_6_0 -Qstrip_reflect");
    let (bytes, whole) = (stripped.bytes(), compile(BUFFERS, "-Tcs_6_0"));
    assert!(Container::parse(&bytes).unwrap().part(b"STAT").is_none());
    assert_eq!((stripped.hash(), stripped.reflection_part()), (whole.hash(), whole.reflection_part()));
    let found = reflection::read(&bytes).unwrap();
    assert_eq!(
        (summarise(&found.resources[0]).as_str(), found.resources[0].size),
        ("ConstantBuffer  1,2 Some(1)", 284)
    );
}

#[test]
fn structs_of_one_name_stay_apart_and_small_types_keep_their_sizes() {
    let source = "
        cbuffer C { struct { int a; } first; struct { int b; } second; }
        struct Small { half h; min16int i; half2x2 m; };
        RWStructuredBuffer<Small> s;
        [numthreads(1, 1, 1)] void main() { s[0].h = first.a + second.b; }";
    for (flags, small) in [
        ("-Tcs_6_2", "Small { float h @0; min16int i @4; float2x2 m @8 }[/24]"),
        ("-Tcs_6_2 -enable-16bit-types", "Small { float16_t h @0; int16_t i @2; float16_t2x2 m @4 }[/12]"),
    ] {
        let [block, buffer] =
            [0, 1].map(|index| spell(read(source, flags).resources[index].contents.as_ref().unwrap()));
        assert!(
            block.contains("{ int a @0 } first @0;") && block.contains("{ int b @0 } second @16"),
            "{block}"
        );
        assert_eq!(buffer, small);
    }
}

#[test]
fn signatures_have_their_registers_and_masks() {
    let source = "float4 main(float2 a : A, float2 b : B3, sample float4 c[2] : C) : SV_Target1 { return b.y + c[1].x; }";
    let entry = &read(source, "-Tps_6_0").entry_points[0];
    let rows = entry.inputs.iter().chain(&entry.outputs).map(|it| {
        let place = it.direct3d.unwrap();
        (
            it.semantic.as_str(),
            &it.indices[..],
            place.register.unwrap(),
            [place.mask, place.used_mask],
            place.is_per_sample,
        )
    });
    let expected: [(_, &[u32], _, _, _); 4] = [
        ("A", &[0], 0, [0b0011, 0], false),
        ("B", &[3], 0, [0b1100, 0b1000], false),
        ("C", &[0, 1], 1, [0b1111, 0b0001], true),
        ("SV_Target", &[1], 1, [0b1111, 0b1111], false),
    ];
    assert_eq!(Vec::from_iter(rows), expected);
    assert_eq!((entry.stage, entry.inputs[2].ty.scalar), (Some(Stage::Pixel), Scalar::Float));
}

#[test]
fn a_mesh_shader_has_a_group_and_outputs_for_primitives() {
    let source = r#"
        struct Vertex { float4 position : SV_Position; };
        struct Face { uint material : MATERIAL; };
        [numthreads(3, 2, 1)] [outputtopology("triangle")]
        void main(out vertices Vertex v[3], out indices uint3 i[1], out primitives Face p[1]) {
            SetMeshOutputCounts(3, 1);
            v[0].position = 0; i[0] = 0; p[0].material = 1;
        }"#;
    for found in [read(source, "-Tms_6_5"), compile(source, "-Tms_6_5").reflect()] {
        let entry = &found.entry_points[0];
        assert_eq!((entry.stage, entry.thread_group_size), (Some(Stage::Mesh), Some([3, 2, 1])));
        assert_eq!(
            [&entry.outputs[0].semantic, &entry.patch_constants[0].semantic],
            ["SV_Position", "MATERIAL"]
        );
    }
}

#[test]
fn a_library_lists_its_functions_and_what_each_uses() {
    const WAVE_OPS: u64 = 0x4000;
    let shader = compile(LIBRARY, "-Tlib_6_3");
    for bytes in [shader.bytes(), shader.reflection_part().unwrap()] {
        let found = reflection::read(&bytes).unwrap();
        let functions = found.entry_points.iter().map(|it| {
            let facts = it.direct3d.as_ref().unwrap();
            let resources =
                Vec::from_iter(facts.resources.iter().map(|&index| found.resources[index].name.as_str()));
            assert!(facts.symbol.contains(&it.name));
            (it.name.as_str(), it.stage, resources, facts.requires)
        });
        let expected = [
            ("count", Some(Stage::Compute), vec!["counts"], WAVE_OPS),
            ("miss", Some(Stage::Miss), vec!["Sky"], 0),
            ("twice", None, vec![], 0),
        ];
        let mut functions = Vec::from_iter(functions);
        functions.sort_by_key(|function| function.0);
        assert_eq!(functions, expected);
    }
    let json = shader.reflection().replace([' ', '\n'], "");
    assert!(json.starts_with(r#"{"entry":null,"entry_points":[{"entry":"miss","#), "{json}");
    assert!(json.contains(r#""stage":"compute","thread_group_size":[4,2,1]},{"entry":"twice","#), "{json}");
}

#[test]
fn bit_fields_are_listed_under_the_word_that_holds_them() {
    let source = "
        struct Flags { uint low : 3; uint high : 5; float between; int last : 7; };
        RWStructuredBuffer<Flags> flags;
        [numthreads(1, 1, 1)] void main() { flags[0].high = 1; }";
    assert_eq!(
        spell(read(source, "-Tcs_6_0").resources[0].contents.as_ref().unwrap()),
        "Flags { uint low:0+3 high:3+5 @0; float between @4; int last:0+7 @8 }[/12]"
    );
}

#[test]
fn a_struct_has_its_namespace_but_in_json() {
    let source = "
        namespace Fog { struct Range { float far; }; template <typename T> struct Box { T it; }; }
        StructuredBuffer<Fog::Box<Fog::Range> > boxes;
        float main() : SV_Target { return boxes[0].it.far; }";
    assert_eq!(
        spell(read(source, "-Tps_6_0").resources[0].contents.as_ref().unwrap()),
        "Fog::Box<Fog::Range> { Fog::Range { float far @0 } it @0 }[/4]"
    );
    let json = compile(source, "-Tps_6_0").reflection();
    assert!(json.contains(r#""Box<Fog::Range>""#) && json.contains(r#""Range""#), "{json}");
}

#[test]
fn a_row_that_is_read_whole_is_used() {
    let source = "cbuffer C { float4 plane, other; } float main(float4 at : AT) : SV_Target { return dot(at, plane); }";
    assert_eq!(
        spell(read(source, "-Tps_6_0").resources[0].contents.as_ref().unwrap()),
        "C { float4 plane @0; float4 other @16 unused }"
    );
}

#[test]
fn a_container_that_is_cut_short_is_an_error() {
    let whole = compile(BUFFERS, "-Tcs_6_0").bytes();
    for length in 0..whole.len() {
        assert!(reflection::read(&whole[..length]).is_err(), "{length}");
    }
}

#[test]
fn damage_gives_an_error_or_an_answer_but_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let part = |source, flags| compile(source, flags).reflection_part().unwrap();
    for whole in [BUFFERS_BY_DXC.to_vec(), part(BUFFERS, "-Tcs_6_0"), part(LIBRARY, "-Tlib_6_3")] {
        let damage = |_| {
            let mut bytes = whole.clone();
            bytes[random.usize(..whole.len())] ^= 1 << random.u8(..8);
            reflection::read(&bytes).map(|found| reflection::to_json(&found))
        };
        let errors = (0..1000).map(damage).filter(Result::is_err).count();
        assert!((50..1000).contains(&errors), "{errors}");
    }
}

#[test]
fn a_library_disassembles_to_its_listing() {
    let source = format!(
        r#"{LIBRARY}
        export float3 scaled(float3 v, out int steps) {{ steps = 1; return v * v.y; }}
        [shader("anyhit")] void ignore(inout Payload p, BuiltInTriangleIntersectionAttributes a) {{ IgnoreHit(); }}"#
    );
    // Bitcode has no names for parameters, so local values are numbered differently.
    let code = |listing: &str| {
        let pieces = listing[listing.find("target datalayout").unwrap()..].split('%');
        String::from_iter(pieces.map(|piece| piece.trim_start_matches(char::is_alphanumeric)))
    };
    for flags in ["-Tlib_6_3", "-Tlib_6_6"] {
        let shader = compile(&source, flags);
        assert_eq!(code(&hlslc::disassemble(&shader.bytes()).unwrap()), code(&shader.listing()), "{flags}");
    }
}

#[test]
fn a_root_signature_compiles_alone() {
    let source = "#define ROOT \"SRV(t1)\"\n#define BAD \"SRV(b1)\"\n[RootSignature(ROOT)] void main() {}";
    for version in ["rootsig_1_0", "rootsig_1_1"] {
        let alone = compile(source, &format!("-T {version} -E ROOT"));
        let shader = compile(source, &format!("-T ps_6_0 -force-rootsig-ver {version}"));
        assert_eq!(Some(alone.bytes()), shader.root_signature());
        assert!(alone.listing().contains("SRV(t1"), "{}", alone.listing());
    }
    for name in ["BAD", "MISSING"] {
        let options = Options::from_args(["-T", "rootsig_1_1", "-E", name]).unwrap();
        assert!(hlslc::compile("a.hlsl", source, &options, &MemoryFiles::default()).has_errors());
    }
}

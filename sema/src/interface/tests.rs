//! Declarations in; offsets, bindings, signatures or complaints out. The expected values are DXC's.

use config::{Descriptor, Options, Profile, RegisterMapping, Shift, Target, VulkanLayout};
use stdlib::{Class, ShaderModel, Stage};

use super::{Interface, Layout, LayoutId, Layouts, Resource, Use, bind, describe};
use crate::check::tests::analyse_with;

const EMPTY_MAIN: &str = "void main() {}";

fn direct3d(stage: Stage) -> Options {
    Options::new(Target::Dxil, Profile::Stage(stage), ShaderModel(8))
}

fn vulkan(stage: Stage) -> Options {
    Options::new(Target::Spirv, Profile::Stage(stage), ShaderModel(8))
}

/// The bound interface, or the first error. Resources are used last to first, unless named `unused`.
fn interface(source: &str, options: &Options) -> Result<Interface, String> {
    let (program, mut diagnostics) = analyse_with(source, options);
    assert!(!diagnostics.iter().any(|it| it.is_error()), "{source}: {diagnostics:?}");
    let Some(entry) = describe(&program, options, None, &mut diagnostics) else {
        return Err(diagnostics.into_iter().find(|it| it.is_error()).unwrap().message);
    };
    let mut interface = entry.interface;
    for (resource, Resource { name, .. }) in interface.resources.iter().rev() {
        let used = Use { resource, is_of_counter: name.starts_with("counted") };
        interface.uses.extend((!name.starts_with("unused")).then_some(used));
    }
    bind(&mut interface, options).map_err(|errors| errors[0].message.clone())?;
    Ok(interface)
}

/// Each row is a source, which `rest` completes, and what `show` makes of it or a part of the error.
#[track_caller]
fn check(options: &Options, rest: &str, show: fn(&Interface) -> Vec<String>, rows: &[(&str, &str)]) {
    for &(source, expected) in rows {
        match (interface(&format!("{source} {rest}"), options), expected.strip_prefix("error: ")) {
            (Err(message), Some(part)) => assert!(message.contains(part), "{source}: {message}"),
            (result, _) => assert_eq!(result.map(|it| show(&it).join(" ")), Ok(expected.into()), "{source}"),
        }
    }
}

/// A member is its offset, then its strides from the outermost in, then its own members.
fn offsets(interface: &Interface) -> Vec<String> {
    fn show(layouts: &Layouts, id: LayoutId) -> String {
        match &layouts[id] {
            Layout::Struct { members, .. } => {
                let members = members.iter().map(|it| format!("{}{}", it.offset, show(layouts, it.layout)));
                format!("({})", members.collect::<Vec<_>>().join(" "))
            }
            Layout::Vector { stride: ..=8, .. } | Layout::Scalar(_) => String::new(),
            layout => {
                layout.repeated().map(|(part, stride)| format!("/{stride}{}", show(layouts, part))).unwrap()
            }
        }
    }
    let contents = interface.resources.values().filter_map(|resource| resource.handle.contents);
    contents.map(|id| show(&interface.layouts, id)).collect()
}

fn places(interface: &Interface) -> Vec<String> {
    let show = |place: Descriptor| format!("{}.{}", place.set, place.binding);
    let placed = interface.resources.values().filter_map(|resource| {
        let counter = resource.counter_place.map(|place| format!("+{}", show(place))).unwrap_or_default();
        Some(format!("{}={}{counter}", resource.name, show(resource.place?)))
    });
    placed.collect()
}

fn entry(interface: &Interface) -> &super::EntryPoint {
    interface.only_entry().unwrap().1
}

fn semantics(interface: &Interface) -> Vec<String> {
    entry(interface)
        .varyings
        .values()
        .map(|it| format!("{}{:?}", it.semantic, it.indices).replace(' ', ""))
        .collect()
}

fn locations(interface: &Interface) -> Vec<String> {
    entry(interface)
        .varyings
        .values()
        .filter_map(|it| Some(format!("{}={}", it.semantic, it.location?)))
        .collect()
}

#[test]
fn direct3d_fills_rows() {
    let rows = [
        ("cbuffer C { float a; float2 b; float2 c; float3 d; float e; }", "(0 4 16 32 44)"),
        ("cbuffer C { float a; float b[2]; float c; }", "(0 16/16 36)"),
        ("struct S { float2 x; }; cbuffer C { float a; S s; float b; }", "(0 16(0) 24)"),
        ("cbuffer C { float2x3 m; float a; row_major float2x3 n; float b; }", "(0/4/16 40 48/16 76)"),
        ("cbuffer C { float a; float3x1 column; float1x3 row; float b; }", "(0 4 16/16 52)"),
        ("cbuffer C { float a; double b; double3 c; float d; double4x2 m; }", "(0 8 16 40 48/8/32)"),
        ("cbuffer C { float a; min16float b; min16int c; float d; }", "(0 16 20 32)"),
        ("struct B { float x; }; struct D : B { float y; }; ConstantBuffer<D> d;", "(0(0) 4)"),
        ("struct E {}; cbuffer C { float a; E e; Texture2D t; float b; }", "(0 4() 4)"),
        ("cbuffer C { float a : packoffset(c1.y); float2 b : packoffset(c0); float c; }", "(20 0 24)"),
        ("float a; float4 b : register(c2); float c;", "(48 32 52)"),
        ("bool a : register(b0); int b : register(i0); float4 c : register(c0);", "(16 20 0)"),
        ("float a : register(t0);", "error: needs a `c` register"),
        ("struct S { float a; row_major float1x3 m; float b; }; ConstantBuffer<S> s;", "(0 16 28)"),
        ("cbuffer C { float a; row_major float1x3 m; float b; }", "(0 4 16)"),
        ("cbuffer C { float3 a : packoffset(c0.z); }", "error: would straddle"),
        ("cbuffer C { float4 a : packoffset(c0); float b : packoffset(c0.w); }", "error: `b` overlaps `a`"),
        ("float a : packoffset(c0);", "error: only allowed in a cbuffer"),
        ("cbuffer C { float4 a[4097]; }", "error: takes 65552 bytes"),
    ];
    check(&direct3d(Stage::Vertex), EMPTY_MAIN, offsets, &rows);
    let rows =
        [("cbuffer C { half a; float b; half3 c; half d; half2x2 m; half e; }", "(0 4 8 14 16/2/16 40)")];
    check(&Options { native_16_bit: true, ..direct3d(Stage::Vertex) }, EMPTY_MAIN, offsets, &rows);
}

#[test]
fn each_rule_lays_one_struct_out_its_own_way() {
    let declaration = "struct S { float a; float3 b; float c[2]; float d; float2x3 m; double e; };";
    let mut options = vulkan(Stage::Vertex);
    for (layout, constant, structured) in [
        (VulkanLayout::Relaxed, "(0 4 16/16 48 64/4/16 112)", "/64(0 4 16/4 24 32/4 56)"),
        (VulkanLayout::Gl, "(0 16 32/16 64 80/4/16 128)", "/80(0 16 28/4 36 40/4 64)"),
        (VulkanLayout::Dx, "(0 4 16/16 36 48/4/16 88)", "/64(0 4 16/4 24 28/4 56)"),
        (VulkanLayout::Scalar, "(0 4 16/4 24 28/4 56)", "/64(0 4 16/4 24 28/4 56)"),
    ] {
        options.vulkan.layout = layout;
        let uniform = format!("{declaration} ConstantBuffer<S> s;");
        let storage = format!("{declaration} StructuredBuffer<S> s;");
        check(&options, EMPTY_MAIN, offsets, &[(&uniform, constant), (&storage, structured)]);
    }
}

#[test]
fn vulkan_offsets_and_push_constants() {
    let rows = [
        ("struct S { float a; [[vk::offset(32)]] float b; float c; }; ConstantBuffer<S> s;", "(0 32 36)"),
        ("struct S { float a[2]; float b; }; [[vk::push_constant]] ConstantBuffer<S> s;", "(0/4 8)"),
        ("cbuffer C { float a : packoffset(c1); float b; }", "(16 20)"),
        (
            "struct S { float4 a; [[vk::offset(8)]] float b; }; ConstantBuffer<S> s;",
            "error: `b` overlaps `a`",
        ),
        ("struct S { [[vk::offset(6)]] float a; }; StructuredBuffer<S> s;", "error: misaligned"),
        ("[[vk::push_constant]] float4 v;", "error: must be a struct"),
        ("struct S { int a; }; [[vk::push_constant]] S a; [[vk::push_constant]] S b;", "error: only one"),
    ];
    check(&vulkan(Stage::Vertex), EMPTY_MAIN, offsets, &rows);
}

#[test]
fn direct3d_counts_used_resources_by_class() {
    let rows = [
        ("Texture2D unused, a; Texture2D b : register(t0); SamplerState s;", "a=0.1 b=0.0 s=0.0"),
        ("Texture2D a[2]; Texture2D b : register(t1); Texture2D c;", "a=0.2 b=0.1 c=0.0"),
        ("Texture2D a[] : register(space1); Texture2D b : register(t4, space1);", "a=1.5 b=1.4"),
        ("cbuffer C { float c; } float g;", "C=0.1 $Globals=0.0"),
        ("cbuffer C { Texture2D a[2]; } Texture2D b;", "a.0=0.2 a.1=0.1 b=0.0"),
        ("struct S { Texture2D a, b; }; S x, y;", "x.a=0.1 x.b=0.0 y.a=0.3 y.b=0.2"),
        ("tbuffer T { float t; } Texture2D a;", "T=0.1 a=0.0"),
        ("Texture2D a : register(vs, t2) : register(ps, t3);", "a=0.2"),
        (
            "struct S { Texture2D t[2]; SamplerState s; }; S x : register(t4) : register(s2);",
            "x.t.0=0.4 x.t.1=0.5 x.s=0.2",
        ),
        ("Texture2D a : register(t0); Texture2D unused : register(t0);", "a=0.0"),
        (
            "Texture2D a[2] : register(t0); Texture2D b : register(t1);",
            "error: `b` overlaps `a` at register t1",
        ),
        ("Texture2D a[], b[];", "error: `b` does not fit"),
        ("RWBuffer<int> a : register(t0);", "error: needs a `u` register"),
    ];
    check(&direct3d(Stage::Vertex), EMPTY_MAIN, places, &rows);
}

#[test]
fn structs_that_double_their_resources_are_refused_at_once() {
    let levels: String = (1..14).map(|n| format!("struct S{n} {{ S{} a, b; }};", n - 1)).collect();
    let source = format!("struct S0 {{ Texture2D t; }}; {levels} S13 s[9];");
    check(&direct3d(Stage::Vertex), EMPTY_MAIN, places, &[(&source, "error: can hold at most")]);
}

#[test]
fn vulkan_counts_all_resources_together() {
    let rows = [
        ("Texture2D unused, a[4]; SamplerState s : register(s1);", "unused=0.0 a=0.2 s=0.1"),
        ("[[vk::binding(0, 2)]] Texture2D a : register(t5); Texture2D b : register(space2);", "a=2.0 b=2.1"),
        (
            "Texture2D a; float g; cbuffer C { float c; Texture2D b; } float h;",
            "a=0.0 $Globals=0.1 b=0.2 C=0.3",
        ),
        (
            "RWStructuredBuffer<int> counted; AppendStructuredBuffer<int> a; RWStructuredBuffer<int> b;",
            "counted=0.0+0.4 a=0.1+0.2 b=0.3",
        ),
        (
            "[[vk::counter_binding(7)]] RWStructuredBuffer<int> counted : register(u1, space3);",
            "counted=3.1+3.7",
        ),
        ("RWStructuredBuffer<int> counted, counted_first;", "counted=0.0+0.3 counted_first=0.1+0.2"),
        ("struct S { Texture2D t[2]; SamplerState s; }; S x; Texture2D a;", "x.t=0.0 x.s=0.2 a=0.3"),
        ("[[vk::binding(0)]] float g;", "error: lies in $Globals"),
    ];
    check(&vulkan(Stage::Vertex), EMPTY_MAIN, places, &rows);
}

#[test]
fn flags_move_vulkan_bindings() {
    let source = "Texture2D a : register(t1); Texture2D b : register(t1, space1); Texture2D c; float g;";
    let mut options = vulkan(Stage::Vertex);
    let shift = |amount, space| Shift { class: Class::Srv, amount, space };
    options.vulkan.shifts = vec![shift(10, Some(0)), shift(20, Some(1))];
    check(&options, EMPTY_MAIN, places, &[(source, "a=0.11 b=1.21 c=0.0 $Globals=0.1")]);
    options.vulkan.shifts = vec![shift(5, None)];
    options.vulkan.auto_shift_bindings = true;
    options.vulkan.bind_globals = Some(Descriptor { set: 3, binding: 4 });
    check(&options, EMPTY_MAIN, places, &[(source, "a=0.6 b=1.6 c=0.5 $Globals=3.4")]);
    let descriptor = Descriptor { set: 8, binding: 9 };
    options.vulkan.bind_registers =
        vec![RegisterMapping { class: Class::Srv, number: 1, space: 0, descriptor }];
    let rows = [("Texture2D a : register(t1);", "a=8.9"), (source, "error: `b` needs a register")];
    check(&options, EMPTY_MAIN, places, &rows);
}

#[test]
fn automatic_shifts_pass_over_the_kinds_that_have_no_letter() {
    let mut options = vulkan(Stage::Vertex);
    options.vulkan.shifts = vec![Shift { class: Class::Srv, amount: 50, space: None }];
    options.vulkan.auto_shift_bindings = true;
    let source = "struct S { int i; }; TextureBuffer<S> a; tbuffer T { int t; } RaytracingAccelerationStructure b; Buffer<int> c;";
    check(&options, EMPTY_MAIN, places, &[(source, "a=0.0 T=0.50 b=0.1 c=0.51")]);
}

#[test]
fn the_automatic_space_takes_what_has_no_register() {
    let source = "float g; cbuffer C { float c; } Texture2D a : register(t2), b;";
    let options = Options { default_space: Some(5), ..direct3d(Stage::Vertex) };
    check(&options, EMPTY_MAIN, places, &[(source, "$Globals=0.0 C=5.0 a=0.2 b=5.0")]);
    let library = Options { profile: Profile::Library, ..options };
    check(&library, "", places, &[(source, "$Globals=0.0 C=5.0 a=0.2 b=5.0")]);
    check(&Options { default_space: None, ..library }, "", places, &[(source, "a=0.2")]);
}

#[test]
fn shader_records_take_no_binding() {
    let options = Options { profile: Profile::Library, ..vulkan(Stage::Vertex) };
    let source = "struct S { float a[2]; float b; }; [[vk::shader_record_ext]] ConstantBuffer<S> s;
        [[vk::shader_record_ext]] cbuffer C { float c[2]; float d; } Texture2D t;";
    check(&options, "", offsets, &[(source, "(0/4 8) (0/4 8)")]);
    let bound = "[[vk::shader_record_ext, vk::binding(0)]] cbuffer C { float c; }";
    check(&options, "", places, &[(source, "t=0.0"), (bound, "error: without a `vk::binding`")]);
}

#[test]
fn packed_varyings_share_locations() {
    let components = |interface: &Interface| {
        let varyings = entry(interface).varyings.values();
        varyings.filter_map(|it| Some(format!("{}={}.{}", it.label, it.location?, it.component))).collect()
    };
    let rows = [
        ("void main(float3 a : A0, float2 b : B, float c : C, float2 d : D) {}", "A0=0.0 B=1.0 C=0.3 D=1.2"),
        ("void main(float a[2] : A, float2x2 b : B, float2 c[2] : C) {}", "A=0.0 B=0.1 C=2.0"),
        ("void main(float a : A, double b : B) {}", "A=0.0 B=0.2"),
        ("void main([[vk::location(1)]] float a : A, [[vk::location(0)]] float b : B) {}", "A=1.0 B=0.0"),
    ];
    check(&Options { pack_optimized: true, ..vulkan(Stage::Pixel) }, "", components, &rows);
    let rows = [(
        "void main(float a : A, float b : B, out float c : C, out float d : D) { c = d = 0; }",
        "A=0.0 B=1.0 C=0.0 D=0.1",
    )];
    check(&Options { pack_optimized: true, ..vulkan(Stage::Vertex) }, "", components, &rows);
}

#[test]
fn flags_for_older_shaders() {
    let mut options = vulkan(Stage::Vertex);
    options.vulkan.flatten_resource_arrays = true;
    check(
        &options,
        EMPTY_MAIN,
        places,
        &[("Texture2D a[2] : register(t1), b[2];", "a[0]=0.1 a[1]=0.2 b[0]=0.3 b[1]=0.4")],
    );
    let options =
        Options { legacy_semantics: true, reserves_unused_registers: true, ..direct3d(Stage::Pixel) };
    check(&options, EMPTY_MAIN, places, &[("Texture2D unused : register(t0), a;", "a=0.1")]);
    let main = "float4 main(float4 p : VPOS, float4 c : COLOR) : Color1 { return c; }";
    check(&options, "", semantics, &[(main, "SV_Target[1] SV_Position[0] COLOR[0]")]);
}

#[test]
fn semantics_are_inherited_and_numbered_by_row() {
    let rows = [
        ("void main(float2x3 m : M2, row_major float2x3 n : N, float a[2] : A) {}", "M[2,3,4] N[0,1] A[0,1]"),
        ("struct S { float a : X; float b[2]; }; void main(S s[2] : Q1) {}", "Q[1,4] Q[2,3,5,6]"),
        ("struct S { float a : A; float b : B1; }; void main(S s[2]) {}", "A[0,1] B[1,2]"),
        ("float4 main(inout float2 t : T) : SV_Position { return 0; }", "SV_Position[0] T[0] T[0]"),
        ("void main(float a) {}", "error: `a` needs a semantic"),
        ("void main(float a[2] : A, float b : a1) {}", "error: clashes"),
        ("void main(float a : SV_Nothing) {}", "error: not a system value"),
        ("void main(uint a : SV_GroupIndex) {}", "error: cannot be the semantic of a vertex shader's input"),
        ("void main(float a : SV_VertexID) {}", "error: takes `uint`, not `float`"),
        ("void main(out float3 p : SV_Position) { p = 0; }", "error: takes `float4`"),
        ("void main(out float4 c[3] : SV_ClipDistance) { c = (float4[3])0; }", "error: at most 8"),
        ("void main(double d : D) {}", "error: cannot pass `double`"),
        ("void main(float a[100000] : A) {}", "error: too many"),
        ("void main(Texture2D t : T) {}", "error: cannot be a shader's input"),
    ];
    check(&direct3d(Stage::Vertex), "", semantics, &rows);
    let rows = [
        ("float4 main() : COLOR { return 0; }", "error: use SV_Target"),
        ("float4 main() : SV_Target8 { return 0; }", "error: highest index of SV_Target is 7"),
        ("void main(linear uint a : A) {}", "error: cannot be interpolated"),
        ("void main(uint a : SV_Coverage, uint b : SV_InnerCoverage) {}", "error: clashes"),
        (
            "void main(out float a : SV_Depth, out float b : SV_DepthLessEqual) { a = b = 0; }",
            "error: clashes",
        ),
    ];
    check(&direct3d(Stage::Pixel), "", semantics, &rows);
}

#[test]
fn vulkan_locations() {
    let rows = [
        ("void main(float2x3 m : Z, float4 p : SV_Position, double3 d : D, float a : A) {}", "Z=0 D=2 A=4"),
        ("void main([[vk::location(3)]] float a : A, [[vk::location(1)]] float b : B) {}", "A=3 B=1"),
        ("void main(out float4 t : SV_Target2) { t = 0; }", "SV_Target=2"),
        ("void main(float4x4 m : A0, float b : A1) {}", "A=0 A=4"),
        ("void main([[vk::location(0)]] float a : A, float b : B) {}", "error: needs a `vk::location`"),
        (
            "void main([[vk::location(0)]] float a[2] : A, [[vk::location(1)]] float b : B) {}",
            "error: overlaps",
        ),
        (
            "void main([[vk::builtin(\"DrawIndex\")]] uint a : A) {}",
            "error: cannot be a pixel shader's input",
        ),
    ];
    check(&vulkan(Stage::Pixel), "", locations, &rows);
    let inherited = "struct S { float2x2 m; float a[2]; float b; }; void main(S s : Q8) {}";
    check(&vulkan(Stage::Pixel), "", semantics, &[(inherited, "Q[8] Q[9] Q[10]")]);
}

#[test]
fn a_hull_shaders_functions_share_their_inputs() {
    let main = r#"[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
        [outputcontrolpoints(2)] [patchconstantfunc("f")]
        float main(InputPatch<V, 4> points, uint id : SV_PrimitiveID) : Z { return 0; }"#;
    let source = |parameters: &str| {
        format!("struct V {{ float v : V; }}; struct W {{ float w : W; }}; void f({parameters}) {{}}")
    };
    let factors = "out float t[2] : SV_TessFactor";
    let shared = source(&format!("uint id : SV_PrimitiveID, InputPatch<V, 4> p, {factors}, out float a : A"));
    let rows = [
        (&*shared, "Z[0] V[0] SV_PrimitiveID[0] SV_OutputControlPointID[0] SV_TessFactor[0,1] A[0]"),
        (&source("out float t[3] : SV_TessFactor"), "error: needs 2 of SV_TessFactor"),
        (&source(&format!("InputPatch<V, 3> p, {factors}")), "error: must have 4 control points"),
        (&source(&format!("OutputPatch<W, 2> p, {factors}")), "error: have no `W`"),
    ];
    check(&direct3d(Stage::Hull), main, semantics, &rows);
    check(&vulkan(Stage::Hull), main, locations, &[(&shared, "Z=1 V=0 A=0")]);
}

#[test]
fn entry_points_and_their_attributes() {
    let rows = [
        ("[numthreads(8, 2 * 4, 1)] void main() {}", "[8, 8, 1]"),
        ("namespace N { void main() {} } [numthreads(2, 1, 1)] void main() {}", "[2, 1, 1]"),
        ("void other() {}", "error: `main` is not defined"),
        ("void main() {} void main(uint i) {}", "error: ambiguous"),
        ("[shader(\"pixel\")] void main() {}", "error: is a pixel shader"),
        ("void main() {}", "error: needs the attribute `numthreads`"),
        ("[numthreads(32, 32, 2)] void main() {}", "error: too large"),
        ("[numthreads(1, 1, 1)] [WaveSize(24)] void main() {}", "error: power of two"),
        ("[numthreads(1, 1, 1)] float main() : A { return 0; }", "error: has no result"),
    ];
    check(&direct3d(Stage::Compute), "", |it| vec![format!("{:?}", entry(it).execution.threads)], &rows);
    let rows = [
        ("void main(line float v[2] : V, inout LineStream<float> s : S) {}", "V[0] S[0]"),
        ("void main(triangle float v[2] : V, inout LineStream<float> s : S) {}", "error: length 3"),
        (
            "void main(point float v[1] : V, inout LineStream<float4> s : S) {}",
            "error: may emit 1200 scalars",
        ),
        ("void main(point float v[1] : V) {}", "error: needs a stream"),
    ];
    let rows = rows.map(|(main, expected)| (format!("[maxvertexcount(300)] {main}"), expected));
    check(&direct3d(Stage::Geometry), "", semantics, &rows.each_ref().map(|(source, it)| (&**source, *it)));
}

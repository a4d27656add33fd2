//! Snippets in; the types and values that the checker finds, or its complaints, out.

mod bodies;
mod lookup;
mod templates;

use config::{Options, Profile, Target};

use frontend::preprocessor::{Header, Includes, Input, Request};
use frontend::{Diagnostic, Sources, Symbols, Unit};
use stdlib::{ShaderModel, Stage};

use crate::{Analysis, Program, StatementKind, Wanted};

struct NoIncludes;

impl Includes for NoIncludes {
    fn find(&mut self, _: Request) -> Result<Option<Header>, String> {
        Ok(None)
    }
}

fn options(version: u32) -> Options {
    Options { version, ..Options::new(Target::Spirv, Profile::Stage(Stage::Compute), ShaderModel(6)) }
}

fn analyse(source: &str, version: u32) -> (Program, Vec<Diagnostic>) {
    analyse_with(source, &options(version))
}

pub(crate) fn analyse_with(source: &str, options: &Options) -> (Program, Vec<Diagnostic>) {
    let (mut unit, analysis, mut diagnostics) = parse(source, options);
    let wanted = Wanted { entry: Some(&options.entry), every_body: true };
    (analysis.finish(&mut unit, wanted, &mut diagnostics), diagnostics)
}

fn parse(source: &str, options: &Options) -> (Unit, Analysis, Vec<Diagnostic>) {
    let (mut sources, mut symbols, mut diagnostics) = (Sources::default(), Symbols::default(), Vec::new());
    let main = Header { name: "test.hlsl".into(), text: source.into(), identity: 0, differs_in_case: false };
    let input = Input {
        main,
        prelude: "",
        includes: &mut NoIncludes,
        string_macro: None,
        expands_pasted_arguments: false,
    };
    let tokens = frontend::preprocess(input, &mut sources, &mut symbols, &mut diagnostics);
    let unit = frontend::Parser::new(stdlib::is_type_name).skim(tokens, &mut symbols, &mut diagnostics);
    let unit = unit.unwrap_or_else(|| panic!("{source}: {diagnostics:?}"));
    (unit, Analysis::new(symbols, options.dialect()), diagnostics)
}

const VARIABLES: &str =
    "int i; uint u; float f; bool b; float2 f2; float3 f3; float3x4 m; min16float h; int64_t l;";

/// Each row is an expression after `declarations`, and then its type and checked form.
#[track_caller]
fn check(declarations: &str, rows: &[(&str, &str)]) {
    for &(expression, expected) in rows {
        let (program, diagnostics) =
            analyse(&format!("{declarations} void main() {{ {VARIABLES} {expression}; }}"), 2021);
        assert!(!diagnostics.iter().any(Diagnostic::is_error), "{expression}: {diagnostics:?}");
        let body = program.functions[program.functions_named("main").next().unwrap()].body.clone().unwrap();
        let StatementKind::Evaluate(value) = body.statements[body.root.statements].last().unwrap().kind
        else {
            panic!("{expression}")
        };
        assert_eq!(
            format!("{}: {}", program.types.name(body.exprs[value].ty), program.expr_text(&body, value)),
            expected
        );
    }
}

/// Each row is a program with one error, and then a part of its message and help.
#[track_caller]
fn refuse(rows: &[(&str, &str)]) {
    for &(source, expected) in rows {
        let errors = analyse(source, 2021).1.into_iter().filter(Diagnostic::is_error);
        let errors: Vec<String> =
            errors.map(|error| format!("{}; {}", error.message, error.help.unwrap_or_default())).collect();
        assert!(errors.len() == 1 && errors[0].contains(expected), "{source}: {errors:?}");
    }
}

#[test]
fn literals_take_the_type_that_is_asked_of_them() {
    check(
        "",
        &[
            ("1 / 2 * f", "float: 0.0 * f"),
            ("h * 0.5", "min16float: h * (min16float)0.5"),
            ("i * 0.5", "float: ((float)i) * 0.5"),
            ("l = 1 << 40", "int64_t: l = (int64_t)1099511627776"),
            ("f = b ? 0xFFFFFFFF : 0", "float: f = b ? 4294967300.0 : 0.0"),
            ("f = (b ? 7 : 5) / 2", "float: f = (float)((b ? 7 : 5) / 2)"),
            ("sizeof(1ul) + sizeof(1ull)", "uint: 12u"),
            ("5000000000L", "int64_t: (int64_t)5000000000"),
            ("0x10000000000uL", "uint64_t: (uint64_t)1099511627776"),
            ("5000000000u", "uint64_t: (uint64_t)5000000000"),
            ("1 << u", "uint: 1u << u"),
            ("asfloat(0x3F800000)", "float: 1.0"),
            ("firstbithigh(0x80000000)", "uint: 31u"),
            ("pow(2, 3) + max(1, 2)", "float: 10.0"),
        ],
    );
}

#[test]
fn operands_meet_in_one_type() {
    check(
        "",
        &[
            ("std::is_same<float, __decltype(i + (half)f)>::value", "bool: true"),
            ("std::is_same<float, float1>::value", "bool: false"),
            ("f3 + f2", "float2: f3.xy + f2"),
            ("u < i", "bool: u < ((uint)i)"),
            ("b + b", "int: ((int)b) + ((int)b)"),
            ("i *= f", "int: i *= f"),
            ("i >> l", "int: i >> ((int)l)"),
            ("b && i", "bool: b ? ((bool)i) : false"),
            ("mul(f3, m)", "float4: matrix.product(f3, m)"),
            ("mul(f2, m)", "float4: matrix.product(f2, (float2x4)m)"),
            ("lerp(f3, f2, i)", "float2: lerp(f3.xy, f2, (float2)i)"),
            ("m._m01_m23.yx", "float2: m._m23_m01"),
        ],
    );
}

#[test]
fn overloads_are_ranked_by_their_conversions() {
    let functions = "int1 g(float x); int2 g(int x); int3 g(float3 x); int4 g(double x, int y = 4);";
    check(
        functions,
        &[
            ("g(u)", "int2: g((int)u)"),
            ("g(f2)", "int1: g(f2.x)"),
            ("g((int3)0)", "int3: g((float3)((int3)0))"),
            ("g(1.0L)", "int4: g((double)1.0, 4)"),
            ("g(1)", "int2: g(1)"),
        ],
    );
}

#[test]
fn enums_overload_apart_from_their_integers() {
    let functions = "enum E { A }; enum F { B }; int2 g(F x); int3 g(int x); struct S { E e; } s;
        StructuredBuffer<E> all; ByteAddressBuffer raw;
        int1 g(E x) { switch (x) { case A: return 0; } }";
    check(
        functions,
        &[
            ("g(s.e)", "int1: g(s.e)"),
            ("g(all[1])", "int1: g(all[1u])"),
            ("g(raw.Load<F>(0))", "int2: g((F)raw[0u])"),
            ("g((i, b ? A : s.e))", "int1: g((i, b ? (E)0 : s.e))"),
            ("g(b ? A : B)", "int3: g(b ? 0 : 0)"),
            ("g(A + 1)", "int3: g(1)"),
            ("g(B)", "int2: g((F)0)"),
            ("g((int)A)", "int3: g(0)"),
            ("g((F)i)", "int2: g((F)i)"),
        ],
    );
}

#[test]
fn templates_are_deduced_and_specialised() {
    let templates = "
        template<typename T, int N> vector<T, N + 1> wider(vector<T, N> v) { return 0; }
        template<typename T> T same(T a, T b) { return a; }
        template<typename T> struct Rank { static const int value = 0; };
        template<typename T, int N> struct Rank<T[N]> { static const int value = 1 + Rank<T>::value; };
        template<int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
        template<> struct Factorial<0> { static const int value = 1; };
        template<bool B, typename T = void> struct If {};
        template<typename T> struct If<true, T> { typedef T type; };
        template<typename T> typename If<sizeof(T) == 4, int2>::type size(T x) { return 4; }
        template<typename T> typename If<sizeof(T) != 4, int3>::type size(T x) { return 0; }
        template<typename T> struct Box { T held; T get(); };
        template<typename U> U Box<U>::get() { return held; }
        Box<uint> box;";
    check(
        templates,
        &[
            ("wider(f2)", "float3: wider(f2)"),
            ("same(1, i)", "int: same(1, i)"),
            ("Rank<float[2][3]>::value", "int: 2"),
            ("Factorial<5>::value", "int: 120"),
            ("size(f)", "int2: size(f)"),
            ("size(f2)", "int3: size(f2)"),
            ("box.get()", "uint: get(box)"),
        ],
    );
}

#[test]
fn names_are_found_through_scopes_and_bases() {
    let scopes = "
        namespace n { struct S { int x; }; int near(S s) { return s.x; } enum class E : uint { A = 3, B }; }
        struct D : n::S { uint low : 4; uint high : 8; };
        static const int2 sizes[] = { 1, 2, int2(3, 4) };
        D d; ConstantBuffer<D> c; float a[sizes[1].y];";
    check(
        scopes,
        &[
            ("near((n::S)d)", "int: near(d.n::S)"),
            ("n::E::B", "n::E: (n::E)4"),
            ("c.high", "uint: bits(contents(c).low, 4, 8)"),
            ("sizeof(a)", "uint: 16u"),
        ],
    );
}

#[test]
fn resource_accesses_use_the_synthesised_records() {
    check(
        "Texture2DArray<float2> t; RWByteAddressBuffer r; TextureCube c; SamplerState s;",
        &[
            (
                "t.mips[i][u.xxx]",
                "float2: Texture2DArray<float2>::mips_slice_type(t.mips.__handle, i)[u.xxx]",
            ),
            (
                "t.Load(0, 1)",
                "float2: resource.load.level(handle: t.__handle, coordandlevel: (int4)0, offset: (int2)1)",
            ),
            (
                "c.Sample(s, f3, f)",
                "float4: resource.sample(handle: c.__handle, sampler: s.__handle, coord: f3, clamp: f)",
            ),
            ("r.InterlockedMin(4, -1, u)", "void: atomic.min(pointer: r[4u], value: -1, result: u)"),
        ],
    );
}

#[test]
fn misused_resources_say_what_would_work() {
    refuse(&[
        ("TextureCube t; void f() { t.mips[0][0]; }", "t.SampleLevel(sampler, float3(x, y, z), level)"),
        (
            "RWTexture2D<float> t; void f() { t.mips[0][0]; }",
            "one mip level, whose texel is `t[uint2(x, y)]`",
        ),
        ("Texture2DMS<float> t; void f() { t.mips[0][0]; }", "t.sample[sample][uint2(x, y)]"),
        (
            "Texture1DArray t; void f() { t.mips[0][0.xx] = 1; }",
            "`RWTexture1DArray` and assign to `t[uint2(x, slice)]`",
        ),
        ("Texture3D t; void f() { t.mips[0][int2(0, 0)]; }", "by `uint3(x, y, z)`, not by `int2`"),
        ("Texture2D t; void f() { t.Load(int2(0, 0)); }", "by `int3(x, y, level)`"),
        ("Texture2D t; void f() { t.mips[0][0.xxx]; }", "by `uint2(x, y)`, not by `int3`"),
        ("Texture2D t; void f() { t.mips[0]; }", "needs a second subscript"),
        ("Texture2D t; void f() { t.Lod(0); }", "did you mean `Load`?"),
        ("Texture2D<float4x4> t;", "a scalar or a vector"),
    ]);
}

#[test]
fn a_mistake_is_reported_once() {
    refuse(&[
        ("void f(float colour) { float x = color * 2 + sin(1); x++; }", "did you mean `colour`?"),
        ("float g; void f() { g = 1; }", "must be `static`"),
        ("void f(float2 v) { v.xx = 1; }", "repeats a component"),
        ("void f(float2 v) { v.z; }", "name up to four of `xy`"),
        ("void f(int2 v) { v && v; }", "use `and(a, b)`"),
        ("void f() { float3 v = { 1, 2 }; v.x = 1; }", "takes 3 values, but 2 are given"),
        ("void f(int a[2]) { a[2]; }", "out of bounds"),
        ("Texture2D all[2]; void f() { all[2].Load(0); }", "out of bounds"),
        ("void f(int2 a[2], int b[2]) { a[b[2]].x; }", "out of bounds"),
        ("void g(inout int x); void f(const int a) { g(a); }", "is `const`"),
        (
            "struct S { void g(inout int x); }; void f(S s, int i) { s.g(i + 1); }",
            "not something that can be changed",
        ),
        ("void f(int i) { switch (i) { case 1: case 2 - 1: break; } }", "repeated"),
        ("int f(bool b) { if (b) return 1; }", "without returning"),
        ("void g(); void main() { g(); } void g() { main(); }", "recursive"),
        ("Texture2D t : register(t0) : register(s1) : register(ps, t1);", "conflicts"),
        ("void f(float2 v) { (int2)v = 1; }", "not something that can be changed"),
        ("void f(const float2x2 m) { (float1x2)m = 1; }", "is `const`"),
        ("void f(int i) { i++ = 1; }", "not something that can be changed"),
        ("enum E { A }; enum E { B };", "redefinition"),
        (
            "template<class T> struct S; template<> struct S<int> {}; template<> struct S<int> {};",
            "defined twice",
        ),
        ("enum E { A }; E f() { return 1.5; }", "a cast would"),
        ("void f() { missing; } void g() { int x = ; } void main() {}", "expected an expression"),
        ("int f(); void f() { 1 + ; }", "expected an expression"),
        ("void f(groupshared int x); void g(int x) { f(x); }", "no function matches"),
        ("void f(inout int x) {} void f(out int x) { x = 0; } void g(int x) { f(x); }", "ambiguous"),
        ("RWByteAddressBuffer b; void f() { b.Store2<float>(0, 1.5); }", "these template arguments"),
        ("struct S { S s; };", "not defined yet"),
        ("struct S; void f() { S s; } struct S {};", "not defined yet"),
        ("void f(inout float x); void g(float3 v) { f(v); }", "no function matches"),
        ("void f(out float x); void g(float3 v) { f(v); }", "no function matches"),
        ("struct S { uint : Missing; };", "`Missing` is not declared"),
        ("struct S { static int f(int x = f()); }; void g() { S::f(); }", "needs itself"),
        ("template<int N> void f() { f<N + 1>(); } void main() { f<0>(); }", "templates may nest"),
        ("struct A { int x; }; struct B { int x; }; B f(A a) { return a; }", "a cast would"),
    ]);
}

#[test]
fn an_index_may_be_out_of_bounds_where_it_never_runs() {
    let source = "static const int N = 3;
        float f(float a[2]) { if (N < 2) a[N]; N > 2 || a[N]; N > 2 ? 0 : a[N]; if (N > 2) return 0; return a[N]; }";
    assert_eq!(analyse(source, 2021).1, []);
}

#[test]
fn headers_may_declare_what_is_not_used() {
    let source = r#"
        Texture2D t : register(ps, t0) : register(vs, t1);
        GlobalRootSignature root = { "UAV(u0)" };
        TriangleHitGroup group = { "", "closest" };
        template<typename T> T TraceRay(RayDesc ray) { return 1; }
        int ReportHit(int a) { return a; }
        int trace(RayDesc ray) { ReportHit(0.5, 0, ray); return TraceRay<int>(ray) + ReportHit(1); }
        struct Material { Texture2D albedo; uint flags; };
        Material material() { Material made = { ResourceDescriptorHeap[1], 2 }; return made; }
        void early(struct Late late);
        struct Late { int x; };
        void early(Late Late) { struct Late other = { 1 }; }"#;
    assert_eq!(analyse(source, 2021).1, []);
}

#[test]
fn hlsl_2018_is_laxer() {
    let source = "struct A { int x; }; struct B { int x; };
        B f(A a, int2 v) { for (int i = 0; i < 2; i++) {} v = v && i ? 1 : v; for (int i = 0; i < 1; i++) {} return a; }";
    assert_eq!(analyse(source, 2018).1, []);
    assert_eq!(analyse(source, 2021).1.iter().filter(|diagnostic| diagnostic.is_error()).count(), 2);
}

#[test]
fn a_constant_that_is_taken_for_a_semantic_draws_a_warning() {
    let warnings =
        analyse("static const uint W = 4; struct S { uint a : W; uint b : (W); uint c : OTHER; };", 2021).1;
    assert!(
        matches!(&warnings[..], [only] if only.message.contains("`W` is taken as a semantic")),
        "{warnings:?}"
    );
}

#[test]
fn a_register_may_have_arithmetic() {
    let (program, diagnostics) =
        analyse("static const int N = 2; Texture2D t : register(t3[N * 2 + 1]);", 2021);
    assert_eq!(diagnostics, []);
    assert!(crate::dump(&program).contains("t : register(t8)"));
}

#[test]
fn only_the_first_errors_get_suggestions() {
    let source = format!("void f(float colour) {{ {} }}", "color;".repeat(100));
    let errors = analyse(&source, 2021).1;
    let helped = errors.iter().filter(|error| error.help.is_some()).count();
    assert_eq!((errors.len(), helped), (100, super::names::MAX_SUGGESTIONS));
}

#[test]
fn spellings_overload_apart() {
    let functions = "int1 g(min16float x); int2 g(min10float x); int3 g(uint x); int4 g(uint8_t4_packed x);
        min10float2 low; uint8_t4_packed packed;";
    let result = |call: &str| {
        let (program, diagnostics) =
            analyse(&format!("{functions} static auto r = (min16float)0; static auto s = {call};"), 2021);
        assert_eq!(diagnostics, []);
        program.types.name(program.globals.values().last().unwrap().variable.ty)
    };
    let calls =
        ["g(r)", "g(low.x)", "g(abs(-low[1] * 2))", "g(low.x + r)", "g(packed)", "g(packed + 1)", "low * 2"];
    assert_eq!(calls.map(result), ["int1", "int2", "int2", "int1", "int4", "int3", "min10float2"]);
}

#[test]
fn what_dxc_lets_pass_draws_a_warning() {
    let source = "struct Tail { int rest[1]; }; void f(inout float3 v); int g(float x, Tail t, int2 a[3]) { [unroll(1.5)] for (;;) { f(x); return t.rest[2] + a[3].x + a[4][0]; } }";
    let messages = Vec::from_iter(analyse(source, 2021).1.into_iter().map(|it| (it.is_error(), it.message)));
    let expected = [
        "this attribute is ignored: it takes a whole number that is not negative",
        "implicit truncation of `float3` to `float`",
        "index 2 is out of bounds for `int[1]`",
        "index 3 is out of bounds for `int2[3]`",
        "index 4 is out of bounds for `int2[3]`",
    ];
    assert_eq!(messages, expected.map(|message| (false, message.into())));
}

#[test]
fn a_node_shader_may_share_the_file() {
    let source = r#"struct Item { uint3 grid : SV_DispatchGrid; };
        void forward(NodeOutput<Item> output) { output.GetThreadNodeOutputRecords(1).OutputComplete(); }
        [Shader("node")] [NodeLaunch("thread")] void node([MaxRecords(1)] NodeOutput<Item> next) { forward(next); }
        void main() {}"#;
    let (program, diagnostics) = analyse(source, 2021);
    assert_eq!(diagnostics, []);
    assert!(crate::dump(&program).contains("void node() {\n    <work graphs are not supported>;"));
}

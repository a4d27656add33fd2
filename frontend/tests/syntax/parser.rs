//! Text in, a tree or diagnostics out.

use crate::Run;
use crate::tree::{Show, Tree};

/// Each declaration at file scope, and then each diagnostic.
fn parse(source: &str) -> Vec<String> {
    let mut run = Run::new(&[("main", source)]);
    let is_builtin =
        |name: &str| ["void", "int", "float", "float2", "vector", "Buffer", "sampler"].contains(&name);
    let ast = hlslc_frontend::Parser::new(is_builtin)
        .finish(&run.preprocessed, &mut run.symbols, &mut run.diagnostics)
        .unwrap_or_default();
    run.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    let tree = Tree { ast: &ast, symbols: &run.symbols };
    ast.root.iter().map(|decl| decl.show(&tree)).chain(run.messages()).collect()
}

#[track_caller]
fn check(source: &str, expected: &[&str]) {
    assert_eq!(parse(source), expected);
}

/// Checks the statements of a function that follows a few declarations.
#[track_caller]
fn check_body(body: &str, expected: &str) {
    let context = "struct S { typedef int I; static int n; template<int N> int get(); }; struct D : S {};
        namespace N { struct T {}; int v; } template<class T> T id(T x); template<int N> struct A {};";
    let parsed = parse(&format!("{context} void f() {{ {body} }}"));
    assert_eq!(parsed.last().unwrap(), &format!("(fn void f {{{expected}}})"));
}

#[test]
fn operators_group_as_in_c() {
    check_body("a - b - c * d >> e;", "(((a - b) - (c * d)) >> e)");
    check_body("a || b && c | d ^ e & f == g < h;", "(a || (b && (c | (d ^ (e & (f == (g < h)))))))");
    check_body("a = b += c ? d, e : f = g, h;", "((a = (b + = (c ? (d , e) : (f = g)))) , h)");
    check_body(
        "-a.b[c](d)++ * ~e;",
        "((Negate (PostIncrement (call (index (a . b) c) d))) * (Complement e))",
    );
}

#[test]
fn literals() {
    check_body("010; 0x1Fu; 1ull; 0b11; 0xE+1;", "8 31:Unsigned 1:UnsignedLongLong 3 (14 + 1)");
    check_body(
        "1.; .5h; 1e2L; 0.1f; 0x1.8p1;",
        "1.0:None 0.5:Half 100.0:Double 0.10000000149011612:Float 3.0:None",
    );
    check_body("1.#INF; 7.xx; 1.5.rr; 2.f.x;", "inf:None (7 . xx) (1.5:None . rr) (2.0:Float . x)");
    check_body(r#"'\n'; "a" "\x41\"";"#, r#"Char(10) "aA\"""#);
}

#[test]
fn a_name_in_parentheses_is_a_cast_only_if_it_is_a_type() {
    check_body("(S)-a; (b)-a; (float(a))-b;", "(cast S (Negate a)) (b - a) ((new float a) - b)");
    check_body(
        "(N::T)(a); (N::v)(a); (D::I)+a; (S::n)+a;",
        "(cast N::T a) (call N::v a) (cast D::I (Plus a)) (S::n + a)",
    );
    check_body(
        "(const float[2])a.b; (unsigned)a; (Unknown)a;",
        "(cast const.float[2] (a . b)) (cast unsigned.int a) (cast Unknown a)",
    );
    check_body("sizeof(S); sizeof(a) + 1;", "(sizeof type S) ((sizeof a) + 1)");
}

#[test]
fn a_variable_hides_a_type_within_its_scope() {
    check_body("{ int S; (S)-a; } (S)-a;", "{(var int S) (S - a)} (cast S (Negate a))");
    check_body("float2 vector; vector.x < a;", "(var float2 vector) ((vector . x) < a)");
    check_body("(T)-a; using namespace N; (T)-a;", "(T - a) (using namespace N) (cast T (Negate a))");
}

#[test]
fn less_than_or_template_arguments() {
    check_body("g(a < b, c > (d)); a < float(b);", "(call g (a < b) (c > d)) (a < (new float b))");
    check_body("id<int>(a); s.get<1 + 2>();", "(call id<type:int> a) (call (s . get<(1 + 2)>))");
    check_body(
        "b.Load<S>(0); b.template Load<S>(0);",
        "(call (b . Load<type:S>) 0) (call (b . Load<type:S>) 0)",
    );
    check_body("Buffer<vector<unorm float, 2>> b;", "(var Buffer<type:vector<type:unorm.float 2>> b)");
    check_body("A<(4 >> 1)> a; i < A<1>::n;", "(var A<(4 >> 1)> a) (i < A<1>::n)");
    check_body("vk::Load<S, 4>(a);", "(call vk::Load<type:S 4> a)");
}

#[test]
fn contextual_keywords_are_names_unless_a_declaration_goes_on() {
    check_body(
        "precise float sample = point; sample *= line.center;",
        "(var precise.float sample point) (sample * = (line . center))",
    );
    check(
        "void f(sample in float linear : A, triangle S vertices[3]);",
        &["(fn void f (var in.sample.float linear :A) (var triangle.S[3] vertices))"],
    );
}

#[test]
fn statements() {
    check_body("if (a) if (b) c; else d;", "(if a (if b c d))");
    check_body(
        "[unroll(2)] for (int i = 0, j; i; ) continue;",
        "[unroll 2] (for (var int i 0) (var int j) i Continue)",
    );
    check_body("switch (a) { case 1: default: break; }", "(switch a {(case 1) (case) Break})");
    check_body("do discard; while (a); while (b) return c;", "(do Discard a) (while b (return c))");
    check_body("if (int x = a) b;", "{(var int x a) (if x b)}");
    check_body("while (int x = a) b;", "(for Empty {(var int x a) (if x b Break)})");
}

#[test]
fn declarators_share_their_specifiers() {
    check(
        "static float const a[2][] = {1, {2},}, b;",
        &["(var const.static.float[2][] a (list 1 (list 2)))", "(var const.static.float b)"],
    );
    check(
        "typedef struct { int a; } P, Q[2];",
        &["(struct (var int a))", "(alias P defined)", "(alias Q defined[2])"],
    );
    check("enum class E : int { a, b = 2 };", &["(enum E int (a) (b 2))"]);
    check(
        "struct S { int a : 3, : 2, b : N + 1; };",
        &["(struct S (var int a bits 3) (var int bits 2) (var int b bits (N + 1)))"],
    );
    check("int a;\n#pragma pack_matrix(row_major)\nint b;", &["(var int a)", "(var int/RowMajor b)"]);
}

#[test]
fn annotations_and_attributes() {
    check(
        "[[vk::binding(1), x]] cbuffer C : register(ps, B2[3], space4) { float a : packoffset(c1.z); }",
        &["[vk binding 1] [x] (buffer C (register ps b2 3 space4) (var float a :c1.2))"],
    );
    check("[a(1)] float f(void) : SV_Depth {}", &["[a 1] (fn float f :SV_Depth {})"]);
}

#[test]
fn templates_operators_and_namespaces() {
    check(
        "template<typename T = int, int N = 2> struct V { T operator[](int) const; operator float(); };
         template<class T> struct V<T, 1> : B<T> {};
         template<class T, int N> T V<T, N>::operator>>(typename T::U u) { return (T)-u; }",
        &[
            "(template (T type:int) (int N 2) (struct V (fn T operator[] (var int) const) (fn float operator)))",
            "(template (T) (struct V<type:T 1> B<type:T>))",
            "(template (T) (int N) (fn T V<type:T N>::operator>> (var T::U u) {(return (cast T (Negate u)))}))",
        ],
    );
    check(
        "namespace a::b { using I = int; } static_assert(1, \"m\");",
        &["(namespace a (namespace b (alias I int)))", "(assert 1 m)"],
    );
}

#[test]
fn an_effect_object_never_swallows_the_next_declaration() {
    for object in [
        "texture t",
        "texture t[2] : T < int a = 1; >",
        "VertexShader v = compile vs_2_0 f()",
        "texture a, b",
    ] {
        let parsed = parse(&format!("{object}\nfloat x;"));
        assert!(parsed.iter().any(|line| line.contains("expected `;`")), "{object}: {parsed:?}");
    }
    assert_eq!(parse("BlendState b { A = 1; }\nfloat x;")[0], "(var float x)");
    assert_eq!(parse("void f() { BlendState b { A = 1; }; int x; }")[0], "(fn void f { Empty (var int x)})");
}

#[test]
fn effect_syntax_is_skipped() {
    let source = "texture t < string a = \"b\"; >;\nsampler s = sampler_state { Texture = <t>; Filter = X };\n\
                  int i < int m = 1; > = 2;\ntechnique11 T { pass P { Set(f()); } }";
    let ignored = |place, what| format!("{place}: this {what} is ignored: effect syntax is deprecated");
    let expected = [
        "(var sampler s)",
        "(var int i 2)",
        &ignored("1:1", "object"),
        &ignored("1:11", "annotation"),
        &ignored("2:13", "sampler state"),
        &ignored("3:7", "annotation"),
        &ignored("4:1", "technique"),
    ];
    check(source, &expected);
}

#[test]
fn unfinished_effect_syntax_is_an_error() {
    for (source, expected) in [
        ("technique T { pass P { }", "expected `}`"),
        ("texture t", "expected `;`"),
        ("namespace N { texture t }", "expected `;`"),
    ] {
        let parsed = parse(source);
        assert!(parsed.iter().any(|line| line.contains(expected)), "{parsed:?}");
    }
}

#[test]
fn each_mistake_is_reported_once() {
    let source = "int a = 1\nint b;\nvoid f() {\n  g(1, 2) + ;\n  for (int i = 0; i < ; ++i) { h(); }\n  \
                  if (a) g(1 2); else g(3);\n  goto x;\n}\nvoid g(int& r) {}\nint c = 09;\n}\nvoid h() {";
    let expected = [
        "1:10: expected `;` after `1`",
        "4:13: expected an expression, found `;`",
        "5:23: expected an expression, found `;`",
        "6:14: expected `)`, found `2`",
        "7:3: `goto` is a reserved word that HLSL does not use",
        "9:11: expected `)`, found `&`: HLSL has no pointers or references",
        "10:9: `09` is not a valid number",
        "11:1: this `}` closes nothing",
        "12:11: expected `}`, found the end of the file",
    ];
    check(source, &expected);
}

#[test]
fn nesting_is_limited() {
    let shapes = [
        ("(", "a", ")"),
        ("-  ", "a", ""),
        ("a = ", "a", ""),
        ("", "a", ".x"),
        ("f(", "a", ")"),
        ("(int)", "a", ""),
        ("{", "", "}"),
        ("if (a) ", "a", ""),
        ("struct S {", "int a", ";} s"),
        ("vector<", "int", "> "),
    ];
    // Unoptimised frames are many times the size of those that the limit is set for.
    let run = move || {
        for (open, middle, close) in shapes {
            let messages =
                parse(&format!("void f() {{ {}{middle}{}; }}", open.repeat(2000), close.repeat(2000)));
            assert!(messages[0].ends_with("levels deep"), "{open}: {}", messages[0]);
        }
    };
    std::thread::Builder::new().stack_size(16 << 20).spawn(run).unwrap().join().unwrap();
}

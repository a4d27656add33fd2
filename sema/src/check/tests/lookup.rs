//! Which declaration a name means.

use super::{check, refuse};

#[test]
fn messages_name_types_in_full() {
    let types =
        "namespace A { struct S { int x; }; enum E {}; template<class T> struct Box { struct In {}; }; }
        namespace B { struct S { int x; }; }";
    refuse(&[
        (&format!("{types} B::S f(A::S s) {{ return s; }}"), "cannot convert `A::S` to `B::S`"),
        (&format!("{types} void f(B::S s); void g(A::S s) {{ f(s); }}"), "`f(A::S)`"),
        (&format!("{types} B::S f(A::E e) {{ return e; }}"), "`A::E` to `B::S`"),
        (&format!("{types} int f(A::Box<B::S>::In i) {{ return i; }}"), "`A::Box<B::S>::In` to `int`"),
    ]);
}

#[test]
fn what_is_declared_later_is_not_visible() {
    refuse(&[
        ("int f() { return late; } static int late;", "`late` is not declared"),
        ("struct S { int f() { return late(); } }; int late();", "`late` is not declared"),
        ("namespace n { int x; } int f() { return x; } using namespace n;", "`x` is not declared"),
        ("template<class T> T f(T x) { return late(x); } int late(int); void g() { f(1); }", "not declared"),
        (
            "template<class T> struct B { int x; }; template<class T> struct D : B<T> { int f() { return x; } };
            void g(D<int> d) { d.f(); }",
            "write `this.x`",
        ),
    ]);
}

#[test]
fn a_namespace_in_use_is_searched_where_it_meets_the_user() {
    let scopes = "namespace a { static const int x = 1, y = 2; int1 f(int); }
        namespace b { static const int x = 3; namespace c { using namespace a; static const int z = x * 10 + y; } }
        int2 f(float); using namespace a;";
    check(scopes, &[("b::c::z", "int: 32"), ("::f(1.0)", "int2: f(1.0)")]);
    refuse(&[(
        "namespace a { int y; } namespace b { int y; } using namespace a; using namespace b; int f() { return y; }",
        "ambiguous",
    )]);
}

#[test]
fn arguments_bring_their_namespaces_into_sight() {
    let scopes =
        "namespace n { enum E { A }; struct Base {}; int1 g(E); int2 g(Base); template<class T> int3 any_of(T); }
        struct Derived : n::Base {} d;
        template<class T> struct Box {}; Box<n::E> box;
        int hidden(float3 v); namespace m { int2 hidden(float x); template<class T> __decltype(hidden((T)0)) call(T v); }";
    check(
        scopes,
        &[
            ("g(n::A)", "int1: g((n::E)0)"),
            ("(__decltype(m::call(f3)))i", "int: i"),
            ("g(d)", "int2: g(d.n::Base)"),
            ("any_of(box)", "int3: any_of(box)"),
        ],
    );
    refuse(&[(
        "namespace n { namespace m { struct S {}; } void g(m::S); } void f(n::m::S s) { g(s); }",
        "not declared",
    )]);
}

#[test]
fn a_function_beats_the_intrinsic_of_its_name_unless_that_fits_better() {
    let functions =
        "int2 abs(int x) { return abs(x); } template<class T> T min(T a, T b); int3 pow(float a, float b);";
    check(
        functions,
        &[
            ("abs(i)", "int2: abs(i)"),
            ("abs(-3)", "int2: abs(-3)"),
            ("abs(f)", "float: abs(f)"),
            ("pow(f, 2)", "int3: pow(f, 2.0)"),
            ("pow(f2, f2)", "float2: pow(f2, f2)"),
            ("min(1, 2)", "int: 1"),
        ],
    );
}

#[test]
fn many_overloads_rank_as_few_do() {
    let many = String::from_iter((0..20).map(|n| format!("struct S{n} {{}}; int1 g(S{n} s, float x = 0);")));
    let functions = format!("{many} int2 g(S7 s, int x); int3 g(uint u); S7 s;");
    check(
        &functions,
        &[
            ("g(s)", "int1: g(s, 0.0)"),
            ("g(s, 1)", "int2: g(s, 1)"),
            ("g(s, u)", "int2: g(s, (int)u)"),
            ("g(i)", "int3: g((uint)i)"),
        ],
    );
    refuse(&[(&format!("{functions} int g(S7 s); void f() {{ g(s); }}"), "ambiguous")]);
}

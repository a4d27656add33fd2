//! Deduction, specialisation and the idioms of template libraries.

use super::{check, refuse};

#[test]
fn deduction_never_converts() {
    let larger = "template<class T> T larger(T a, T b); template<class T> T first(vector<T, 3> v);";
    refuse(&[
        (&format!("{larger} void f(int i) {{ larger(i, 1.5); }}"), "no function matches"),
        (&format!("{larger} void f(int i, float x) {{ larger(i, x); }}"), "no function matches"),
        (&format!("{larger} void f(float4 v) {{ first(v); }}"), "no function matches"),
    ]);
    check(
        larger,
        &[
            ("larger<float>(i, 1.5)", "float: larger((float)i, 1.5)"),
            ("larger(f, 1.5)", "float: larger(f, 1.5)"),
        ],
    );
}

#[test]
fn the_values_of_a_built_in_type_are_deduced() {
    check(
        "template<class T> struct K;
        template<uint Ray, uint Query> struct K<RayQuery<Ray, Query> > { static const int v = 10 * Ray + Query; };
        template<class T, int N> struct K<Texture2DMS<T, N> > { static const int v = N; };",
        &[
            ("K<RayQuery<4> >::v", "int: 40"),
            ("K<RayQuery<2, 1> >::v", "int: 21"),
            ("K<Texture2DMS<float, 8> >::v", "int: 8"),
        ],
    );
}

#[test]
fn the_most_specialised_declaration_is_chosen() {
    let templates = "
        template<class A, class B> struct K { static const int v = 0; };
        template<class A, class B, int N> struct K<vector<A, N>, B> { static const int v = 1; };
        template<class A, int N> struct K<vector<A, N>, A> { static const int v = 2; };
        template<class A> struct K<vector<A, 3>, A> { static const int v = 3; };
        template<class A, class B> struct K<const A, B> { static const int v = 4; };
        template<class T, int N> using Alias = vector<T, N>;
        template<class T> int1 g(T x);
        template<class T, int N> int2 g(Alias<T, N> x);
        template<class T> int3 g(vector<T, 3> x);
        template<class T> static const int Rank = 0;
        template<class T, int N> static const int Rank<T[N]> = 1 + Rank<T>;
        template<> const int Rank<unsigned int> = 7;";
    check(
        templates,
        &[
            ("K<int, int>::v + 10 * K<int2, uint>::v + 100 * K<int2, int>::v", "int: 210"),
            ("K<int3, int>::v + 10 * K<const int, int>::v", "int: 43"),
            ("g(f)", "int1: g(f)"),
            ("g(f2)", "int2: g(f2)"),
            ("g(f3)", "int3: g(f3)"),
            ("Rank<uint[2][3]>", "int: 9"),
        ],
    );
    refuse(&[
        (
            "template<class A, class B> struct K; template<class A> struct K<A, int> {};
            template<class B> struct K<int, B> {}; K<int, int> k;",
            "fit two specialisations",
        ),
        ("template<class T> struct S {}; S<int> s; template<> struct S<int> {};", "comes after a use"),
        (
            "template<class T> struct S {}; void f() { S<int2> s; } template<int N> struct S<vector<int, N> > {};",
            "comes after a use",
        ),
    ]);
}

#[test]
fn a_struct_is_instantiated_only_when_its_members_are_needed() {
    let templates = "
        template<class T> struct Bad { typename T::missing m; };
        template<bool B, class T, class F> struct Choose { using type = F; };
        template<class T, class F> struct Choose<true, T, F> { using type = T; };
        template<class T> struct Late;
        typedef Late<int> Named;
        template<class T> struct Late { struct Unused { Bad<T> bad; }; T held; };
        Named late;";
    check(
        templates,
        &[("sizeof(Choose<2, int2, Bad<int> >::type)", "uint: 8u"), ("late.held", "int: late.held")],
    );
}

#[test]
fn a_failed_substitution_only_rules_a_candidate_out() {
    let templates = "
        template<bool B, class T = void> struct If {};
        template<class T> struct If<true, T> { using type = T; };
        template<class T, typename If<sizeof(T) == 4, bool>::type = true> int1 words(T x);
        template<class T, typename If<sizeof(T) != 4, bool>::type = true> int2 words(T x);
        template<class T> T any_value() {}
        template<class T, class = void> struct HasX { static const bool v = false; };
        template<class T> struct HasX<T, typename If<sizeof(any_value<T>().x) != 0>::type> { static const bool v = true; };
        template<class T> struct Bump { static int2 bump(inout T x); };
        struct X { int x; }; struct Y { int y; };";
    check(
        templates,
        &[
            ("sizeof(Bump<int>::bump(any_value<int>()))", "uint: 8u"),
            ("words(f)", "int1: words(f)"),
            ("words(f2)", "int2: words(f2)"),
            ("HasX<X>::v && !HasX<Y>::v", "bool: true"),
            ("(__decltype(any_value<uint>()))i", "uint: (uint)i"),
        ],
    );
}

#[test]
fn a_template_can_be_an_argument() {
    let templates = "
        template<class T> struct Box { T held; };
        template<template<class> class F = Box> struct Of { using type = F<uint2>; };
        template<template<class> class F, class T> F<float> rebind(F<T> x);
        struct Derived : Box<int> {} d; Of<>::type made;
        template struct Box<bool>;";
    check(templates, &[("made.held", "uint2: made.held"), ("rebind(d)", "Box<float>: rebind(d.Box<int>)")]);
    refuse(&[(
        "template<class T> T f(T x) { return x.missing; } template int f<int>(int);",
        "has no `missing`",
    )]);
}

#[test]
fn members_of_nested_structs_can_be_defined_outside() {
    let source = "template<class T> struct Outer { struct Inner { T get(); }; T get(); };
        template<class T> T Outer<T>::get() { return wrong; }
        template<class T> T Outer<T>::Inner::get() { return inner; }
        void f(Outer<int>::Inner i) { i.get(); }";
    refuse(&[(source, "`inner` is not declared")]);
}

#[test]
fn a_buffer_keeps_its_matrix_order_through_deduction() {
    let declarations =
        "template<class T> T first(StructuredBuffer<T> b); StructuredBuffer<row_major float2x2> rows;";
    check(declarations, &[("first(rows)", "float2x2: first(rows)")]);
}

#[test]
fn the_type_of_an_element_is_a_reference_to_templates() {
    let traits = "template<class T> struct Void { using type = void; };
        template<class T, class = void> struct IsReference { static const int v = 1; };
        template<class T> struct IsReference<T, typename Void<T[1]>::type> { static const int v = 0; };
        static int all[2];";
    check(
        traits,
        &[
            ("IsReference<decltype(all[0])>::v * 10 + IsReference<decltype(i)>::v", "int: 10"),
            ("IsReference<decltype(f3.zx)>::v * 10 + IsReference<decltype(f3.xx)>::v", "int: 10"),
            ("IsReference<decltype(f3[0])>::v * 10 + IsReference<decltype(abs(f3).x)>::v", "int: 10"),
        ],
    );
}

//! Text in, preprocessed text out.

use hlslc_frontend::preprocessor::WarningLevel;

use crate::Run;

/// The tokens that come out, on one line, and then the diagnostics.
fn preprocess(files: &[(&str, &str)]) -> String {
    let run = Run::new(files);
    let text = run.preprocessed.print(&run.sources, &run.symbols);
    let lines = text.lines().filter(|line| !line.starts_with("#line") && !line.trim().is_empty());
    lines.map(|line| line.trim().into()).chain(run.messages()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(source: &str, expected: &str) {
    assert_eq!(preprocess(&[("main", source)]), expected);
}

#[track_caller]
fn check_ends(source: &str, expected: &str) {
    let messages = Run::new(&[("main", source)]).messages();
    assert!(matches!(&messages[..], [only] if only.ends_with(expected)), "{messages:?}");
}

#[test]
fn macros_are_rescanned_but_never_within_themselves() {
    check("#define A B\n#define B A + 1\nA; B", "A + 1; B + 1");
    check("#define F(x) x*G\n#define G(x) F(x)\nF(2)(9)", "2*9*G");
    check("#define F(x) x\n#define S S+1\nF(F(S))", "S+1");
    check("#define F(x) [x]\n#define G F\nG(1) G + F\n(2)", "[1] F + [2]");
    check("#define F (x)\n#define N() 0\nF N() N", "(x) 0 N");
}

#[test]
fn stringising_and_pasting_take_arguments_as_written() {
    let macros = "#define S(x) #x\n#define X(x) S(x)\n#define P(a, b, c) a##b##c\n#define N 4\n";
    check(&format!("{macros}S(N) X(N) S( a  \"b\\n\"\n c )"), r#""N" "4" "a \"b\\n\" c""#);
    check(&format!("{macros}P(t,N,) P(,,N) P(,,) P(<,<,=) P(a b,1,c d)"), "tN 4 <<= a b1c d");
    check(&format!("{macros}P(+,-,)"), "+- 5:1: pasting forms `+-`, which is not one token");
}

#[test]
fn variadic_macros() {
    check("#define F(a, ...) a(__VA_ARGS__)\nF(f) F(g, 1, (2, 3))", "f() g(1, (2, 3))");
    check("#define F(a, rest...) f(a, ## rest)\nF(1) F(1, 2)", "f(1) f(1, 2)");
}

#[test]
fn optional_tokens_need_a_variable_argument() {
    check(
        "#define NONE\n#define F(a, ...) f(a __VA_OPT__(, (0),) __VA_ARGS__)\nF(1) F(1, NONE) F(1, 2)",
        "f(1) f(1) f(1 , (0), 2)",
    );
    check(
        "#define F(a, ...) a##__VA_OPT__(_with)##_end;__VA_OPT__(#a)\nF(x) F(x, 1)",
        "x_end; x_with_end;\"x\"",
    );
    check(
        "#define F(...) __VA_OPT__ 1\nF()",
        "2:1: `__VA_OPT__` takes its tokens in parentheses, and does not nest",
    );
}

#[test]
fn optional_tokens_are_one_operand() {
    check("#define M 42\n#define F(a, ...) pre ## __VA_OPT__(a)\nF(M, 1) F(M)", "pre42 pre");
    check("#define F(a, ...) w __VA_OPT__() ## a\nF(1, 2)", "w 1");
    check("#define F(x, ...) __VA_OPT__(a x ## x) ## b\nF(, 1)", "a b");
    check("#define F(x, ...) #__VA_OPT__(x##x x)\nF(a, 1) F(a)", "\"aa a\" \"\"");
}

#[test]
fn conditions_follow_c() {
    for condition in [
        "1 + 2 * 3 == 7 && (1 ? 2 : 0 ? 0 : 0) == 2",
        "-1 < 0 && -1 > 0u && -8 >> 1 == -4 && -7 / 2 == -3",
        "0x10 == 020 && 'a' == 97 && true && !false && !UNKNOWN",
        "1 || 1 / 0",
        "defined A && defined(A) && !defined B && HAS_A",
        "__has_include(\"main\") && !__has_include(<absent.h>) && defined(__has_include)",
    ] {
        check(
            &format!("#define A\n#define HAS_A defined(A)\n#if {condition}\nyes\n#else\nno\n#endif"),
            "yes",
        );
    }
    check("#if 1 / 0\n#endif", "1:7: division by zero in a condition");
    check("#if (1\n#endif", "1:6: expected `)` in a condition");
}

#[test]
fn skipped_text_need_not_be_tokens() {
    check(
        "#if 0\ndon't \"/*\"\n#if 1\n#bad\n#else\n#endif\n/*\n#endif */\n/**/ #elif 1\na\n#elif 1/0\n#endif",
        "a",
    );
    check("#ifdef A\n// \\\n#else\nx \\\n#else\n#else\nb\n#endif", "b");
}

#[test]
fn directives_may_stand_among_a_macros_arguments() {
    check("#define F(x) [x]\nF(\n#if 0\na\n#else\nb\n#endif\n)", "[b]");
}

#[test]
fn continuations_may_be_anywhere() {
    check("flo\\\nat +\\\r\n= 1\\\n.5 \"a\\\n b\" /\\\n* c *\\\n/ d", "float += 1.5 \"a b\" d");
    check("#def\\\nine A 1 \\ \r\n + 2\r\nA // \\\n\nB", "1 + 2 B");
}

#[test]
fn a_comment_that_swallows_code_draws_a_warning() {
    let warning = "this comment ends with a backslash, so the next line is part of it";
    check("a // C:\\dir\\ \r\nb\nc", &format!("a c 1:3: {warning}"));
    check("#define A a // one \\\n b\nA", &format!("a 1:13: {warning}"));
    check("// /\\\n  // \\\n\na", "a");
}

#[test]
fn built_in_macros() {
    check("#define L __LINE__\n\nL __FILE__ __COUNTER__ __COUNTER__", "3 \"main\" 0 1");
    check("#line 40 \"other\"\n\n__LINE__ __FILE__", "41 \"other\"");
    check("#define ROWS _Pragma(\"pack_matrix(row_major)\")\nROWS x", "#pragma pack_matrix(row_major) x");
}

#[test]
fn printing_keeps_tokens_apart() {
    check("#define P +\n#define I(x) x\nP+ I(a)I(b) I(/)/ 1>>2", "+ + a b / / 1>>2");
}

#[test]
fn guarded_headers_are_entered_once() {
    let main = "#include \"once\"\n#include <guarded>\n#define N <once>\n#include N\n#include \"guarded\"";
    let files =
        [("main", main), ("once", "#pragma once\na"), ("guarded", "// c\n#ifndef G\n#define G\nb\n#endif\n")];
    assert_eq!(preprocess(&files), "a b");
    assert_eq!(Run::new(&files).sources.files().filter(|(_, file)| &*file.name == "guarded").count(), 1);
}

#[test]
fn what_only_looks_like_a_guard_is_read_again() {
    for (header, expected) in [
        ("#ifndef G\n#define G\na\n#endif\nb", "a b b"),
        ("#ifndef G\n#define G\na\n#else\nb\n#endif", "a b"),
        ("#ifndef G\n#define G\na\n#undef G\n#endif", "a a"),
        ("#if !defined G || (1)\n#define G\na\n#endif", "a a"),
        ("#if !defined(G) || 1\n#define G\na\n#endif", "a a"),
    ] {
        assert_eq!(preprocess(&[("main", "#include \"h\"\n#include \"h\""), ("h", header)]), expected);
    }
}

#[test]
fn a_macro_can_be_read_as_a_string() {
    let run = Run::new(&[("main", "#define CBV(n) \"CBV(\" #n \")\"\n#define ROOT CBV(b0) \\\n \",\\tx\"")]);
    assert_eq!(run.preprocessed.string_macro.unwrap().0, "CBV(b0),\tx");
}

#[test]
fn warning_pragmas_apply_from_where_they_stand() {
    let main = "#warning a\n#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-Wx\"\n#include \"h\"\n\
                #pragma dxc diagnostic pop\n#warning c";
    let run = Run::new(&[("main", main), ("h", "#warning b")]);
    let level = |found: &hlslc_frontend::Diagnostic| {
        run.preprocessed.warning_pragmas.level("x", found.span, &run.sources)
    };
    assert_eq!(
        run.diagnostics.iter().map(level).collect::<Vec<_>>(),
        [None, Some(WarningLevel::Ignored), None]
    );
}

#[test]
fn mistakes_are_located() {
    check("#error no such mode", "1:1: no such mode");
    check("#include \"absent\"\n#error unreached", "1:10: `absent` file not found");
    check("\n#if 1", "2:1: this conditional has no `#endif`");
    check("#endif", "1:2: `#endif` without `#if`");
    check("a /* b", "a 1:3: this comment is never closed");
    check("#define F(a) a\nF(1, 2)", "2:1: the macro `F` takes 1 argument, not 2");
    check("#define F(a) a\nF(1", "2:1: the macro `F` has no `)` to end its arguments");
    check("#define F(a) #b", "1:14: `#` must be followed by a parameter of the macro");
    check("#define A 1\n#define A 1\n#define A 2", "3:9: the macro `A` is redefined");
}

#[test]
fn limits_end_runaway_input() {
    check_ends("#include \"main\"", "includes nest more than 200 deep");
    check_ends(
        &format!("#define F(x) x\n{}1{}", "F(".repeat(300), ")".repeat(300)),
        "nest more than 200 deep",
    );
    check_ends(&format!("#if {}1\n#endif", "(".repeat(300)), "nests more than 200 deep");
    let doubling = format!("#define F(x) x x x x x x x x\n{}1{}", "F(".repeat(12), ")".repeat(12));
    check_ends(&doubling, "more than 4000000 tokens");
}

/// Libraries such as Boost's pass long lists through many macros to pick a little out of them.
#[test]
fn macros_may_handle_many_more_tokens_than_they_give() {
    let list = "0, ".repeat(1000);
    let source = format!("#define NONE(...)\n#define DROP NONE({list})\n{}x", "DROP ".repeat(1500));
    check(&source, "x");
}

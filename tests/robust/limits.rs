//! Each limit gives an error with a place, and nothing near one overflows a small stack, even unoptimised.

use std::thread;

use hlslc::{MemoryFiles, Options};
use libtest_mimic::{Failed, Trial};

const STACK: usize = 2 << 20;
const TOO_DEEP: &str = "more than 512";
const TOO_MUCH: &str = "past about a million instructions";

/// A name, declarations, statements, and part of the error; none if it must compile.
///
/// `«N text»` stands for `text` N times over, in which `§` counts from 0 and `¶` from 1.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, &str)] = &[
    ("parentheses", "", "a = «500 (»x«500 )»;", ""),
    ("operators", "", "a = x«10000 + x»;", ""),
    ("casts", "", "a = «500 (float)»x;", ""),
    ("conditionals", "", "a = «500 x > 1 ? Out[2] : »x;", ""),
    ("arguments", "", "a = «250 sin(»x«250 )»;", ""),
    ("braces", "", "float b[1] = «250 {»x«250 }»;", ""),
    ("namespaces", "«250 namespace n {»«250 }»", "", ""),
    ("ifs", "", "«500 if (Out[§] > 1) »Out[0] = a++;", ""),
    ("else_ifs", "", "«10000 if (k == §) Out[§] = a++; else »a = 0;", ""),
    ("cases", "", "switch (k) { «500 case §: a += §;» }", ""),
    ("calls", "float f0(float y) { return y«450 * y»; } «120 float f¶(float y) { return f§(y) * y; }»", "a = f120(x);", ""),
    ("deep_calls", "float f0(float y) { return y; } «500 float f¶(float y) { return «20 - »f§(y); }»", "a = f500(x);", ""),
    ("guarded_calls", "void f0(inout float y) { y++; } «500 void f¶(inout float y) { if (y < §) f§(y); }»", "f500(a);", ""),
    ("statics", "float y; static float s0 = y; «10000 static float s¶ = s§ * y;»", "a = s10000;", ""),
    ("deep_static", "float y; static float s = «490 - »y;", "a = «490 - »s;", ""),
    ("cases_and_locals", "", "«2000 float v§ = 1;» switch (k) { «2000 case §: v§ = x; break;» } «2000 a += v§;»", ""),
    ("loops_and_elements", "", "float b[1000]; «1000 b[§] = x; while (b[§] < k) b[§] *= 2;» «1000 a += b[§];»", ""),
    ("resources", "struct R { «1500 Buffer<float> b§;» }; R r;", "«1500 a += r.b§[k];»", ""),
    ("tables_and_calls", "float f(int i) { const float t[] = { «5000 §,» }; return t[i]; }", "«5000 a += f(k + §);»", ""),
    ("structs", "struct S0 { float f; }; «500 struct S¶ { S§ m; };» RWStructuredBuffer<S500> B;", "B[k] = B[0];", ""),
    ("templates", "template<int N> struct T { static const int v = T<N - 1>::v + 1; };
        template<> struct T<0> { static const int v = «450 - »1; };", "a = T<120>::v;", ""),
    ("macro_arguments", "#define F(a) a", "«190 F(»;«190 )»", ""),
    ("table", "static const float table[] = { «20000 §,» };", "«20 a += table[k + §];»", ""),

    ("past::source", "#include \"a.hlsl\"\n«40000 «1000  »»", "", "larger than 64 MiB"),
    ("past::includes", "#include \"a.hlsl\"", "", "more than 200"),
    ("past::macro_tokens", "#define M0 «1000 ;»\n«60 #define M¶ M§ M§\n»", "M60", "4000000 tokens"),
    ("past::macro_text", "#define P(a) #a\n#define D(a) P(a a a a «100 a »)", "«60 D(»«1000 b»«60 )»", "64 MiB"),
    ("past::macro_arguments", "#define F(a) a", "«1000 F(»;«1000 )»", "more than 200"),
    ("past::condition", "#if «9000 (»1«9000 )»\n#endif", "", "more than 200"),
    ("past::parentheses", "", "a = «9000 (»x«9000 )»;", TOO_DEEP),
    ("past::assignments", "", "«9000 a = »x;", TOO_DEEP),
    ("past::braces", "", "float b[1] = «9000 {»x«9000 }»;", TOO_DEEP),
    ("past::blocks", "", "«9000 {»«9000 }»", TOO_DEEP),
    ("past::namespaces", "«9000 namespace n {»«9000 }»", "", TOO_DEEP),
    ("past::cases", "", "switch (k) { «9000 case §: a += §;» }", TOO_DEEP),
    ("past::calls", "float f0() { return 1; } «5000 float f¶() { return f§(); }»", "a = f5000();", "more than 2048"),
    ("past::nested_calls", "void f0(inout float y) { y++; } «700 void f¶(inout float y) { if (y < §) f§(y); }»", "f700(a);",
        "more than 600"),
    ("past::templates", "template<int N> struct T { static const int v = T<N + 1>::v; };", "a = T<0>::v;", "templates may nest"),
    ("past::deep_templates", "template<int N> struct T { static const int v = «400 - »T<N + 1>::v; };", "a = T<0>::v;",
        "templates may nest"),
    ("past::large_templates", "template<int N> void f(int x) { «1000 x = -x;» } void g() { «600 f<§>(1);» }", "",
        "2000000 expressions at most"),
    ("past::large_nested_templates", "template<int N> struct T { static const int «4000 a§ = N + N + N + N, »v = T<N + 1>::v; };\
        template<> struct T<100> { static const int v = 1; };", "a = T<0>::v;", "2000000 expressions at most"),
    ("past::structs", "struct S0 {}; «2000 struct S¶ : S§ {};»", "", "nested at most 512"),
    ("past::members", "struct S0 {}; «60 struct S¶ { S§ m, n; };»", "S60 s = (S60)0;", "65536 members"),
    ("past::array", "", "float b[2000000000];", "an array may hold at most"),
    ("past::local", "", "float b[2000000];", "at most 1048576 scalars"),
    ("past::value", "", "a = ((float[60000000])x)[k];", "at most 1048576 scalars"),
    ("past::locals", "", "«300 float b§[1000000]; b§[1] = x; a += b§[1];»", TOO_MUCH),
    ("past::inlining", "float f0(float y) { return sin(y); } «60 float f¶(float y) { return f§(f§(y)); }»", "a = f60(x);",
        "inlining this call"),
    ("past::unrolling", "", "[unroll] for (int i = 0; i < 2000000000; i++) a = sin(a);", "cannot be unrolled"),
];

pub fn trials() -> impl Iterator<Item = Trial> {
    CASES.iter().map(|&(name, declarations, statements, error)| {
        Trial::test(format!("limits::{name}"), move || {
            let source = expand(&format!(
                "{declarations}\nRWStructuredBuffer<float> Out; cbuffer C {{ float x; int k; }};
                [numthreads(1, 1, 1)] void main() {{ float a = x;\n{statements}\nOut[0] = a; }}"
            ));
            let thread = thread::Builder::new().stack_size(STACK).spawn(move || check(source, error))?;
            thread.join().map_err(|_| "it panicked")?
        })
    })
}

fn check(source: String, error: &str) -> Result<(), Failed> {
    let files = MemoryFiles::default().with("a.hlsl", source);
    let compile = |flags: &str| {
        Options::from_args(flags.split(' ')).map(|options| hlslc::compile_file("a.hlsl", &options, &files))
    };
    let output = compile("-T cs_6_0")?;
    let first = output.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
    match first {
        None if error.is_empty() && compile("-T cs_6_0 -spirv")?.shader.is_some() => Ok(()),
        Some(first) if !error.is_empty() && first.message.contains(error) && first.location.is_some() => {
            Ok(())
        }
        _ => Err(format!("expected {error:?}, got {first:?}").into()),
    }
}

/// Writes out each `«N text»`, innermost first.
fn expand(pattern: &str) -> String {
    let parts = pattern.split_once('»').and_then(|(head, after)| Some((head.rsplit_once('«')?, after)));
    let Some(((before, repeat), after)) = parts else { return pattern.into() };
    let (count, text) = repeat.split_once(' ').expect("a count comes first");
    let count: usize = count.parse().expect("the count is a number");
    let copy = |index: usize| text.replace('§', &index.to_string()).replace('¶', &(index + 1).to_string());
    let copies = if text.contains('§') { (0..count).map(copy).collect() } else { text.repeat(count) };
    expand(&[before, &copies, after].concat())
}

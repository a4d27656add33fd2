//! How time and memory grow when a shader has ten times as much of one thing.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::measure::{self, TARGETS};

const FACTOR: usize = 10;
/// The most that the cost may grow by.
const LIMIT: f64 = 12.0;
const ROUNDS: usize = 20;

/// The declarations of a shader with so many of one thing, and statements that work on `x` with them.
type Generator = fn(usize) -> (String, String);

/// The things that are multiplied by ten, each with its smaller count, which is enough to outweigh start-up.
const AXES: [(&str, usize, Generator); 16] = [
    ("functions", 1000, |count| {
        let functions = repeat(count, |n| format!("float f{n}(float x) {{ return sin(x) * {n}.5; }}\n"));
        (functions, repeat(count, |n| format!("x = f{n}(x);\n")))
    }),
    ("statements", 1000, |count| {
        let statement = |n| format!("float v{n} = x * {n}.5; if (v{n} > y) x = cos(v{n}); else y += x;\n");
        (String::new(), format!("float y = 1;\n{}", repeat(count, statement)))
    }),
    ("unrolled iterations", 1000, |count| {
        (String::new(), format!("[unroll({count})] for (int i = 0; i < {count}; i++) x = sin(x) + i;"))
    }),
    ("resources", 1000, |count| {
        let textures = repeat(count, |n| format!("Texture2D<float> t{n};\n"));
        (textures, repeat(count, |n| format!("x += t{n}.Load(0);\n")))
    }),
    ("macro uses", 2000, |count| {
        let macros = "#define SCALE(a, b) ((a) * b##.5)\n#define STEP(n) x = sin(SCALE(x, n));\n";
        (macros.into(), repeat(count, |n| format!("STEP({n})\n")))
    }),
    ("array elements", 2000, |count| {
        let table = format!(
            "static const float4 table[] = {{\n{}}};\n",
            repeat(count, |n| format!("float4({n}.5, {n}, 1, -{n}),\n"))
        );
        (table, "x = dot(table[uint(x)], x);".into())
    }),
    ("overloads of one name", 300, |count| {
        let overload =
            |n| format!("struct S{n} {{ float m; }}; float f(S{n} s) {{ return sin(s.m) + {n}; }}\n");
        (repeat(count, overload), repeat(count, |n| format!("x = f((S{n})x);\n")))
    }),
    ("cases, each with its own local", 300, |count| {
        let cases = repeat(count, |n| format!("case {n}: v{n} = sin(x); break;\n"));
        let locals = repeat(count, |n| format!("float v{n} = {n};\n"));
        (
            String::new(),
            format!("{locals}switch (int(x)) {{\n{cases}}}\n{}", repeat(count, |n| format!("x += v{n};\n"))),
        )
    }),
    ("calls of a function with a table as large", 500, |count| {
        let table = repeat(count, |n| format!("{n}.5, "));
        let function =
            format!("float f(float x) {{ const float table[] = {{ {table} }}; return table[uint(x)]; }}\n");
        (function, repeat(count, |n| format!("x = f(x + {n});\n")))
    }),
    ("functions that share a table as large", 500, |count| {
        let table =
            format!("static const float table[] = {{ {} }};\n", repeat(count, |n| format!("{n}.5, ")));
        let functions =
            repeat(count, |n| format!("float f{n}(float x) {{ return table[uint(x)] + {n}; }}\n"));
        (table + &functions, repeat(count, |n| format!("x = f{n}(x);\n")))
    }),
    ("resources in one struct", 300, |count| {
        let members = repeat(count, |n| format!("Texture2D<float> t{n};\n"));
        (format!("struct All {{\n{members}}} all;\n"), repeat(count, |n| format!("x += all.t{n}.Load(0);\n")))
    }),
    ("loops, each writing its own element", 300, |count| {
        let each = |n| format!("a[{n}] = x; for (int i{n} = 0; i{n} < x; i{n}++) a[{n}] *= 3;\n");
        (
            String::new(),
            format!(
                "float a[{count}];\n{}{}",
                repeat(count, each),
                repeat(count, |n| format!("x += a[{n}];\n"))
            ),
        )
    }),
    ("statics in a chain", 1000, |count| {
        let statics = repeat(count, |n| format!("static float s{} = sin(s{n});\n", n + 1));
        (format!("float s0;\n{statics}"), format!("x += s{count};"))
    }),
    ("`else if`s", 1000, |count| {
        (String::new(), repeat(count, |n| format!("if (x == {n}) x = sin(x + {n}); else\n")) + "x = 0;")
    }),
    ("operators in a chain", 1000, |count| {
        (String::new(), format!("x = x{};", repeat(count, |n| format!(" + x * {n}.5"))))
    }),
    ("levels of calls", 50, |count| {
        let functions = repeat(count, |n| format!("float f{}(float x) {{ return sin(f{n}(x)); }}\n", n + 1));
        (format!("float f0(float x) {{ return x; }}\n{functions}"), format!("x = f{count}(x);"))
    }),
];

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

pub fn run(hlslc: &str, scratch: &Path) -> Result<()> {
    let output = scratch.join(measure::OUTPUT);
    let mut is_within_limit = true;
    println!(
        "| Ten times the | Target | From | ms | Growth of time | Growth of memory |\n|---|---|---|---|---|---|"
    );
    for (axis, count, generate) in AXES {
        for (target, flags) in TARGETS {
            let command = |count| -> Result<_> {
                let (declarations, body) = generate(count);
                let main = format!("float main(float x : X) : SV_Target {{\n{body}\nreturn x;\n}}\n");
                let source = scratch.join(format!("{count}.hlsl"));
                std::fs::write(&source, declarations + &main)?;
                Ok(measure::compilation(hlslc, &[&["-T", "ps_6_0"], flags].concat(), &source, &output))
            };
            let costs = measure::best(&[command(count)?, command(count * FACTOR)?], &output, ROUNDS)?;
            let [Some(small), Some(large)] = costs[..] else { bail!("the {axis} do not compile") };
            let (time, memory) = (large.seconds / small.seconds, large.bytes / small.bytes);
            println!(
                "| {axis} | {target} | {count} | {:.1} | {time:.1} | {memory:.1} |",
                small.seconds * 1e3
            );
            is_within_limit &= time.max(memory) <= LIMIT;
        }
    }
    ensure!(is_within_limit, "a cost grew more than {LIMIT} times");
    Ok(())
}

//! `HeaderCache`: whatever changes between compilations, the results are those of a compilation from nothing.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use fastrand::Rng;
use hlslc::{Files, HeaderCache, MemoryFiles, Options, Output};

/// Notes each path that is asked for.
struct Watched<'a>(&'a MemoryFiles, Mutex<Vec<PathBuf>>);

impl Files for Watched<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.1.lock().unwrap().push(path.into());
        self.0.read(path)
    }

    fn list(&self, directory: &Path) -> Vec<std::ffi::OsString> {
        self.0.list(directory)
    }
}

/// Compiles with `cache` and without, and compares all that a caller can see. Returns whether there is a shader.
#[track_caller]
fn compare(cache: &HeaderCache, path: &str, flags: &str, files: &MemoryFiles) -> bool {
    let options = Options::from_args(flags.split_whitespace()).unwrap();
    let observe = |compile: &dyn Fn(&dyn Files) -> Output| {
        let watched = Watched(files, Mutex::default());
        let Output { shader, diagnostics, dependencies, .. } = compile(&watched);
        let shader = shader.map(|shader| (shader.reflection(), shader.bytes()));
        (diagnostics, dependencies, watched.1.into_inner().unwrap(), shader)
    };
    let warm = observe(&|files| cache.compile_file(path, &options, files));
    let cold = observe(&|files| hlslc::compile_file(path, &options, files));
    if warm != cold {
        let text = |path: &PathBuf| {
            format!("--- {path:?}\n{}\n", String::from_utf8_lossy(&files.read(path).unwrap()))
        };
        let show = |found: &[hlslc::Diagnostic]| String::from_iter(found.iter().map(ToString::to_string));
        let sources = String::from_iter(cold.1.iter().map(text));
        panic!(
            "{path} {flags}\n{sources}\nwarm: {}{:?}\ncold: {}{:?}",
            show(&warm.0),
            warm.2,
            show(&cold.0),
            cold.2
        );
    }
    cold.3.is_some()
}

/// Forty functions, whose names start with `prefix`.
fn filler(prefix: &str) -> String {
    String::from_iter((0..40).map(|n| format!("float {prefix}{n}(float x) {{ return x * {n} + 1; }}\n")))
}

const MAIN: &str = "float4 main(float x : X) : SV_Target { return value(x) + LEVEL; }";

#[test]
fn a_header_is_shared_whatever_the_macros_that_it_does_not_test() {
    let common = format!("#pragma once\n{}float value(float x) {{ return f7(x) * SCALE; }}", filler("f"));
    let files = MemoryFiles::default()
        .with("common.h", common)
        .with("a.hlsl", format!("#include \"common.h\"\n{MAIN}"))
        .with("wrapper.h", "#define EXTRA\n#include \"common.h\"\n")
        .with("sub/b.hlsl", format!("// Longer\n#define SCALE 2\n#include \"../wrapper.h\"\n{MAIN}"));
    let cache = HeaderCache::default();
    let rows = [
        ("a.hlsl", "-DSCALE=2 -DLEVEL=1", 0),
        ("a.hlsl", "-DSCALE=2 -DLEVEL=10", 1),
        ("a.hlsl", "-DOTHER -DLEVEL=100 -DSCALE=2 -Od", 1),
        ("sub/b.hlsl", "-DLEVEL=1", 1),
        ("a.hlsl", "-DSCALE=3 -DLEVEL=1", 0),
        ("a.hlsl", "-DSCALE=2 -DLEVEL=1 -Df7=g", 0),
        ("a.hlsl", "-DSCALE=2 -DLEVEL=1 -Zpr", 0),
        ("a.hlsl", "-DSCALE=3 -DLEVEL=2", 1),
    ];
    for (path, flags, reuses) in rows {
        let before = cache.reuses();
        assert!(compare(&cache, path, &format!("-T ps_6_0 {flags}"), &files), "{path} {flags}");
        assert_eq!(cache.reuses() - before, reuses, "{path} {flags}");
    }
}

/// Each row is a header, and what comes before it in two shaders, for which it must not give the same.
#[test]
fn a_header_is_not_shared_if_anything_that_it_depends_on_differs() {
    let rows = [
        ("return N;", "#define N 1", "#define N 2"),
        ("return N(1, 2);", "#define N(a, b) a", "#define N(a, b) b"),
        ("return N;", "#define N M\n#define M 1", "#define N M\n#define M 2"),
        ("\n#ifdef N\nx++;\n#endif\nreturn x;", "", "#define N"),
        ("\n#ifdef N\nx++;\n#endif\nreturn x;", "#define N", ""),
        ("return x;", "", "#define x y"),
        ("return x;", "", "#define return return 2 *"),
        ("return __COUNTER__;", "", "#if __COUNTER__\n#endif"),
        ("return m[1][0];", "", "#pragma pack_matrix(row_major)"),
        ("\n#pragma dxc diagnostic pop\nreturn x;", "#pragma dxc diagnostic push", ""),
        ("\n#include \"once.h\"\nreturn N;", "#define N 1", "#include \"once.h\"\n#undef N\n#define N 1"),
        ("\n#include \"guarded.h\"\nreturn N;", "#define N 1", "#define N 1\n#define GUARD"),
        // Here the work is shared, but the notes lead to other places.
        ("return N;", "#define N x.xx", "\n\n  #define N x.xx"),
        ("\n#define N 2\nreturn N;", "#define N 1", "\n\n#define N 1"),
    ];
    for (body, first, second) in rows {
        let main = |before| format!("{before}\n#include \"h\"\n#undef return\n{MAIN}");
        let files = MemoryFiles::default()
            .with("h", format!("float2x3 m; float value(float x) {{ {body} }}"))
            .with("once.h", "#pragma once\n#undef N\n#define N 5")
            .with("guarded.h", "#ifndef GUARD\n#define GUARD\nx++;\n#undef N\n#define N x\n#endif")
            .with("a.hlsl", main(first))
            .with("b.hlsl", main(second));
        let cache = HeaderCache::default();
        for path in ["a.hlsl", "b.hlsl", "a.hlsl", "b.hlsl"] {
            assert!(compare(&cache, path, "-T ps_6_0 -DLEVEL=1", &files), "{body}");
        }
        assert!(cache.reuses() >= 2, "{body}");
    }
}

#[test]
fn what_follows_a_header_changes_its_bodies_neither_way() {
    // A header, what the main file adds before it returns `f()`, and whether that compiles.
    let rows = [
        (
            "float g(float x) { return 1; } float g(int x, int y); float f() { return g(int(1)); }",
            "float g(int x, int y = 0) { return 2; }",
            true,
        ),
        (
            "float g(int x, int y); float f() { return g(1); }",
            "float g(int x, int y = 0) { return 2; }",
            false,
        ),
        (
            "template <class T> static const int V = 1; float f() { return V<float>; }",
            "template <> static const int V<float> = 5;",
            false,
        ),
        (
            "static float G = 1; template <class T> struct S { static T v; };
          template <class T> T S<T>::v = G; float f() { return S<float>::v; }",
            "static float K = ++G;",
            true,
        ),
        (
            "template <class T> struct S { static const int n = T::none; }; float f() { return S<int>::n; }",
            "static const int N = S<int>::n;",
            false,
        ),
    ];
    for (header, added, compiles) in rows {
        let main = format!("#include \"h.h\"\n{added}\nfloat main() : SV_Target {{ return f(); }}");
        let files = MemoryFiles::default().with("h.h", header).with("a.hlsl", main);
        assert_eq!(compare(&HeaderCache::default(), "a.hlsl", "-T ps_6_0", &files), compiles, "{header}");
    }
}

#[test]
fn a_cache_keeps_near_its_budget() {
    let budget = 1 << 20;
    let (cache, mut largest) = (HeaderCache::with_budget(budget), 0);
    for edit in 0..40 {
        let header = format!("{}float value(float x) {{ return {edit}; }}", filler("f"));
        let files =
            MemoryFiles::default().with("h", header).with("a.hlsl", format!("#include \"h\"\n{MAIN}"));
        for _ in 0..2 {
            assert!(compare(&cache, "a.hlsl", "-T ps_6_0 -DLEVEL=1", &files));
            largest = largest.max(cache.size());
        }
    }
    assert!((budget / 2..budget * 5 / 4).contains(&largest), "{largest}");
    assert!(cache.reuses() > 30);
}

/// A line of a header or of a main file. `@` becomes a name that is its own, `$` a header and `%` one of [`MACROS`].
/// Each `ADD(x)` makes `x` a part of the shader's result.
#[rustfmt::skip]
const LINES: &[&str] = &[
    "#include \"$\"", "#include \"$\"", "#include <$>", "#include \"sub/../$\"", "#include \"sub/$\"",
    "#define % 1", "#define % 20", "#define % (2 + 1)", "#define % (2+1)", "#undef %", "#define % float2(1, 2)",
    "#if __COUNTER__\n#endif", "#pragma pack_matrix(row_major)", "#include \"sub/once.h\"", "#include \"sub/once.h\"",
    "#ifdef %\nADD(3)\n#else\nADD(4)\n#endif", "#if defined(%) && B\n#include \"$\"\n#endif",
    "#if __has_include(\"extra.h\")\nADD(5)\n#endif", "#if !__has_include(<extra.h>)\nADD(2)\n#endif", "#if __SHADER_TARGET_MINOR\nADD(6)\n#endif",
    "#ifdef %\nADD(%)\n#endif", "#ifdef %\nADD(%)\n#endif", "#ifdef %\nADD(PASTE(%, ))\n#endif",
    "ADD(__LINE__)", "ADD(__COUNTER__)", "#line 500", "#line 7 \"other\"",
    "#pragma message(__FILE__)", "#warning old", "// A comment \\\nADD(8)", "#pragma once",
    "#pragma message(__FILE__)", "cbuffer @ { float2x3 @m; };\nADD(@m[1][2])", "float @;\nADD(@)",
    "#pragma dxc diagnostic push", "#pragma dxc diagnostic pop", "#pragma dxc diagnostic ignored \"-Wconversion\"",
    "float @(float2 v) { return v; }\nADD(@(9))", "float @() { static float n = 2; return n++; }\nADD(@())",
    "template <typename T> struct @ { T v; T get() { return v + v; } };\nstatic @<int> @i = { 3 };\nADD(@i.get())",
    "Texture1D<float> @;\nADD(@.mips[1][2])", "ADD(sizeof(half))", "FILLER", "FILLER",
    // These change what `BASE` has declared, which is frozen by then.
    "struct @ { float v; }; float pick(@ s) { return 2; }\nADD(pick((@)0) + pick(1))", "ADD(((Box<int>)3).get())",
    "namespace N { float @() { return one() + 4; } }\nADD(N::@())",
    "#ifndef LATE\n#define LATE\nstruct Late { float v; }; float late() { return ((Late)6).v; }\nADD(early())\n#endif",
];

/// How many of [`LINES`] come first and give no tokens themselves.
const DIRECTIVES: usize = 15;

/// Lines that are mostly errors, or that run on into the next file.
const ODD_LINES: &[&str] =
    &["namespace @ {", "}", "struct @ {}", ";", "ADD", "(2)", "ADD(lost)", "#if 1", "#endif"];

const MACROS: [&str; 3] = ["A", "B", "C"];
const HEADERS: [&str; 5] = ["0.h", "1.h", "2.h", "3.h", "4.h"];
const MAINS: [&str; 3] = ["a.hlsl", "b.hlsl", "sub/c.hlsl"];

/// The start of each main file.
const PROLOGUE: &str = "#define PASTE(a, b) a##b\n#define JOIN(a, b) PASTE(a, b)
#define ADD(x) static float JOIN(added, __COUNTER__) = sum = sum * 3 + (x);\n#include <base.h>\n";
const BASE: &str =
    "static float sum = 0; float pick(float v) { return 1; } namespace N { float one() { return 1; } }
template <typename T> struct Box { T v; T get() { return v + v; } };
struct Late; float late(); float early() { return late(); }";

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "", "", "", "", "", "", "-DUNUSED=7", "-Od", "-Wno-conversion",
    "-spirv -Zi", "-Zpr", "-T ps_6_2 -enable-16bit-types", "-flegacy-macro-expansion",
];

/// Files as lines, which edits replace.
struct Workspace {
    rng: Rng,
    files: BTreeMap<String, Vec<String>>,
    names: usize,
}

impl Workspace {
    fn new(seed: u64) -> Self {
        let mut this = Self { rng: Rng::with_seed(seed), files: BTreeMap::new(), names: 0 };
        for path in HEADERS.iter().chain(&MAINS) {
            let lines = (0..this.rng.usize(4..9)).map(|_| this.line(path)).collect();
            this.files.insert((*path).into(), lines);
        }
        this
    }

    fn pick<'a>(&mut self, items: &[&'a str]) -> &'a str {
        items[self.rng.usize(..items.len())]
    }

    fn line(&mut self, path: &str) -> String {
        // A header includes only later ones, and a main file has mostly directives.
        let first_later = HEADERS.iter().position(|&header| path.ends_with(header)).map_or(0, |at| at + 1);
        let choices = match self.rng.u8(..120) {
            0 => ODD_LINES,
            ..110 if path.ends_with(".hlsl") => &LINES[..DIRECTIVES],
            _ => LINES,
        };
        let header = if first_later < HEADERS.len() { self.pick(&HEADERS[first_later..]) } else { "empty.h" };
        self.names += 1;
        let (name, line, macro_name) = (format!("n{}_", self.names), self.pick(choices), self.pick(&MACROS));
        line.replace("FILLER", &filler("@")).replace('@', &name).replace('$', header).replace('%', macro_name)
    }

    fn edit(&mut self) {
        let path = self.pick(&[&HEADERS[..], &MAINS, &MAINS].concat());
        let (line, at) = (self.line(path), self.rng.usize(..self.files[path].len()));
        match self.rng.u8(..8) {
            // A file that hides another, or that `__has_include` asks for, comes or goes.
            0 | 2 => {
                let path = self.pick(&["extra.h", "extra.h", "sub/1.h", "sub/3.h"]);
                if self.files.remove(path).is_none() {
                    self.files.insert(path.into(), self.files.get(&path[4..]).cloned().unwrap_or_default());
                }
            }
            // The text keeps its length.
            1 => self
                .files
                .entry(path.into())
                .or_default()
                .iter_mut()
                .for_each(|it| *it = it.replace("(3)", "(7)")),
            _ => self.files.entry(path.into()).or_default()[at] = line,
        }
    }

    fn on_disk(&self) -> MemoryFiles {
        let start = MemoryFiles::default().with("base.h", BASE).with("empty.h", "").with("sub/empty.h", "");
        let start = start.with("sub/once.h", "#pragma once\n#undef C\n#define C 30");
        let start =
            HEADERS.iter().fold(start, |files, header| files.with(format!("lib/sub/{header}"), "ADD(1)"));
        self.files.iter().fold(start, |files, (path, lines)| {
            let (body, guard) = (lines.join("\n"), format!("GUARD_{}", path.replace(['/', '.'], "_")));
            let text = match path.as_str() {
                _ if path.ends_with(".hlsl") => {
                    format!("{PROLOGUE}{body}\nfloat main() : SV_Target {{ return sum; }}")
                }
                "0.h" | "2.h" | "4.h" => format!("#ifndef {guard}\n#define {guard}\n{body}\n#endif\n"),
                _ => format!("#pragma once\n{body}"),
            };
            files.with(path, text)
        })
    }
}

/// `HLSLC_SEEDS=100..900` tries other seeds.
#[test]
fn no_edit_or_flag_makes_a_result_stale() {
    let seeds = std::env::var("HLSLC_SEEDS").unwrap_or("0..8".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let (mut compilations, mut shaders, mut reuses) = (0, 0, 0);
    for seed in first.parse().unwrap()..end.parse::<u64>().unwrap() {
        let cache = HeaderCache::default();
        // The threads start with the same files, and then edit them each in its own way.
        let edit_and_compare = |thread: u64| {
            let mut workspace = Workspace::new(seed);
            workspace.rng.seed(seed << 8 | thread);
            let round = |_| {
                if workspace.rng.u8(..3) == 0 {
                    workspace.edit();
                }
                let defines =
                    [workspace.pick(&["", "-DA=1", "-DA=2"]), workspace.pick(&["", "", "-DB=1", "-DC=sum"])];
                let flags = format!("{} {}", defines.join(" "), workspace.pick(FLAGS));
                let path = workspace.pick(&MAINS);
                compare(&cache, path, &format!("-T ps_6_0 -I . -I lib {flags}"), &workspace.on_disk())
            };
            Vec::from_iter((0..40).map(round))
        };
        let results = std::thread::scope(|scope| {
            [0, 1, 2]
                .map(|thread| scope.spawn(move || edit_and_compare(thread)))
                .map(|it| it.join().unwrap())
                .concat()
        });
        compilations += results.len();
        shaders += results.iter().filter(|&&has_shader| has_shader).count();
        reuses += cache.reuses();
    }
    assert!(shaders > compilations / 2 && reuses > compilations, "{shaders} and {reuses} of {compilations}");
}

//! `hlslc --batch`, and the library's `Batch`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use hlslc::{Batch, Files, MemoryFiles, Options};

use super::{PLAIN, Project, SPIRV_MAGIC, TRUNCATING};

/// Has all that a lexer reads differently by context: skipped text, an angled name, and continued lines.
const HEADER: &str = "#pragma once
#include <empty//file.h>
#define SCALE(x) /* a comment
    of two lines */ ((x) * \\
    LEV\\
EL)
#define NOTHING
#if LEVEL > 2 // it's high
float4 tint(float4 c) { return SCALE(c) NOTHING- -1; }
#else
#warning it's low /* and an open quote hides this
    */
float4 tint(float4 c) { return SCALE(c.wzyx) + __LINE__; }
#endif
";
const USER: &str = "#include \"tint.h\"\nfloat4 main(float4 c : C) : SV_Target { return tint(c); }";

#[test]
fn gives_the_bytes_and_messages_of_single_runs_in_order() {
    let project =
        Project::new(USER).with("tint.h", HEADER).with("empty/file.h", "").with("b.hlsl", TRUNCATING);
    let mut lines = Vec::new();
    for level in 1..5 {
        for flags in ["-Fo OUT", "-spirv -Zi -Fo OUT", "-P -Fi OUT", "-Fh OUT -Fc -"] {
            let flags = flags.replace("OUT", &format!("{}.out", lines.len()));
            lines.push(format!("-T ps_6_0 -I . -D LEVEL={level} {flags} a.hlsl"));
        }
        lines.push(format!("-T ps_6_0 -Fo {}.out b.hlsl", lines.len()));
    }
    let take_outputs = |project: &Project| {
        let outputs = Vec::from_iter((0..lines.len()).map(|index| format!("{index}.out")));
        let bytes = Vec::from_iter(outputs.iter().map(|name| project.bytes(name)));
        outputs.iter().for_each(|name| std::fs::remove_file(project.path(name)).unwrap());
        bytes
    };
    let singles = Vec::from_iter(lines.iter().map(|line| project.expect(0, line)));
    let expected = take_outputs(&project);

    let project = project.with("list", lines.join("\n"));
    let batch = project.expect(0, "--batch list");
    assert_eq!(take_outputs(&project), expected);
    assert_eq!(batch.stdout, Vec::from_iter(singles.iter().flat_map(|run| run.stdout.clone())));
    assert_eq!(batch.stderr, String::from_iter(singles.iter().map(|run| run.stderr.as_str())));
    assert!(batch.stderr.contains("it's low") && batch.stderr.contains("[-Wconversion]"));
}

#[test]
fn goes_on_after_failures_and_names_their_lines() {
    let list =
        "# A comment\n-T ps_6_0 -E nope a.hlsl\n\n-bogus\n-T ps_6_0 -\ndxc @flags -Fo \"a b.spv\" a.hlsl\r\n";
    let project = Project::new(PLAIN).with("flags", "-T ps_6_0 -spirv");
    let run = project.run_with_input("--batch -", list);
    assert_eq!(run.status, 1);
    let mut rest = run.stderr.as_str();
    for part in ["`nope`", "line 2 of", "`-bogus`", "line 4 of", "standard input", "line 5 of"] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part} in order in {}", run.stderr)).1;
    }
    assert_eq!(rest, " `-` failed\n");
    assert_eq!(project.bytes("a b.spv")[..4], SPIRV_MAGIC);
}

#[test]
fn an_open_quote_fails_its_own_line() {
    let project = Project::new(PLAIN).with("list", "-T ps_6_0 -Fo \"1 a.hlsl\n-T ps_6_0 -Fo 2 a.hlsl");
    assert!(project.fails("--batch list").contains("is not closed\nhlslc: error: the command on line 1 of"));
    assert!(project.path("2").exists());
}

#[test]
fn needs_one_readable_list() {
    let project = Project::new(PLAIN).with("empty", "");
    assert!(project.expect(1, "--batch").stderr.contains("one list"));
    assert!(project.expect(1, "--batch missing").stderr.contains("cannot read `missing`"));
    assert_eq!(project.expect(0, "--batch empty").stderr, "");
}

struct Recording(MemoryFiles, Mutex<Vec<PathBuf>>);

impl Files for Recording {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.1.lock().unwrap().push(path.into());
        self.0.read(path)
    }
}

#[test]
fn the_library_reads_a_shared_header_once() {
    let files = MemoryFiles::default().with("a.hlsl", USER).with("tint.h", HEADER).with("empty/file.h", "");
    let files = Recording(files, Mutex::default());
    let options = Options::from_args(["-T", "ps_6_0"]).unwrap();
    let jobs =
        Vec::from_iter((0..8).map(|level| ("a.hlsl", options.clone().define("LEVEL", &level.to_string()))));
    let mut reported = 0;
    Batch::new(&files).compile_all(&jobs, |(path, options), output| {
        let single = hlslc::compile_file(path, options, &files.0);
        assert_eq!(output.shader.unwrap().bytes(), single.shader.unwrap().bytes());
        reported += 1;
    });
    assert_eq!(reported, jobs.len());
    assert_eq!(files.1.lock().unwrap().iter().filter(|path| path.ends_with("tint.h")).count(), 1);
}

/// Long enough to be shared. It has warnings from the parser and the checker, and depends on each dialect option.
fn long_header() -> String {
    let functions = (0..100).map(|n| format!("float step{n}(float x) {{ return x * {n} + LEVEL; }}\n"));
    String::from_iter(functions)
        + "technique Old { pass P {} }
        cbuffer Scene { float3x2 turn; half dim; float count; };
        float late(float x);
        template <typename T> T twice(T x) { return x + x + late(x); }
        struct Shade { float3 c; float red() { return c; } };
        float spin(float x);
        float4 tint(float4 c) { return step7(turn[1][0]) + sizeof(half) + 1 / 3.0 * c * dim; }
        #ifdef WRITES
        void bump() { count++; }
        #endif\n"
}

/// Each shader comes three times: to make a layer, to freeze the checker there, and to resume from that.
#[test]
fn sharing_the_checking_of_headers_changes_no_result() {
    let main = |body: &str| format!("float4 main(float4 c : C) : SV_Target {{ return {body}; }}");
    let after = |rest: &str| format!("#include \"long.h\"\n{rest}");
    let sources = [
        after(&main("tint(c)")),
        after(&format!(
            "// Longer\nfloat late(float x) {{ return -x; }} {}",
            main("twice(c.x) + step9(c.y)")
        )),
        after(&main("twice(c.x)")),
        after(&main("tnit(c)")),
        after(&main("tint(c")),
        after(&format!("float step3(float y) {{ return y; }} {}", main("c"))),
        after(&format!("float spin(float x) {{ return spin(x); }} {}", main("spin(c.x)"))),
        after(&format!(", oops; {}", main("c"))),
        format!("namespace N {{\n{}}} {}", after(""), main("N::tint(c)")),
        format!("#pragma warning(disable: 3206)\n#line 70\n{}", after(&main("tint(c)"))),
        format!("#pragma pack_matrix(row_major)\n{}", after(&main("tint(c)"))),
        format!("#define step8 step7\n{}", after(&main("tint(c)"))),
        format!("#define step8 (\n{}", after(&main("tint(c)"))),
    ];
    let files = (sources.iter().enumerate())
        .fold(MemoryFiles::default().with("long.h", long_header()), |files, (index, source)| {
            files.with(format!("{index}.hlsl"), source.as_str())
        });
    let flags = [
        "",
        "-DLEVEL=2",
        "-spirv -Zi",
        "-Zpr",
        "-enable-16bit-types",
        "-HV 2018",
        "-DWRITES",
        "-DWRITES -Gec",
        "-WX",
    ];
    let (batch, mut shaders) = (Batch::new(&files), 0);
    for flags in flags {
        let level = if flags.contains("LEVEL") { "" } else { "-DLEVEL=1" };
        let options = Options::from_args(format!("-T ps_6_2 {level} {flags}").split_whitespace()).unwrap();
        for path in (0..sources.len()).flat_map(|index| vec![format!("{index}.hlsl"); 3]) {
            let [shared, single] =
                [batch.compile_file(&path, &options), hlslc::compile_file(&path, &options, &files)].map(
                    |output| {
                        (format!("{:?}", output.diagnostics), output.shader.map(|shader| shader.bytes()))
                    },
                );
            assert_eq!(shared, single, "{path} {flags}");
            shaders += usize::from(shared.1.is_some());
        }
    }
    assert_eq!(shaders, 3 * 5 * 5);
}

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

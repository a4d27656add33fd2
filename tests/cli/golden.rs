//! `hlslc golden`.

use std::fs;

use crate::{Project, assert_has};

const SHADER: &str = "// golden-lines: 'OpExtInst '\n// golden: spirv -T ps_6_0\n// golden-defines: F=sin|cos
float main(float x : X) : SV_Target { return F(x); }\n";

fn report(project: &Project, arguments: &str) -> String {
    String::from_utf8(project.expect(1, arguments).stdout).unwrap()
}

#[test]
fn a_golden_is_missing_then_written_then_the_same() {
    let project = Project::new(SHADER).with("plain.hlsl", "// No directive: not a test.");
    assert_has(&report(&project, "golden ."), "a.hlsl.golden is missing\n\n1 missing; --update accepts");
    assert!(!project.path("a.hlsl.golden").exists());
    assert_has(&project.warns("golden --update ."), "[1/1] written");
    assert_eq!(project.prints("golden a.hlsl"), "\n1 same\n");
    insta::assert_snapshot!(project.text("a.hlsl.golden"), @r"
    hlslc golden, format 1

    ==== spirv -T ps_6_0 -DF=sin
    %v3ct = OpExtInst %float %glsl Sin %o9qz

    ==== spirv -T ps_6_0 -DF=cos
    %b1hc = OpExtInst %float %glsl Cos %o9qz
    ");
}

#[test]
fn a_difference_is_shown_under_its_compilation() {
    let project = Project::new(SHADER);
    project.prints("golden --update .");
    let project = project.with("a.hlsl", format!("#define cos tan\n{SHADER}"));
    let diff = report(&project, "golden a.hlsl");
    assert_has(&diff, "--- a.hlsl.golden\n+++ a.hlsl\n@@ spirv -T ps_6_0 -DF=cos\n");
    assert_has(
        &diff,
        "\n-%b1hc = OpExtInst %float %glsl Cos %o9qz\n+%k3ov = OpExtInst %float %glsl Tan %o9qz\n",
    );
    assert_has(&report(&project, "golden --color ."), "\x1b[32m+%");
    assert_has(&project.prints("golden --update ."), "1 rewritten");
    project.prints("golden .");
}

#[test]
fn goldens_hold_wherever_they_are_and_whatever_their_line_endings() {
    let source = "// golden: diagnostics -T ps_6_0 -I lib\n#include <bad.h>\n";
    let project = Project::new(source).with("lib/bad.h", "\nfloat x = lost;\n");
    project.prints("golden --update a.hlsl");
    assert_has(&project.text("a.hlsl.golden"), "\nlib/bad.h:2:11: error:");

    let copy =
        |moved: Project, name| moved.with(&format!("deep/{name}"), project.text(name).replace('\n', "\r\n"));
    let moved = ["a.hlsl", "a.hlsl.golden", "lib/bad.h"].into_iter().fold(Project::new(""), copy);
    assert_has(&moved.prints(&format!("golden {}", moved.path("deep").display())), "1 same");
}

#[test]
fn stale_goldens_are_removed_and_those_of_other_tools_are_not() {
    let project = Project::new(SHADER).with("b.hlsl", SHADER).with("other.hlsl.golden", "Not ours.");
    project.prints("golden --update .");
    fs::remove_file(project.path("b.hlsl")).unwrap();
    let project = project.with("a.hlsl", "// The directives are gone.");
    assert_has(&report(&project, "golden ."), "2 stale");
    assert_has(&project.prints("golden --update ."), "2 removed");
    assert!(!project.path("a.hlsl.golden").exists() && project.path("other.hlsl.golden").exists());
}

#[test]
fn an_update_that_fails_leaves_the_golden_alone() {
    let ours = "hlslc golden, format 1\nold\n";
    for (source, stored, reason) in [
        (SHADER.replace("|cos", "|lost"), ours, "-DF=lost: it does not compile"),
        (SHADER.replace("OpExtInst", "OpLost"), ours, "leaves nothing of the listing"),
        (SHADER.replace("spirv", "spriv"), ours, "a.hlsl:2:1: error: `spriv` is not a stage"),
        (SHADER.replace("spirv", "dxil -spirv"), ours, "another target than DXIL"),
        (SHADER.into(), "hlslc golden, format 2\n", "needs a later release"),
        (SHADER.into(), "Notes\n", "not one of hlslc's golden files"),
    ] {
        let project = Project::new(source).with("a.hlsl.golden", stored);
        assert_has(&report(&project, "golden --update ."), reason);
        assert_eq!(project.text("a.hlsl.golden"), stored);
    }
}

#[test]
fn finding_nothing_to_test_is_an_error() {
    let project = Project::new("");
    assert_has(&project.fails("golden ."), "found no shader");
    assert_has(&project.fails("golden nowhere"), "nowhere");
    assert_has(&project.fails("golden --updat ."), "unknown flag `--updat`");
}

#[test]
fn no_test_is_passed_over_in_silence() {
    let project =
        Project::new(SHADER.replace("// golden", "/// golden")).with("b.usf", SHADER).with("c.usf", "");
    let run = project.expect(0, "golden --update a.hlsl b.usf c.usf");
    assert_eq!(run.stdout, b"\n2 written\n");
    assert_has(&run.stderr, "c.usf has no `// golden:` comment");
    assert_has(&project.prints("golden ."), "2 same");
    assert_has(
        &report(&project.with("d.hlsl", "int x; // golden: ir -T ps_6_0"), "golden ."),
        "d.hlsl:1:1: error:",
    );
}

#[cfg(unix)]
#[test]
fn links_to_folders_are_followed_once() {
    let project = Project::new("").with("real/a.hlsl", SHADER).with("top/readme", "");
    for (target, link) in
        [("../real", "top/one"), ("../real", "top/two"), (".", "top/loop"), ("no", "top/lost")]
    {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_has(&report(&project, "golden top"), "\n1 missing");
}

/// The stored file was written by release 0.1.0, from a shader whose code leaves a compiler no choices.
#[test]
fn a_golden_file_of_the_first_release_still_holds() {
    let project = Project::new(include_str!("format-1/shader.txt"))
        .with("a.hlsl.golden", include_str!("format-1/stored.txt"));
    assert_eq!(project.prints("golden ."), "\n1 same\n");
}

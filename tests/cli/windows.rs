//! What only Windows has: drives, devices and names that ignore letter case. `scripts/test-windows` runs these.

use crate::{PLAIN, Project, assert_has};

#[test]
fn paths_may_have_drives_backslashes_and_any_letters() {
    let project = Project::new("")
        .with("ścieżka/影.hlsl", format!("#include <sub\\größe.h>\n{PLAIN}"))
        .with("inc/sub/größe.h", "");
    let root = project.0.path().display().to_string();
    assert_eq!(&root[1..3], r":\");
    let run =
        format!(r#"-T ps_6_0 "{root}\ścieżka\影.hlsl" -I "{root}\inc\\" -Fo "{root}\inc\ä.dxil" -MF rule"#);
    let project = project.with("flags", run);
    project.prints("@flags");
    assert_eq!(project.bytes("inc/ä.dxil")[..4], *b"DXBC");
    let rule = project.text("rule");
    assert!(rule.starts_with(&format!("{}:/", &root[..1])) && rule.ends_with("/inc/sub/größe.h\n"), "{rule}");
}

#[test]
fn a_device_is_written_to_and_not_replaced() {
    let project = Project::new(PLAIN);
    for device in ["NUL", "nul", r"\\.\NUL"] {
        assert_eq!(project.prints(&format!("-T ps_6_0 a.hlsl -Fo {device} -Fe {device}")), "");
    }
    assert_eq!(std::fs::read_dir(&project.0).unwrap().count(), 1);
}

#[test]
fn an_old_output_is_replaced() {
    let project = Project::new(PLAIN).with("out", "old");
    project.prints("-T ps_6_0 a.hlsl -Fo out");
    assert_eq!(project.bytes("out")[..4], *b"DXBC");
}

#[test]
fn another_letter_case_names_the_same_file() {
    let project = Project::new(format!("#include \"h.h\"\n#include \"H.H\"\n{PLAIN}"))
        .with("h.h", "#pragma once\nstruct S {};");
    assert_eq!(project.warns("-T ps_6_0 -WX a.hlsl -Fo out"), "");
    assert_has(&project.fails("-T ps_6_0 a.hlsl -Fo A.HLSL"), "is an input");
    assert_has(&project.fails("-T ps_6_0 a.hlsl -Fo new -Fc NEW"), "two outputs");
}

/// A program's first thread has only 1 or 2 MiB on Windows, unless the linker is told otherwise.
#[test]
fn the_command_has_the_stack_that_it_has_on_linux() {
    let program = std::fs::read(env!("CARGO_BIN_EXE_hlslc")).unwrap();
    let word = |at: usize| u32::from_le_bytes(*program[at..].first_chunk().unwrap()) as usize;
    let (pe_header, stack_reserve) = (word(0x3C), 0x60);
    assert_eq!(word(pe_header + stack_reserve), 8 << 20);

    let nested = format!("{}x{}", "(-".repeat(240), ")".repeat(240));
    Project::new(format!("float main(float x : X) : SV_Target {{ return {nested}; }}"))
        .prints("-T ps_6_0 a.hlsl");
}

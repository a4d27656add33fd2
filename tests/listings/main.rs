//! The library's listings: a snapshot of every stage, and the promises that make them fit for diffs.

use std::collections::HashSet;

use hlslc::golden::{Stage, listing};
use hlslc::{FileSystem, MemoryFiles};
use insta::assert_snapshot;

/// The stages whose listings number their values.
const NUMBERED: [Stage; 5] = [Stage::Ir, Stage::OptimisedIr, Stage::Spirv, Stage::Dxil, Stage::Amdgpu];

const HEADER: &str = "\
Texture2D<float2> image : register(t1);
float2 fetch(uint level, uint2 at) { return image.mips[level][at]; }
";

const SHADER: &str = "\
#include \"lib/fetch.hlsli\"
cbuffer Settings { uint levels; };

float main(float4 position : SV_Position) : SV_Target {
    float sum = 0;
    for (uint level = 0; level < levels; level++) {
        float texel = fetch(level, uint2(position.xy) >> level);
        sum += texel;
    }
    return sum;
}
";

/// Lists [`SHADER`], which lies in `folder` and has the given line endings.
fn list_from(folder: &str, line_ending: &str, stage: Stage) -> String {
    let path = format!("{folder}sum.hlsl");
    let files = MemoryFiles::default()
        .with(&path, SHADER.replace('\n', line_ending))
        .with(format!("{folder}lib/fetch.hlsli"), HEADER.replace('\n', line_ending));
    listing(path, stage, ["-T", "ps_6_0"], &files).unwrap()
}

#[test]
fn every_stage_has_its_snapshot() {
    for stage in [Stage::Ast, Stage::Diagnostics].into_iter().chain(NUMBERED) {
        assert_snapshot!(stage.name(), list_from("", "\n", stage), "sum.hlsl");
    }
}

#[test]
fn neither_folder_nor_line_ending_shows() {
    for stage in [Stage::Ast, Stage::Diagnostics].into_iter().chain(NUMBERED) {
        assert_eq!(list_from("/far/away/", "\r\n", stage), list_from("", "\n", stage));
    }
}

#[test]
fn a_failed_compilation_has_only_diagnostics() {
    let files = MemoryFiles::default().with("a.hlsl", "float main() : SV_Target { return lost; }");
    let errors = listing("a.hlsl", Stage::Diagnostics, ["-T", "ps_6_0"], &files).unwrap();
    assert!(errors.starts_with("a.hlsl:1:35: error:"), "{errors}");
    assert_eq!(listing("a.hlsl", Stage::Spirv, ["-T", "ps_6_0"], &files), Err(errors));
}

#[test]
fn the_examples_compile_without_a_word() {
    for (name, flags) in [
        ("lit", "-T vs_6_0 -E transform"),
        ("lit", "-T ps_6_0"),
        ("depth_pyramid", "-T cs_6_0"),
        ("histogram", "-T cs_6_0"),
    ] {
        let path = format!("{}/../examples/{name}.hlsl", env!("CARGO_MANIFEST_DIR"));
        for flags in [flags.into(), format!("{flags} -spirv")] {
            assert_eq!(listing(&path, Stage::Diagnostics, flags.split(' '), &FileSystem).as_deref(), Ok(""));
        }
    }
}

/// A long shader in which every statement feeds the next, with `edit` in place of one near the start.
fn long_listing(edit: &str, stage: Stage) -> String {
    let statement = |index| match index % 4 {
        _ if index == 5 => edit.into(),
        0 => format!("x += image.Load(int3({index}, at, 0));"),
        1 => "x = sin(x) * x;".into(),
        2 => format!("[branch] if (x > {index}) x = sqrt(x);"),
        _ => format!("[loop] for (int i = {index}; i < at; i++) x = frac(x + i);"),
    };
    let source = format!(
        "Texture2D<float> image; float main(float x : X, nointerpolation int at : AT) : SV_Target {{ {} return x; }}",
        (0..80).map(statement).collect::<String>()
    );
    listing("long.hlsl", stage, ["-T", "ps_6_0"], &MemoryFiles::default().with("long.hlsl", source)).unwrap()
}

#[test]
fn an_edit_changes_only_nearby_lines() {
    let edits = [
        "",
        "x = cos(x) * x;",
        "x = sin(x) * x; x = sin(x) * x;",
        "x += image.Load(int3(at, 1000, 2));",
        "[branch] if (x < 0) x = exp2(x);",
        "[loop] while (x > at) x /= 3;",
    ];
    for stage in NUMBERED {
        let before = long_listing("x = sin(x) * x;", stage);
        for edit in edits {
            let after = long_listing(edit, stage);
            let kept: HashSet<&str> = after.lines().collect();
            let lost = || before.lines().enumerate().filter(|(_, line)| !kept.contains(line));
            // DXIL's hints on the changed branches are defined at its end.
            let rows: Vec<_> =
                lost().filter(|(_, line)| !line.starts_with('!')).map(|(row, _)| row).collect();
            let is_local = rows[rows.len() - 1] - rows[0] < 40 && lost().count() < 30;
            assert!(
                before.lines().count() > 400 && is_local,
                "{stage:?}: `{edit}` changed the lines {rows:?}"
            );
        }
    }
}

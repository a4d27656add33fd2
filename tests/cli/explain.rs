//! `hlslc explain`, and the tutorial that is made of its output.

use crate::Project;

/// A fenced `hlsl` block is a file, named by its first line. A `console` block is a command and lines that
/// it prints, in order and with none between them except where the block has `…`.
#[test]
fn tutorial_listings_are_what_the_compiler_prints() {
    let tutorial = include_str!("../../docs/resources.md").replace("\r\n", "\n");
    let (mut project, mut commands) = (Project::new(""), 0);
    for block in tutorial.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        let (first, rest) = body.split_once('\n').unwrap();
        if language == "hlsl" {
            project = project.with(first.strip_prefix("// ").unwrap(), body);
            continue;
        }
        let run = project.run_with_input(&first.strip_prefix("$ hlslc ").unwrap().replace('\'', ""), "");
        let printed = String::from_utf8(run.stdout).unwrap() + &run.stderr;
        let mut unread = printed.as_str();
        for excerpt in rest.split("…\n") {
            unread = unread
                .split_once(excerpt)
                .unwrap_or_else(|| panic!("`{first}` does not print\n{excerpt}\nbut\n{printed}"))
                .1;
        }
        commands += 1;
    }
    assert!(commands > 5);
}

#[test]
fn every_listed_type_can_be_explained() {
    let project = Project::new("");
    let list = project.prints("explain");
    assert!(list.lines().count() > 40);
    for name in list.lines().map(|line| line.split(['<', ' ']).next().unwrap()) {
        assert!(project.prints(&format!("explain {name}")).starts_with(&format!("struct {name}")), "{name}");
    }
}

#[test]
fn a_line_of_an_include_is_followed_through_the_shader_that_uses_it() {
    let project = Project::new("#include \"inc/fetch.hlsli\"\n[[vk::binding(7, 1)]] Texture1D t;\nfloat4 main() : SV_Target { return FETCH(t); }")
        .with("inc/fetch.hlsli", "#define FETCH fetch\nfloat4 fetch(Texture1D from) {\n    return from.mips[2][5];\n}");
    let text = project.prints("explain fetch.hlsli:3 a.hlsl -T ps_6_0");
    for expected in [
        "`t` is the Texture1D declared at a.hlsl:2",
        "set 1, binding 7: `vk::binding`",
        "OpImageFetch",
        "textureLoad",
        "image.load.mip.1d",
    ] {
        assert!(text.contains(expected), "no {expected} in {text}");
    }
    assert!(
        project
            .prints("explain a.hlsl:3 -T ps_6_0")
            .contains("`fetch` does belongs to its own lines, from inc/fetch.hlsli:2")
    );
}

#[test]
fn what_cannot_be_explained_says_why() {
    let project =
        Project::new("float4 main() : SV_Position {\n    return 1;\n}\nfloat unused() { return 2; }");
    let rows = [
        ("explain Textur2D", "did you mean `Texture2D`?"),
        ("explain float4", "not a resource type"),
        ("explain a.hlsl", "FILE:LINE"),
        ("explain a.hlsl:2", "no target profile"),
        ("explain a.hlsl:9 -T vs_6_0", "has no line 9"),
        ("explain b.hlsl:1 -T vs_6_0", "cannot read"),
    ];
    for (arguments, expected) in rows {
        let complaint = project.expect(1, arguments).stderr;
        assert!(complaint.contains(expected), "{arguments}: {complaint}");
    }
    assert!(project.prints("explain a.hlsl:4 -T vs_6_0").contains("makes no code"));
    assert!(project.prints("explain a.hlsl:2 -T vs_6_0").contains("does not compile for this target"));
}

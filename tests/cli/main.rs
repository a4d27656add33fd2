//! The command as a build system meets it: arguments and files in; files, messages and a status out.

mod batch;
mod cache;
mod explain;
mod flags;
mod golden;
mod manual;
mod outputs;
mod stages;
#[cfg(windows)]
mod windows;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const PLAIN: &str = "float4 main() : SV_Target { return 1; }";
/// Draws the warning `conversion`.
const TRUNCATING: &str = "float2 main(float3 p : P) : SV_Target { return p; }";
const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// A directory in which to run the command.
struct Project(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Project {
    fn new(source: impl AsRef<[u8]>) -> Self {
        Self(tempfile::tempdir().unwrap()).with("a.hlsl", source)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run_with_input(&self, arguments: &str, input: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Run { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
    }

    /// Runs a command that must end with `status`.
    #[track_caller]
    fn expect(&self, status: i32, arguments: &str) -> Run {
        let run = self.run_with_input(arguments, "");
        assert_eq!(run.status, status, "{}", run.stderr);
        run
    }

    #[track_caller]
    fn prints(&self, arguments: &str) -> String {
        String::from_utf8(self.expect(0, arguments).stdout).unwrap()
    }

    #[track_caller]
    fn warns(&self, arguments: &str) -> String {
        self.expect(0, arguments).stderr
    }

    #[track_caller]
    fn fails(&self, arguments: &str) -> String {
        self.expect(1, arguments).stderr
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[test]
fn a_source_that_is_large_enough_to_change_the_heap_gives_the_same_bytes() {
    let header =
        String::from_iter((0..8000).map(|index| format!("float f{index}() {{ return {index}; }}\n")));
    let source = "#include \"a.h\"\nfloat main() : SV_Target { return f7999(); }";
    let project = Project::new(source).with("a.h", "float f7999() { return 7999; }");
    let small = project.expect(0, "-T ps_6_0 a.hlsl -Fo -").stdout;
    assert_eq!(project.with("a.h", header).expect(0, "-T ps_6_0 a.hlsl -Fo -").stdout, small);
}

#[test]
fn every_spelling_of_the_flags_gives_the_same_bytes() {
    let project = Project::new("float4 go() : SV_Target { return N; }")
        .with("flags", "# comment\r\n-T ps_6_0 \"-E\" go\r\n@more")
        .with("more", "-D \"N=1 + 1\"");
    project.prints("-T ps_6_0 -E go -D N=2 -Fo 1 a.hlsl");
    project.prints("a.hlsl /Tps_6_0 /Ego /DN=2 /Fo2 /nologo");
    project.prints(&format!("@flags -Fo 3 {}", project.path("a.hlsl").display()));
    assert_eq!(project.bytes("1")[..4], *b"DXBC");
    assert_eq!([project.bytes("2"), project.bytes("3")], [project.bytes("1"), project.bytes("1")]);
}

#[test]
fn bad_command_lines_say_what_is_wrong() {
    let project = Project::new(PLAIN).with("loop", "@loop");
    for (arguments, message) in [
        ("a.hlsl", "no target profile"),
        ("-T ps_6_0", "no input file"),
        ("-T ps_6_0 b.hlsl", "cannot read `b.hlsl`"),
        ("-T ps_6_0 a.hlsl b.hlsl", "more than one input file"),
        ("-T ps_6_0 -frobnicate a.hlsl", "unknown flag `-frobnicate`"),
        ("-T ps_6_0 a.hlsl -fvk-t-shift 1", "must be followed by <shift> <space>"),
        ("-T ps_6_0 -HV 2020 a.hlsl", "it takes 2016, 2017, 2018, 2021"),
        ("-T ps_6_0 -enable-16bit-types a.hlsl", "needs shader model 6.2"),
        ("-T ps_6_0 -metal a.hlsl", "`-metal` is not supported"),
        ("-Tfoo a.hlsl", "`-T` cannot be `foo`"),
        ("@loop", "name itself"),
    ] {
        assert_has(&project.fails(arguments), message);
    }
    assert_has(
        &project.warns("-T ps_6_0 -WX -Qpdb_in_private a.hlsl"),
        "warning: -Qpdb_in_private is ignored",
    );
    assert_has(&project.warns("-T ps_6_0 /ftime-trace a.hlsl"), "warning: /ftime-trace is ignored");
}

#[test]
fn a_stage_goes_to_the_file_that_is_named() {
    let project = Project::new(PLAIN);
    assert_eq!(project.prints("-T ps_6_0 -fcgl -Fo ir a.hlsl"), "");
    assert_eq!(project.text("ir"), project.prints("-T ps_6_0 -fcgl a.hlsl"));
    assert_eq!(project.prints("-Po text a.hlsl"), "");
    assert_has(&project.text("text"), PLAIN);
}

#[test]
fn listing_header_and_object_agree() {
    let project = Project::new(PLAIN);
    assert_eq!(project.prints("-T ps_6_0 -spirv a.hlsl -Fo o -Fc c -Fh h -Vn lit.frag"), "");
    assert_eq!(project.prints("-T ps_6_0 -spirv a.hlsl"), project.text("c"));
    let header = project.text("h");
    let array =
        header.strip_prefix("const unsigned char lit_frag[] = {").unwrap().strip_suffix(",\n};\n").unwrap();
    let bytes: Vec<_> =
        array.split(',').map(|byte| u8::from_str_radix(&byte.trim()[2..], 16).unwrap()).collect();
    assert_eq!(bytes[..4], SPIRV_MAGIC);
    assert_eq!(bytes, project.bytes("o"));
}

#[test]
fn standard_input_and_output() {
    let run = Project::new("").run_with_input("-T ps_6_0 -spirv - -Fo /dev/stdout", PLAIN);
    assert_eq!(run.stdout[..4], SPIRV_MAGIC);
}

#[test]
fn a_failure_leaves_old_outputs_whole_and_nothing_else() {
    let project = Project::new(PLAIN).with("bad.hlsl", "oops").with("out", "old");
    project.fails("-T ps_6_0 bad.hlsl -Fo out");
    assert_has(
        &project.fails("-T ps_6_0 a.hlsl -Fo out -Fc absent/listing"),
        "cannot write `absent/listing`",
    );
    assert_eq!(project.text("out"), "old");
    assert_eq!(fs::read_dir(&project.0).unwrap().count(), 3);
}

#[cfg(unix)]
#[test]
fn a_link_or_a_device_is_written_through() {
    let project = Project::new(PLAIN).with("real", "old");
    std::os::unix::fs::symlink("real", project.path("link")).unwrap();
    project.prints("-T ps_6_0 -spirv a.hlsl -Fo link -Fc /dev/null");
    assert_eq!(project.bytes("real")[..4], SPIRV_MAGIC);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_closed_pipe_is_an_error_that_replaces_nothing() {
    let project = Project::new(PLAIN).with("out", "old");
    assert_has(&project.fails("-T ps_6_0 a.hlsl -Fo out -Fc /dev/full"), "cannot write `/dev/full`");
    let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
    command.args(["-Tps_6_0", "-", "-Fo", "out", "-Fc", "-"]).current_dir(&project.0);
    // Its listing is too long for a pipe to hold, even one that a child of another test has open for a moment.
    let source = "float4 main(float a : A) : SV_Target { [unroll] for (int i = 0; i < 4000; i++) a = sin(a); return a; }";
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "cannot write to standard output");
    assert_eq!((output.status.code(), project.text("out")), (Some(1), "old".into()));
}

#[test]
fn a_compiled_shader_reads_back_as_its_listing() {
    let project = Project::new(
        "RWBuffer<uint> b; groupshared uint g[4]; static const int table[] = { 1, -2, 3 };
         [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
             [loop] for (uint n = 0; n < b[i]; n++) InterlockedAdd(g[1], table[n]);
             switch (i) { case 1: b[0] = g[i] * 0.5; break; case 7: b[1] = i > b[2] ? 3 : i; }
         }",
    );
    for (target, start) in [("", "target datalayout"), ("-spirv", "; SPIR-V")] {
        project.prints(&format!("-T cs_6_0 a.hlsl {target} -Fo o -Fc c"));
        let code = |text: String| text[text.find(start).unwrap()..].to_owned();
        assert_eq!(code(project.prints("-dumpbin o")), code(project.text("c")));
        fs::write(project.path("cut"), &project.bytes("o")[..70]).unwrap();
        assert_has(&project.fails("-dumpbin cut"), "cut short");
    }
    assert_has(&project.fails("-dumpbin a.hlsl"), "neither a DXIL container nor a SPIR-V module");
}

#[test]
fn errors_show_the_way_through_macros_and_includes() {
    let project =
        Project::new("#include \"h.hlsli\"").with("h.hlsli", "#define SUM(a) (a + )\n\nint x = SUM(1);");
    let expected = "\
h.hlsli:3:9: error: expected an expression, found `)`
   ╭─[ h.hlsli:3:9 ]
 3 │int x = SUM(1);
   │        ╰────── here
h.hlsli:1:21: note: in the macro `SUM`
   ╭─[ h.hlsli:1:21 ]
 1 │#define SUM(a) (a + )
   │                    ╰─ here
a.hlsl:1:10: note: included from here
";
    assert_eq!(project.fails("-T ps_6_0 a.hlsl"), expected);
    assert_has(&project.fails("-T ps_6_0 a.hlsl -fcolor-diagnostics"), "\x1b[31merror:");

    assert_eq!(project.fails("-T ps_6_0 a.hlsl --diagnostics-format json -Fe log"), "");
    let error: Value = serde_json::from_str(&project.text("log")).unwrap();
    assert_eq!(error["severity"], "error");
    assert_eq!(error["location"], json!({ "file": "h.hlsli", "line": 3, "column": 9, "end_column": 15 }));
}

#[test]
fn warnings_obey_flags_and_pragmas() {
    let silenced = format!("#pragma dxc diagnostic ignored \"-Wconversion\"\n{TRUNCATING}");
    let project = Project::new(TRUNCATING).with("b.hlsl", silenced);
    assert_has(&project.warns("-T ps_6_0 a.hlsl"), "a.hlsl:1:48: warning:");
    assert_has(&project.warns("-T ps_6_0 a.hlsl -WX -Wno-error=conversion"), "[-Wconversion]");
    assert_has(&project.fails("-T ps_6_0 a.hlsl -WX"), "a.hlsl:1:48: error:");
    assert_has(&project.fails("-T ps_6_0 a.hlsl -Werror=conversion"), "a.hlsl:1:48: error:");
    for arguments in
        ["a.hlsl -WX -Wno-conversion", "a.hlsl -no-warnings", "a.hlsl -no-warnings -WX", "b.hlsl -WX"]
    {
        assert_eq!(project.warns(&format!("-T ps_6_0 {arguments}")), "");
    }
}

#[test]
fn predefined_macros_describe_the_compilation() {
    let project = Project::new(
        "__SHADER_TARGET_STAGE __SHADER_TARGET_MINOR __HLSL_VERSION __SPIRV_MINOR_VERSION__ A B",
    );
    project.prints("-P a.hlsl -T cs_6_6 -HV 2018 -spirv -fspv-target-env=vulkan1.2 -DA -DB=");
    assert_eq!(project.text("a.i"), "#line 1 \"a.hlsl\"\n5 6 2018 5 1\n");
}

#[test]
fn a_built_in_header_is_no_dependency_and_gives_way_to_a_file() {
    let project =
        Project::new("#include <vk/spirv.h>\n__has_feature(hlsl_vk_buffer_pointer) __has_feature(other)");
    assert_eq!(project.prints("-M -spirv a.hlsl -Fo o"), "o: \\\n  a.hlsl\n");
    assert!(project.prints("-P -Fi - -spirv a.hlsl").ends_with("\n1 0\n"));
    let own = project.with("vk/spirv.h", "own").prints("-P -Fi - a.hlsl");
    assert!(own.contains("\nown\n") && own.ends_with("\n0 0\n"), "{own}");
}

#[test]
fn includes_are_sought_beside_each_includer_and_then_in_order() {
    let project = Project::new("#include \"sub\\b.h\"\n#include <c.h>")
        .with("sub/b.h", "#include \"c.h\"\n#include \"d.h\"")
        .with("sub/c.h", "beside")
        .with("d.h", "above")
        .with("one/c.h", "first")
        .with("two/c.h", "second");
    let text = project.prints("-P -Fi - a.hlsl -I .\\one -I two");
    assert_eq!(
        text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>(),
        ["beside", "above", "first"]
    );
}

/// Elsewhere the file system itself may ignore letter case.
#[cfg(target_os = "linux")]
#[test]
fn an_include_may_differ_in_letter_case() {
    let project = Project::new(format!("#include \"INC/h.h\"\n#include \"inc/../inc/H.h\"\n{PLAIN}"))
        .with("inc/H.h", "#pragma once\nstruct S {};");
    assert_has(&project.warns("-T ps_6_0 a.hlsl"), "a.hlsl:1:10: warning: this path differs in letter case");
    assert_has(&project.warns("-T ps_6_0 a.hlsl -WX"), "warning: this path differs in letter case");
    project.fails("-T ps_6_0 a.hlsl -Werror=nonportable-include-path");
    assert_has(&project.with("inc/h.H", "").fails("-T ps_6_0 a.hlsl"), "could be `inc/H.h` or `inc/h.H`");
}

#[test]
fn a_folder_is_listed_once_however_many_includes_differ_in_case() {
    use hlslc::Files;

    struct Counting(hlslc::MemoryFiles, std::cell::Cell<usize>);
    impl Files for Counting {
        fn read(&self, path: &std::path::Path) -> std::io::Result<Vec<u8>> {
            self.0.read(path)
        }

        fn list(&self, directory: &std::path::Path) -> Vec<std::ffi::OsString> {
            self.1.update(|count| count + 1);
            self.0.list(directory)
        }
    }
    let files = (0..50).fold(hlslc::MemoryFiles::default(), |files, n| files.with(format!("inc/h{n}.h"), ""));
    let source = String::from_iter((0..50).map(|n| format!("#include \"INC/H{n}.h\"\n"))) + PLAIN;
    let files = Counting(files, 0.into());
    let output = hlslc::compile("a.hlsl", source, &hlslc::Options::from_args(["-Tps_6_0"]).unwrap(), &files);
    assert_eq!((output.dependencies.len(), files.1.get()), (51, 2));
}

#[test]
fn the_encoding_of_a_file_changes_nothing() {
    let source = format!("// é\r\n{PLAIN}");
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{source}").encode_utf16().flat_map(bytes).collect();
    let expected = Project::new(PLAIN).prints("-T ps_6_0 a.hlsl");
    let mac = format!("// a\r{PLAIN}\r").into();
    let mixed = format!("// a\n// b\r#define A \\\r\r\n oops\r\r{PLAIN}\n").into();
    let legacy = [b"/* \xe9\xff */", PLAIN.as_bytes()].concat();
    for bytes in [
        format!("\u{feff}{source}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        legacy,
        mac,
        mixed,
    ] {
        assert_eq!(Project::new(bytes).prints("-T ps_6_0 a.hlsl"), expected);
    }
}

#[test]
fn dependencies_are_a_rule_for_make() {
    let project = Project::new(format!("#include \"é $#.h\"\n{PLAIN}")).with("é $#.h", "");
    let rule = "a.spv: \\\n  a.hlsl \\\n  é\\ $$\\#.h\n";
    assert_eq!(project.prints("-M a.hlsl -Fo a.spv"), rule);
    project.prints("-T ps_6_0 -spirv a.hlsl -Fo a.spv -MD");
    project.prints("-T ps_6_0 -spirv a.hlsl -Fo a.spv -MF rule");
    assert_eq!([project.text("a.d"), project.text("rule")], [rule, rule]);
}

#[cfg(unix)]
#[test]
fn a_colon_in_a_rule_is_escaped() {
    assert_eq!(Project::new(PLAIN).prints("-M a.hlsl -Fo a:b"), "a\\:b: \\\n  a.hlsl\n");
}

#[test]
fn a_root_signature_can_come_from_a_macro() {
    let project = Project::new(format!("#define ROOT \"CBV(b0)\"\n{PLAIN}"));
    let has_part = |flags| {
        let container = project.expect(0, &format!("-T ps_6_0 a.hlsl -Fo - {flags}")).stdout;
        container.windows(4).any(|name| name == b"RTS0")
    };
    assert!(has_part("-rootsig-define ROOT"));
    assert!(!has_part("-rootsig-define ROOT -Qstrip_rootsignature"));
    assert_has(&project.warns("-T ps_6_0 a.hlsl -rootsig-define OTHER"), "`OTHER`");
}

#[test]
fn reflection_has_one_shape_for_both_targets() {
    let project = Project::new(
        "cbuffer Frame : register(b1, space2) { float scale; row_major float2x3 turn; };
         Texture2D<float2> unused[4] : register(t5);
         RWBuffer<float> result : register(u3);
         [numthreads(8, 4, 1)] void main(uint i : SV_GroupIndex) { result[i] = scale * turn[1][2]; }",
    );
    for target in ["", "-spirv"] {
        let json: Value =
            serde_json::from_str(&project.prints(&format!("-T cs_6_0 a.hlsl --reflect - {target}"))).unwrap();
        assert_eq!(json["thread_group_size"], json!([8, 4, 1]));
        let summary =
            |resource: &Value| json!(["name", "kind", "used", "binding", "count"].map(|key| &resource[key]));
        let expected = json!([
            ["Frame", "ConstantBuffer", true, 1, 1],
            ["unused", "Texture2D", false, 5, 4],
            ["result", "RWBuffer", true, 3, 1]
        ]);
        assert_eq!(json["resources"].as_array().unwrap().iter().map(summary).collect::<Value>(), expected);
        assert_eq!(json["resources"][0]["set"], 2);
        let turn = json!({
            "name": "turn",
            "offset": 16,
            "layout": { "kind": "matrix", "scalar": "float", "rows": 2, "columns": 3, "row_stride": 16, "column_stride": 4 },
        });
        assert_eq!(json["resources"][0]["layout"]["members"][1], turn);
    }
}

#[test]
fn reflection_lists_push_and_specialization_constants() {
    let project = Project::new(
        "struct P { float a; float b; }; [[vk::push_constant]] P push; [[vk::constant_id(7)]] const int k = -2;
         float4 main(float2 uv : TEXCOORD3) : SV_Target { return push.b * k * uv.y; }",
    );
    let json: Value = serde_json::from_str(&project.prints("-T ps_6_0 -spirv a.hlsl --reflect -")).unwrap();
    assert_eq!(json["push_constants"]["layout"]["members"][1]["offset"], 4);
    assert_eq!(
        json["specialization_constants"],
        json!([{ "name": "k", "id": 7, "type": "int", "default": -2 }])
    );
    assert_eq!((&json["inputs"][0]["indices"], &json["inputs"][0]["location"]), (&json!([3]), &json!(0)));
}

#[test]
fn the_library_gives_what_the_command_gives() {
    fn assert_shareable<T: Send + Sync>(_: &T) {}

    let source = "#include <Value.h>\nfloat4 go() : SV_Target { return VALUE; }";
    let project = Project::new(source).with("inc/Value.h", "#define VALUE N");
    let options = hlslc::Options::from_args(["-Tps_6_0"])
        .unwrap()
        .entry("go")
        .define("N", "2")
        .include_directory("inc");
    let files = hlslc::MemoryFiles::default().with("a.hlsl", source).with("inc/value.h", "#define VALUE N");
    let output = hlslc::compile_file("a.hlsl", &options, &files);
    assert_shareable(&(&options, &files, &output));
    assert_eq!(output.diagnostics[0].name, Some("nonportable-include-path"));
    assert_eq!(
        output.shader.unwrap().bytes(),
        project.expect(0, "-Tps_6_0 -Ego -DN=2 -Iinc a.hlsl -Fo -").stdout
    );
    assert!(hlslc::Options::from_args(["-Tps_6_0", "-Fo", "out"]).is_err());
}

#[test]
fn a_render_target_without_a_value_draws_a_warning() {
    let source = "struct V { float4 a : SV_Target0; float2 b[2] : SV_Target1; float c : SV_Target3; };
        V main(float4 p : P) { V v; v.a = p; v.b[0] = 0; v.b[1].x = 1; return v; }";
    for target in ["", "-spirv"] {
        let stderr = Project::new(source).expect(0, &format!("-T ps_6_0 {target} a.hlsl")).stderr;
        assert!(stderr.contains("`SV_Target1` is only partly written"), "{stderr}");
        assert!(stderr.contains("`SV_Target3` is never written"), "{stderr}");
        assert!(!stderr.contains("`SV_Target0`"), "{stderr}");
    }
}

//! The language server, through the protocol and through Neovim.

mod editor;

use std::process::{Command, ExitCode, Stdio};

use editor::Editor;
use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};

const COMMON: &str = "\
struct Base { float2 uv; };
struct Light : Base { float3 direction; uint kind : 4; float power(float scale) { return scale; } };
cbuffer Frame : register(b2) { float exposure; float rows[2]; float3 tint; };
Texture2D<float4> sky : register(t3);
StructuredBuffer<Light> lights;
#define BRIGHT(x) (x * exposure)
namespace Fog { static const float DENSITY = 0.25; float amount(float depth, float2 range) { return depth; } }
";

fn main() -> ExitCode {
    let tests: &[(&str, fn())] = &[
        ("diagnostics_follow_unsaved_text", diagnostics_follow_unsaved_text),
        ("a_header_is_seen_through_its_includer", a_header_is_seen_through_its_includer),
        ("the_list_gives_flags_and_is_checked_whole", the_list_gives_flags_and_is_checked_whole),
        ("definitions_are_found_despite_errors", definitions_are_found_despite_errors),
        ("references_reach_into_macros_and_other_units", references_reach_into_macros_and_other_units),
        ("members_complete_in_half_written_code", members_complete_in_half_written_code),
        ("names_complete_by_scope", names_complete_by_scope),
        ("signatures_mark_the_argument", signatures_mark_the_argument),
        ("hover_gives_types_layouts_and_bindings", hover_gives_types_layouts_and_bindings),
        ("hover_gives_the_instructions_of_an_access", hover_gives_the_instructions_of_an_access),
        ("the_outline_nests_and_inactive_lines_are_marked", the_outline_nests_and_inactive_lines_are_marked),
        ("bad_messages_end_nothing", bad_messages_end_nothing),
        ("absurd_lengths_and_texts_end_nothing", absurd_lengths_and_texts_end_nothing),
        ("a_lone_header_needs_no_set_up", a_lone_header_needs_no_set_up),
        ("every_question_is_answered_on_every_beginning", every_question_is_answered_on_every_beginning),
    ];
    let trial = |&(name, test): &(&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let lacks_neovim = Command::new("nvim").arg("--version").output().is_err();
    let neovim = trial(&("neovim_is_served", neovim_is_served)).with_ignored_flag(lacks_neovim);
    // It installs packages, so it runs only when it is asked for.
    let extension = trial(&("the_extension_packs", the_extension_packs)).with_ignored_flag(true);
    let trials = tests.iter().map(trial).chain([neovim, extension]);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn editor() -> Editor {
    Editor::new(&[("lib/common.hlsli", COMMON)])
}

/// A shader whose third line is `code`.
fn shader(code: &str) -> String {
    format!(
        "#include \"lib/common.hlsli\"\nfloat4 main(float4 at : SV_Position) : SV_Target {{\n{code}\n}}\n"
    )
}

fn diagnostics_follow_unsaved_text() {
    let mut editor = editor();
    editor.type_into("a.hlsl", &shader("/* 📐 */ return absent;"));
    assert_eq!(editor.diagnostics("a.hlsl"), ["2:16-22 `absent` is not declared"]);
    let change = json!({ "textDocument": { "uri": editor.uri("a.hlsl") }, "contentChanges": [{ "text": shader("return 1;") }] });
    editor.notify("textDocument/didChange", change);
    assert_eq!(editor.diagnostics("a.hlsl"), [""; 0]);
    editor.request("shutdown", Value::Null).unwrap();
    assert!(editor.exit());
}

fn a_header_is_seen_through_its_includer() {
    let mut editor = Editor::new(&[("size.h", "static const int size = SIZE;")]);
    editor.type_into("a.hlsl", "#define SIZE 2\n#include \"size.h\"\nfloat all[size];");
    assert_eq!(editor.diagnostics("a.hlsl"), [""; 0]);

    editor.type_into("size.h", "static const int length = SIZE;");
    assert_eq!(editor.diagnostics("a.hlsl"), ["2:10-14 `size` is not declared"]);
    assert_eq!(editor.diagnostics("size.h"), [""; 0]);

    editor.type_into("size.h", "static const int size = SIZE;\nint b = é + 1;");
    assert_eq!(editor.diagnostics("size.h"), ["1:8-9 `é` is not declared"]);
    assert!(editor.diagnostics("a.hlsl")[0].ends_with("in an included file: `é` is not declared"));

    // Alone, the header lacks the macro.
    editor.tell("didClose", "a.hlsl");
    assert_eq!(editor.diagnostics("size.h"), [""; 0]);
    assert_eq!(editor.diagnostics("size.h")[0], "0:24-28 `SIZE` is not declared");
}

fn the_list_gives_flags_and_is_checked_whole() {
    let source = "#include <level.h>\nfloat4 vertex() : SV_Position { return ddx(level()); }";
    let list = "# Two shaders.\ndxc -T vs_6_0 -E vertex -I inc -DLEVEL=lights[0] a.hlsl -Fo a.cso\n-T ps_6_0 -nonesuch b.hlsl";
    let header = "Buffer<float> lights; float level() { return LEVEL; }";
    let mut editor = Editor::new(&[("a.hlsl", source), ("inc/level.h", header), ("hlslc-batch.txt", list)]);
    let warning = editor.wait_for(|notice| notice.method == "window/showMessage")["message"].to_string();
    assert!(warning.contains("line 3") && warning.contains("-nonesuch"), "{warning}");
    let found = editor.diagnostics("a.hlsl");
    assert!(found.len() == 1 && found[0].starts_with("1:39-") && found[0].contains("vertex"), "{found:?}");

    editor.type_into("inc/level.h", "float level() { return 1; }\nfloat level() { return 2; }");
    assert!(editor.diagnostics("inc/level.h")[0].starts_with("1:6-11"));
}

fn definitions_are_found_despite_errors() {
    let mut editor = editor();
    let rows = [
        ("return s|ky[at.xy];", "lib/common.hlsli 3:18-21"),
        ("return lights[0].u|v.x;", "lib/common.hlsli 0:21-23"),
        ("return Fog::amou|nt(1, 2);", "lib/common.hlsli 6:57-63"),
        ("return Fog::DENS|ITY;", "lib/common.hlsli 6:35-42"),
        ("Li|ght light; return 1;", "lib/common.hlsli 1:7-12"),
        ("return BRI|GHT(1);", "lib/common.hlsli 5:8-14"),
        ("float tint = 1; return BRIGHT(ti|nt);", "a.hlsl 2:6-10"),
        ("absent(); return a|t;", "a.hlsl 1:19-21"),
        ("float x = 1; return x| + ;", "a.hlsl 2:6-7"),
        ("return (ti|nt", "lib/common.hlsli 2:69-73"),
        ("#include \"absent.h\"\nreturn ti|nt.x;", "lib/common.hlsli 2:69-73"),
        ("#include \"lib/com|mon.hlsli\"", "lib/common.hlsli 0:0-0"),
    ];
    for (code, expected) in rows {
        let found = editor.ask("definition", "a.hlsl", &shader(code));
        assert_eq!(editor.places(&found), [expected], "{code}");
    }
}

fn references_reach_into_macros_and_other_units() {
    let mut editor = editor();
    editor.type_into("b.hlsl", &shader("float exposure = 1; return ::exposure * exposure;"));
    editor.diagnostics("b.hlsl");
    let found = editor.ask("references", "a.hlsl", &shader("return BRIGHT(2) + expo|sure;"));
    assert_eq!(
        editor.places(&found),
        ["a.hlsl 2:19-27", "b.hlsl 2:29-37", "lib/common.hlsli 2:37-45", "lib/common.hlsli 5:23-31"]
    );
    let found =
        editor.ask("references", "a.hlsl", &shader("#ifdef BRIGHT\nreturn |BRIGHT(2); // BRIGHT\n#endif"));
    assert_eq!(editor.places(&found), ["a.hlsl 2:7-13", "a.hlsl 3:7-13", "lib/common.hlsli 5:8-14"]);
}

fn completions(editor: &mut Editor, code: &str) -> Vec<String> {
    let items = editor.ask("completion", "a.hlsl", &shader(code));
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
}

fn members_complete_in_half_written_code() {
    let mut editor = editor();
    let light = ["kind", "uv", "direction", "power"];
    let pair = ["x", "y", "xy", "r", "g", "rg"];
    let rows: [(&str, &[&str]); 6] = [
        ("lights[0].|", &light),
        ("float x = 2 * max(1, lights[at.x].di|\nreturn x;", &light),
        ("if (lights[0].uv.|) { discard; }", &pair),
        ("for (int i = 0; i < (at.xy + 1).x|; ++i) {}", &pair),
        ("float2x1 m; m.|", &["_m00", "_m10"]),
        ("absent.|", &[]),
    ];
    for (code, expected) in rows {
        assert_eq!(completions(&mut editor, code), expected, "{code}");
    }
    let texture = completions(&mut editor, "return sky.|");
    let has = |name: &str| texture.iter().any(|it| it == name);
    assert!(has("SampleLevel") && has("mips") && !has("Append") && !has("__handle"), "{texture:?}");
}

fn names_complete_by_scope() {
    let mut editor = editor();
    let names =
        completions(&mut editor, "float before; { float gone; } if (true) { int inner; | } float after;");
    let has = |name: &&str| names.iter().any(|it| it == name);
    assert_eq!(names[..3], ["inner", "before", "at"]);
    assert!(["tint", "Light", "Fog", "BRIGHT", "lerp", "RWTexture2D", "float4", "discard"].iter().all(has));
    assert!(!["gone", "after", "amount", "direction", "Frame"].iter().any(has));
    assert_eq!(completions(&mut editor, "return Fog::|"), ["DENSITY", "amount"]);
}

fn signatures_mark_the_argument() {
    let mut editor = editor();
    let rows = [
        ("return Fog::amount(max(1, 2), |", "float2 range"),
        ("return lights[0].power(|);", "float scale"),
        ("return sky.SampleLevel(s, at.xy, |", "float level"),
        ("return clamp(1, (2 + |", "T y"),
    ];
    for (code, expected) in rows {
        let help = editor.ask("signatureHelp", "a.hlsl", &shader(code));
        let index = |value: &Value| value.as_u64().unwrap() as usize;
        let signature = &help["signatures"][index(&help["activeSignature"])];
        let label = &signature["parameters"][index(&help["activeParameter"])]["label"];
        assert_eq!(
            &signature["label"].as_str().unwrap()[index(&label[0])..index(&label[1])],
            expected,
            "{help}"
        );
    }
}

fn assert_hover(editor: &mut Editor, code: &str, pieces: &[&str]) {
    let hover = editor.ask("hover", "a.hlsl", &shader(code));
    let text = hover["contents"]["value"].as_str().unwrap_or_default();
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "{code} lacks `{piece}`:\n{text}"));
}

fn hover_gives_types_layouts_and_bindings() {
    let mut editor = editor();
    let rows: [(&str, &[&str]); 9] = [
        ("auto v = at.xyz; return |v.x;", &["float3 v\n"]),
        ("return at.z|w.x;", &["\nfloat2\n"]),
        ("return Fog::DENS|ITY;", &["float DENSITY = 0.25"]),
        ("return BRI|GHT(1);", &["#define BRIGHT(x) (x * exposure)"]),
        ("return satu|rate(1);", &["T saturate(T "]),
        (
            "return absent + ti|nt.x;",
            &["float3 tint", "DXIL: offset 36, size 12, in `Frame`", "SPIR-V: offset 48, size 12"],
        ),
        (
            "return lights[0].dire|ction.x;",
            &["DXIL: offset 8, size 12, in `Light`", "SPIR-V: offset 16, size 12"],
        ),
        (
            "return li|ghts[0].uv.x;",
            &["StructuredBuffer<Light> lights", "DXIL: t0, space 0: it asks for none", "set 0, binding 0"],
        ),
        ("s|ky +", &["DXIL: t3, space 0", "SPIR-V: set 0, binding 3"]),
    ];
    for (code, pieces) in rows {
        assert_hover(&mut editor, code, pieces);
    }
}

fn hover_gives_the_instructions_of_an_access() {
    let code = "return sky[at.zw] + sky.mi|ps[1][at.xy];";
    assert_hover(
        &mut editor(),
        code,
        &["OpImageFetch", "@dx.op.textureLoad.f32(", "llvm.amdgcn.image.load.mip.2d"],
    );
}

fn the_outline_nests_and_inactive_lines_are_marked() {
    let mut editor = editor();
    let text = "#include \"lib/common.hlsli\"\nnamespace N { struct S { int a; void m() {} }; enum E { X }; }\n\
                #ifndef BRIGHT\nint gone;\n\n#if 1\n#endif\n#else\ntemplate<typename T> T twice(T x) { oops +; }\n#endif\n|";
    fn names(symbols: &Value) -> String {
        let name = |it: &Value| format!("{}({})", it["name"].as_str().unwrap(), names(&it["children"]));
        symbols.as_array().unwrap().iter().map(name).collect()
    }
    assert_eq!(names(&editor.ask("documentSymbol", "a.hlsl", text)), "N(S(a()m())E(X()))twice()");
    let marks = editor.ask("semanticTokens/full", "a.hlsl", text);
    assert_eq!(marks["data"], json!([[3, 0, 9, 0, 0], [2, 0, 5, 0, 0], [1, 0, 6, 0, 0]].concat()));
}

fn bad_messages_end_nothing() {
    const METHOD_NOT_FOUND: i32 = -32601;
    const INVALID_PARAMS: i32 = -32602;
    let mut editor = editor();
    editor.send_bytes(b"Content-Length: 5\r\n\r\n{\"a\":Content-Length: 2\r\n\r\n\xFF\xFEnonsense\r\n");
    editor.notify("textDocument/didChange", json!([1]));
    assert_eq!(editor.request("textDocument/rename", json!({})), Err(METHOD_NOT_FOUND));
    assert_eq!(editor.request("textDocument/hover", json!({ "textDocument": 1 })), Err(INVALID_PARAMS));
    let nowhere =
        json!({ "textDocument": { "uri": "untitled:1" }, "position": { "line": 9, "character": 9 } });
    assert_eq!(editor.request("textDocument/hover", nowhere), Ok(Value::Null));
    assert!(!editor.exit());
}

fn absurd_lengths_and_texts_end_nothing() {
    let mut editor = editor();
    for length in ["99999999999999", "18446744073709551615", "-1", "0"] {
        editor.send_bytes(format!("Content-Length: {length}\r\n\r\n").as_bytes());
    }
    let deep = |open: &str, close: &str| shader(&format!("{}at|{}", open.repeat(1000), close.repeat(1000)));
    let texts = [
        deep("(", ")"),
        deep("{", "}"),
        deep("sky[", ""),
        deep("at.x + ", ""),
        deep("BRIGHT(", ")"),
        format!("{}|", "namespace n { struct S {".repeat(1000)),
        "#include \"a.hlsl\"\n#include \"lib\"\n#define A A B\n#define B A\nA|".into(),
        "template<int N> struct T { static const int v = T<N + 1>::v; }; int a = T<0>::|v;".into(),
        "\0\u{FEFF}\r\"/*|".into(),
    ];
    for text in texts {
        for method in ["hover", "completion", "signatureHelp", "definition", "references", "documentSymbol"] {
            editor.ask(method, "a.hlsl", &text);
        }
    }
    let beyond = json!({ "line": u32::MAX, "character": u32::MAX });
    let beyond = json!({ "textDocument": { "uri": editor.uri("a.hlsl") }, "position": beyond });
    assert_eq!(editor.request("textDocument/hover", beyond), Ok(Value::Null));
    editor.type_into("b.hlsl", "int a = absent;");
    assert_eq!(editor.diagnostics("b.hlsl"), ["0:8-14 `absent` is not declared"]);
}

fn a_lone_header_needs_no_set_up() {
    let mut editor = Editor::new(&[]);
    let header =
        "[[vk::binding(4)]] Buffer<float16_t> weights;\nfloat weight(uint i) { return wei|ghts[i]; }";
    let hover = editor.ask("hover", "lone.hlsli", header)["contents"]["value"].to_string();
    assert!(hover.contains("Buffer<float16_t> weights") && hover.contains("binding 4"), "{hover}");
    assert_eq!(editor.diagnostics("lone.hlsli"), [""; 0]);
}

fn the_extension_packs() {
    let folder = tempfile::tempdir().unwrap();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/editors/vscode")).unwrap() {
        let file = file.unwrap();
        if file.path().is_file() && file.path().extension().is_none_or(|extension| extension != "vsix") {
            std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
    }
    let output =
        Command::new("npm").arg("--prefix").arg(folder.path()).args(["run", "package"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let package = std::fs::read(folder.path().join("hlslc-0.1.0.vsix")).unwrap();
    for name in ["extension/extension.js", "extension/node_modules/vscode-languageclient/node.js"] {
        assert!(package.windows(name.len()).any(|bytes| bytes == name.as_bytes()), "{name}");
    }
}

/// `Editor::ask` fails on an internal error.
fn every_question_is_answered_on_every_beginning() {
    let mut editor = Editor::new(&[]);
    let whole =
        format!("{COMMON}float4 main() : SV_Target {{ return /* é */ BRIGHT(sky.mips[1][lights[0].uv]); }}");
    for (end, _) in whole.char_indices().step_by(3) {
        for method in ["hover", "completion", "signatureHelp", "references", "documentSymbol"] {
            editor.ask(method, "a.hlsl", &format!("{}|", &whole[..end]));
        }
    }
}

fn neovim_is_served() {
    let editor =
        Editor::new(&[("lib/common.hlsli", COMMON), ("a.hlsl", &shader("/* größe 📐 */ return absent;"))]);
    let script = concat!("luafile ", env!("CARGO_MANIFEST_DIR"), "/tests/lsp/neovim.lua");
    let mut neovim = Command::new("nvim");
    neovim.args(["--clean", "--headless", "-n", "-c", script, "-c", "cquit"]).current_dir(&editor.folder);
    neovim.env("HLSLC", env!("CARGO_BIN_EXE_hlslc")).env("XDG_CACHE_HOME", editor.folder.path());
    let output = neovim.stdin(Stdio::null()).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let [error, hover, jump] = Vec::from_iter(printed.lines())[..] else {
        panic!("{printed}{}", String::from_utf8_lossy(&output.stderr))
    };
    assert_eq!([error, jump], ["absent", "common.hlsli sky"]);
    assert!(hover.contains("OpImageFetch"), "{hover}");
}

//! No command loses a file: an output replaces no input and no other output, and an interrupt leaves nothing behind.

use crate::{PLAIN, Project, SPIRV_MAGIC, assert_has};

fn project() -> Project {
    Project::new(format!("#include \"inc/h.h\"\n{PLAIN}"))
        .with("inc/h.h", "// kept")
        .with("flags", "-T ps_6_0")
}

#[track_caller]
fn assert_sources_are_whole(actual: &Project) {
    for name in ["a.hlsl", "inc/h.h", "flags"] {
        assert_eq!(actual.text(name), project().text(name));
    }
}

#[test]
fn no_output_replaces_what_was_read() {
    let project = project();
    for flag in ["-Fo", "-Fc", "-Fh", "-Fe", "-MF", "-reflect", "-P -Fi"] {
        for input in ["a.hlsl", "inc/../inc/h.h", "./flags"] {
            assert_has(&project.fails(&format!("@flags a.hlsl {flag} {input}")), "is an input");
        }
    }
    assert_has(&project.fails("@flags -E lost a.hlsl -Fe a.hlsl"), "`lost`");
    assert_sources_are_whole(&project);
    assert_has(&project.with("b.i", PLAIN).fails("-P b.i"), "`b.i` is an input");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_hide_an_input_or_an_output() {
    let project = project().with("out", "old");
    std::os::unix::fs::symlink("a.hlsl", project.path("source")).unwrap();
    std::os::unix::fs::symlink("out", project.path("alias")).unwrap();
    assert_has(&project.fails("@flags a.hlsl -Fo source"), "is an input");
    assert_has(&project.fails("@flags source -Fo a.hlsl"), "is an input");
    assert_has(&project.fails("@flags a.hlsl -Fo out -Fc alias"), "two outputs");
    assert_sources_are_whole(&project);
}

#[test]
fn the_old_form_of_preprocessing_replaces_only_its_own_output() {
    let project = project();
    for _ in 0..2 {
        project.prints("-P out.txt a.hlsl");
        assert_has(&project.text("out.txt"), PLAIN);
    }
    let project = project.with("a.i", "");
    for arguments in ["-P a.hlsl a.i", "-P a.hlsl out.txt"] {
        assert_has(&project.fails(arguments), "name the one to write with -Fi");
    }
    assert_sources_are_whole(&project);
}

#[test]
fn no_two_outputs_share_a_file() {
    let project = project();
    for flags in ["-Fo o -Fc ./o", "-Fo o.d -MD", "-Fo inc/../o -Fh o", "-Fo - -Fc -"] {
        assert_has(&project.fails(&format!("@flags a.hlsl {flags}")), "two outputs");
    }
    assert!(!project.path("o").exists());
    project.fails("@flags a.hlsl -Fo o -Fe o");
    assert_has(&project.text("o"), "two outputs");
    let device = if cfg!(windows) { "NUL" } else { "/dev/null" };
    assert_eq!(project.prints(&format!("@flags a.hlsl -Fo {device} -Fc {device}")), "");
}

#[test]
fn the_lines_of_a_batch_keep_off_each_other_s_files() {
    let rows = [
        ("b.hlsl -spirv -Fo o", "b.hlsl -Fo ./o", "line 1 writes `./o` too", 2),
        ("b.hlsl -Fo 1 -Fe log", "b.hlsl -Fo 2 -Fe log", "line 1 writes `log` too", 2),
        ("b.hlsl -Fo lit.dxil -MD", "b.hlsl -spirv -Fo lit.spv -MD", "line 1 writes `lit.d` too", 2),
        ("a.hlsl -Fo 3", "b.hlsl -Fo inc/h.h", "is an input", 2),
        ("b.hlsl -Fo inc/h.h", "a.hlsl -Fo 4", "is an input", 1),
        ("b.hlsl -Fo list", "a.hlsl -Fo 5", "is an input", 1),
    ];
    let mut project = project().with("b.hlsl", PLAIN);
    for (first, second, message, failing) in rows {
        project = project.with("list", format!("@flags {first}\n@flags {second}"));
        let stderr = project.fails("--batch list");
        assert_has(&stderr, message);
        assert_has(&stderr, &format!("the command on line {failing} of"));
        assert_eq!(stderr.matches("failed").count(), 1, "{stderr}");
    }
    assert_eq!(project.bytes("o")[..4], SPIRV_MAGIC);
    assert!(project.path("4").exists());
    assert_sources_are_whole(&project);
}

/// The batch is interrupted as soon as its first output appears, at which time it is mostly writing.
#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_temporary_file() {
    use std::io::Read;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let line =
        |n| format!("-T ps_6_0 a.hlsl -Fo out/{n}.o -Fh out/{n}.h -reflect out/{n}.j -MF out/{n}.d -Fc -\n");
    for _ in 0..5 {
        let project =
            Project::new(PLAIN).with("list", String::from_iter((0..2000).map(line))).with("out/0.o", "DXBC");
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        let mut child =
            command.args(["--batch", "list"]).current_dir(&project.0).stdout(Stdio::piped()).spawn().unwrap();
        // The listings overflow the pipe, so the batch cannot end before the signal.
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 10_000]).unwrap();
        assert!(
            Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
        );
        assert_eq!(child.wait().unwrap().signal(), Some(2));
        let names = std::fs::read_dir(project.path("out")).unwrap().map(|entry| entry.unwrap().file_name());
        assert_eq!(names.filter(|name| name.to_string_lossy().starts_with('.')).count(), 0);
    }
}

#[test]
fn debug_information_goes_where_the_flags_say() {
    let project = project();
    let has =
        |file: &str, text: &str| project.bytes(file).windows(text.len()).any(|it| it == text.as_bytes());
    for (flags, is_embedded) in
        [("-Zi", true), ("-Zi -Qstrip_debug", false), ("-Zs", false), ("-Zi -Fd a.pdb -Qembed_debug", true)]
    {
        project.prints(&format!("@flags a.hlsl -Fo a.dxil {flags}"));
        assert_eq!((has("a.dxil", "ILDB"), has("a.dxil", "ILDN")), (is_embedded, true), "{flags}");
    }
    assert!(has("a.dxil", "a.pdb\0") && has("a.pdb", "Microsoft C/C++ MSF") && has("a.pdb", "ILDB"));

    let hash = |flags: &str| {
        project.prints(&format!("@flags a.hlsl -Fsh hash {flags}"));
        project.bytes("hash")[4..].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    assert_eq!(hash("-Zi"), hash(""), "the code is the same");
    assert_ne!(hash("-Zi -Zss"), hash(""));
    assert_eq!(hash("-Zi -Zsb"), hash(""));
    assert!(has(&format!("inc/{}.pdb", hash("-Zi -Fd inc/")), "ILDB"));
}

#[test]
fn reflection_hash_and_root_signature_have_files_of_their_own() {
    use hlslc::reflection::{Container, read};

    let project = Project::new(
        "#define ROOT \"CBV(b2)\"
        cbuffer Look : register(b2) { float4 tint; }
        [RootSignature(ROOT)] float4 main() : SV_Target { return tint; }",
    );
    project.prints("-T ps_6_0 a.hlsl -Fo whole");
    project.prints("-T ps_6_0 a.hlsl -Fo stripped -Qstrip_reflect -Fre reflection -Fsh hash -Frs root");
    project.prints("-T rootsig_1_1 -E ROOT a.hlsl -Fo alone");

    let names = |file| {
        Vec::from_iter(read(&project.bytes(file)).unwrap().resources.into_iter().map(|found| found.name))
    };
    assert_eq!([names("whole"), names("reflection"), names("stripped")], [["Look"], ["Look"], [""]]);
    let whole = project.bytes("whole");
    assert_eq!(Container::parse(&whole).unwrap().part(b"HASH"), Some(&project.bytes("hash")[..]));
    assert_eq!(project.bytes("root"), project.bytes("alone"));
}

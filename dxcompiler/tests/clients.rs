//! Loads the shared library into real clients: the `hassle-rs` crate, and `client.cpp`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::LazyLock;
use std::{env, fs};

use hassle_rs::{Dxc, DxcIncludeHandler, Dxil};
use libtest_mimic::{Arguments, Trial};

/// With this in its environment, this program is the `hlslc` command.
const AS_COMMAND: &str = "HLSLC_TEST_AS_COMMAND";

const SIZED: &str =
    "#include \"width.h\"\nRWBuffer<uint> b; [numthreads(WIDTH, HEIGHT, 1)] void main() { b[0] = 1; }";

/// Cargo builds no shared library for a test, so the test asks for it.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--package", env!("CARGO_PKG_NAME"), "--package", "hlslc", "--lib"]);
    run(cargo.args((!cfg!(debug_assertions)).then_some("--release")));
    let test = env::current_exe().unwrap();
    test.ancestors().nth(2).unwrap().join(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}"))
});

static CLIENT: LazyLock<PathBuf> = LazyLock::new(|| {
    let client = Path::new(env!("CARGO_TARGET_TMPDIR")).join("client");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client.cpp");
    run(Command::new("c++").args(["-std=c++17", "-Wall", "-pthread", source, "-ldl", "-o"]).arg(&client));
    client
});

fn main() -> ExitCode {
    if env::var_os(AS_COMMAND).is_some() {
        return hlslc::cli::main();
    }
    let lacks_cpp = !cfg!(target_os = "linux") || Command::new("c++").arg("--version").output().is_err();
    let trial = |name: &str, test: fn()| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let trials = vec![
        trial("hassle_compiles_and_reflects", hassle_compiles_and_reflects),
        trial("hassle_gets_errors_and_preprocessed_text", hassle_gets_errors_and_preprocessed_text),
        trial("hassle_signs_only_whole_containers", hassle_signs_only_whole_containers),
        trial("cpp_client_passes_its_checks", || _ = run(&mut client())).with_ignored_flag(lacks_cpp),
        trial("outputs_equal_the_commands", outputs_equal_the_commands).with_ignored_flag(lacks_cpp),
        trial("memory_stays_flat", || _ = run(client().args(["repeat", "10000"])))
            .with_ignored_flag(lacks_cpp),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// Runs a command that must succeed, and gives what it prints on standard error.
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{command:?}: {}\n{printed}", output.status);
    printed
}

fn client() -> Command {
    let mut client = Command::new(&*CLIENT);
    client.arg(&*LIBRARY);
    client
}

fn outputs_equal_the_commands() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("größe/lib")).unwrap();
    fs::write(
        folder.path().join("größe/lib/width.h"),
        "\u{FEFF}#define WIDTH 4\r\nstatic float2 warned = float3(1, 2, 3);",
    )
    .unwrap();
    fs::write(folder.path().join("größe/a.hlsl"), SIZED).unwrap();
    for flags in ["-Tcs_6_0", "-Tcs_6_6 -Qstrip_reflect -Od", "-Tcs_6_0 -spirv", "-Tcs_6_0 -spirv -Zi"] {
        let arguments =
            Vec::from_iter(["größe/a.hlsl", "-Igröße/lib", "-DHEIGHT=2"].into_iter().chain(flags.split(' ')));
        let mut command = Command::new(env::current_exe().unwrap());
        let warnings =
            run(command.env(AS_COMMAND, "").current_dir(&folder).args(["-Fo", "command"]).args(&arguments));
        assert!(warnings.contains("width.h:2:"), "{warnings}");
        assert_eq!(run(client().current_dir(&folder).arg("library").args(&arguments)), warnings);
        let [expected, found] =
            ["command", "library"].map(|name| fs::read(folder.path().join(name)).unwrap());
        assert!(expected == found, "{flags}");
    }
}

/// Serves `./fx/width.h`.
struct WidthHeader;

impl DxcIncludeHandler for WidthHeader {
    fn load_source(&mut self, path: String) -> Option<String> {
        (path.replace('\\', "/") == "./fx/width.h").then(|| "#define WIDTH 8".into())
    }
}

/// The object, or the errors. Like `hassle_rs::compile_hlsl`, this loads the library and closes it again.
fn compile(source: &str, flags: &[&str]) -> Result<Vec<u8>, String> {
    let dxc = Dxc::new(Some(LIBRARY.clone())).unwrap();
    let (compiler, library) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap());
    let blob = library.create_blob_with_encoding_from_str(source).unwrap();
    let defines = [("HEIGHT", Some("2"))];
    match compiler.compile(&blob, "fx/a.hlsl", "main", "cs_6_0", flags, Some(&mut WidthHeader), &defines) {
        Ok(result) => Ok(result.get_result().unwrap().to_vec()),
        Err((result, _)) => {
            Err(library.get_blob_as_string(&result.get_error_buffer().unwrap().into()).unwrap())
        }
    }
}

fn hassle_compiles_and_reflects() {
    assert_eq!(compile(SIZED, &["-spirv"]).unwrap()[..4], 0x0723_0203_u32.to_le_bytes());
    let (container, dxc) = (compile(SIZED, &[]).unwrap(), Dxc::new(Some(LIBRARY.clone())).unwrap());
    let library = dxc.create_library().unwrap();
    let blob = || library.create_blob_with_encoding(&container).unwrap().into();
    assert_eq!(dxc.create_reflector().unwrap().reflect(blob()).unwrap().thread_group_size(), [8, 2, 1]);
    let listing = dxc.create_compiler().unwrap().disassemble(&blob()).unwrap();
    assert!(library.get_blob_as_string(&listing.into()).unwrap().contains("@dx.op.bufferStore.i32("));
}

fn hassle_gets_errors_and_preprocessed_text() {
    let errors = compile("#include \"absent.h\"", &[]).unwrap_err();
    assert!(errors.starts_with("fx/a.hlsl:1:") && errors.contains("absent.h"), "{errors}");

    let dxc = Dxc::new(Some(LIBRARY.clone())).unwrap();
    let (compiler, library) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap());
    let blob = library.create_blob_with_encoding_from_str(SIZED).unwrap();
    let result = compiler
        .preprocess(&blob, "fx/a.hlsl", &[], Some(&mut WidthHeader), &[("HEIGHT", None)])
        .ok()
        .unwrap();
    let text = library.get_blob_as_string(&result.get_result().unwrap()).unwrap();
    assert!(text.contains("numthreads(8, 1, 1)"), "{text}");
}

fn hassle_signs_only_whole_containers() {
    let (dxc, dxil) = (Dxc::new(Some(LIBRARY.clone())).unwrap(), Dxil::new(Some(LIBRARY.clone())).unwrap());
    let (library, validator) = (dxc.create_library().unwrap(), dxil.create_validator().unwrap());
    let validate = |bytes: Vec<u8>| match validator
        .validate(library.create_blob_with_encoding(&bytes).unwrap().into())
    {
        Ok(signed) => Ok(signed.to_vec::<u8>()),
        Err((result, _)) => {
            Err(library.get_blob_as_string(&result.get_error_buffer().unwrap().into()).unwrap())
        }
    };
    let signed = compile(SIZED, &[]).unwrap();
    let unsigned = [&signed[..4], &[0; 16], &signed[20..]].concat();
    assert_eq!(validate(unsigned.clone()).as_ref(), Ok(&signed));

    let with_flipped = |mut bytes: Vec<u8>, index: usize| {
        bytes[index] ^= 1;
        bytes
    };
    let last = signed.len() - 1;
    for (bytes, fault) in [
        (with_flipped(unsigned, last), "does not match its hash"),
        (with_flipped(signed.clone(), 4), "does not match its digest"),
        (signed[..last].to_vec(), "is cut short"),
    ] {
        assert!(validate(bytes).unwrap_err().contains(fault), "{fault}");
    }
}

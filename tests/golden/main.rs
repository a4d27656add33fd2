//! Compares this folder's shaders with their golden files, and validates each SPIR-V and DXIL output that they show.
//!
//! To accept a change, run `cargo run -- golden --update tests/golden` and read the diff.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use hlslc::golden::{self, Mode, Outcome, Stage};
use hlslc_tests::{Shader, Tools, compile, trial_with_tools, trial_with_validator};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> Result<ExitCode> {
    let mut trials = vec![
        trial_with_tools("damaged_output_is_invalid".into(), damaged_output_is_invalid),
        trial_with_validator("wrong_hash_is_invalid".into(), wrong_hash_is_invalid),
        trial_with_tools("the_debug_module_has_lines_and_calls".into(), the_debug_module_has_lines_and_calls),
    ];
    for path in golden::find_shaders(&Path::new(env!("CARGO_MANIFEST_DIR")).join("golden"))? {
        let name = path.file_stem().unwrap_or_default().display().to_string();
        // A shader that is gone or malformed fails its comparison, and has no outputs.
        let source = fs::read_to_string(&path).unwrap_or_default();
        trials.push(Trial::test(&name, || compare(path)));
        trials.extend(
            validation(&source, Stage::Spirv, Tools::validate)
                .map(|test| trial_with_tools(format!("{name}::spirv"), test)),
        );
        trials.extend(
            validation(&source, Stage::Dxil, Tools::validate)
                .map(|test| trial_with_tools(format!("{name}::dxil"), test)),
        );
        let with_dxc = validation(&source, Stage::Dxil, Tools::validate_with_dxc);
        trials.extend(with_dxc.map(|test| trial_with_validator(format!("{name}::dxil::validator"), test)));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn compare(shader: PathBuf) -> Result<(), Failed> {
    match golden::check(&shader, Mode::Compare) {
        Outcome::Same => Ok(()),
        Outcome::Different(text) | Outcome::Failed(text) => Err(text.into()),
        other => Err(format!("the golden file is {other:?}").into()),
    }
}

/// A test that gives `validate` each output of `source` at `stage`, if it has any.
fn validation(
    source: &str,
    stage: Stage,
    validate: fn(&Tools, &Shader) -> Result<()>,
) -> Option<impl FnOnce(Tools) -> Result<()> + use<>> {
    let mut compilations = golden::compilations(source).ok()?;
    compilations.retain(|compilation| compilation.stage == stage);
    let source = source.to_owned();
    (!compilations.is_empty()).then_some(move |tools| {
        compilations.into_iter().try_for_each(|mut compilation| {
            compilation.flags.extend((stage == Stage::Spirv).then(|| "-spirv".into()));
            let title = compilation.title();
            validate(&tools, &compile(&source, compilation.flags)?).context(title)
        })
    })
}

fn white(flags: &str) -> Result<Shader> {
    compile("float4 main() : SV_Target { return 1; }", flags.split(' ').map(String::from).collect())
}

fn damaged_output_is_invalid(tools: Tools) -> Result<()> {
    for flags in ["-T ps_6_0", "-T ps_6_0 -spirv"] {
        let mut shader = white(flags)?;
        tools.validate(&shader)?;
        shader.bytes.iter_mut().rev().take(40).for_each(|byte| *byte = 0);
        ensure!(tools.validate(&shader).is_err(), "damage to the output of {flags} went unnoticed");
    }
    Ok(())
}

fn wrong_hash_is_invalid(tools: Tools) -> Result<()> {
    let mut shader = white("-T ps_6_0")?;
    shader.bytes[4] ^= 1;
    let complaint = tools.validate_with_dxc(&shader).err().ok_or_else(|| anyhow!("it was accepted"))?;
    ensure!(complaint.to_string().contains("hash is wrong"), complaint);
    Ok(())
}

fn the_debug_module_has_lines_and_calls(tools: Tools) -> Result<()> {
    let source = "float wave(float x) {\n    return sin(x);\n}\nfloat main(float x : X) : SV_Target {\n  return wave(x);\n}";
    let mut container = compile(source, ["-Tps_6_0", "-Zi", "-DFOG=1"].map(String::from).into())?.bytes;
    // The reader takes the first part that is called `DXIL`.
    let name = container.windows(4).position(|name| name == b"ILDB").context("there is no debug module")?;
    container[name..][..4].copy_from_slice(b"DXIL");
    let module = tools.read_back_dxil(&container)?;
    for expected in [
        r"!DILocation\(line: 2, column: 12, scope: !\d+, inlinedAt:",
        r"distinct !DILocation\(line: 5, column: 10,",
        r#"!DISubprogram\(name: "wave""#,
        r"return sin\(x\);",
        r#"!"-Zi", !"-DFOG=1""#,
    ] {
        ensure!(regex_lite::Regex::new(expected)?.is_match(&module), "`{expected}` is not in\n{module}");
    }
    Ok(())
}

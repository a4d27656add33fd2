//! The command lines to race, from a list or from the names of the files in a folder.

use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// A stage in DXC's profiles, and in glslang's flags and file extensions.
const STAGES: [(&str, &str); 6] =
    [("vs", "vert"), ("ps", "frag"), ("cs", "comp"), ("gs", "geom"), ("hs", "tesc"), ("ds", "tese")];

/// DXC's arguments for each shader, with `flags` added.
pub fn find(source: &Path, flags: &[&str]) -> Result<Vec<Vec<String>>> {
    let mut shaders = Vec::new();
    if source.is_dir() {
        for entry in WalkDir::new(source).sort_by_file_name() {
            let path = entry?.path().display().to_string();
            shaders.extend(stage_of(&path).map(|stage| vec!["-T".into(), format!("{stage}_6_6"), path]));
        }
    } else {
        let list =
            std::fs::read_to_string(source).with_context(|| format!("cannot read {}", source.display()))?;
        for line in list.lines() {
            let words = shlex::split(line).with_context(|| format!("a quote is not closed in: {line}"))?;
            shaders.extend((!words.is_empty()).then_some(words));
        }
    }
    shaders.iter_mut().for_each(|shader| shader.extend(flags.iter().map(|&flag| flag.into())));
    Ok(shaders)
}

/// The stage that a file's name suggests: `a.frag` and `blurPS_wide.hlsl` are pixel shaders.
fn stage_of(path: &str) -> Option<&'static str> {
    let (stem, extension) = path.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
    let fits = |&(stage, own): &(&str, &str)| {
        extension == own || (extension == "hlsl" && stem.contains(&stage.to_uppercase()))
    };
    STAGES.into_iter().find(fits).map(|(stage, _)| stage)
}

/// The same compilation in glslang's flags, if it is for SPIR-V. Flags that only move bindings are dropped.
pub fn for_glslang(arguments: &[String]) -> Option<Vec<String>> {
    arguments.iter().find(|argument| *argument == "-spirv")?;
    let mut translated = Vec::from(["-D", "-V", "--auto-map-bindings", "-e", "main"].map(String::from));
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        let (flag, joined) = argument.split_at_checked(2).unwrap_or((argument, ""));
        let mut value = || if joined.is_empty() { rest.next().cloned() } else { Some(joined.into()) };
        match flag {
            "-D" | "-I" => translated.push(format!("{flag}{}", value()?)),
            "-E" => translated.extend(["-e".into(), value()?]),
            "-T" => {
                let profile = value()?;
                let (_, stage) = STAGES.into_iter().find(|(stage, _)| profile.starts_with(stage))?;
                translated.extend(["-S".into(), stage.into()]);
            }
            _ if Path::new(argument).is_file() => translated.push(argument.clone()),
            _ => {}
        }
    }
    Some(translated)
}

//! `--help` and `--version`.

use crate::options::flags::{FLAGS, Flag};

/// The column at which a flag's description starts.
const COLUMN: usize = 36;

pub fn version() -> String {
    format!("hlslc {}\n", env!("CARGO_PKG_VERSION"))
}

pub fn usage() -> String {
    let mut text = String::from(
        "Compiles HLSL to DXIL or SPIR-V, with DXC's flags.

Usage: hlslc -T ps_6_0 [-E main] [-spirv] [flags] -Fo OUTPUT INPUT
       hlslc --batch LIST                         compiles a command line per line of LIST, on all cores
       hlslc explain [TYPE]                       how a resource type is made; without TYPE, lists them
       hlslc explain FILE:LINE [flags] [INPUT]    what a line becomes on each target
       hlslc golden [--update] PATH...            golden tests for your shaders; see golden --help
       hlslc lsp                                  a language server for editors, on standard input and output

INPUT may be - for standard input. @FILE reads arguments from a file. A flag may start with -, -- or /,
and a single value may be joined to it.
",
    );
    for (heading, flags) in FLAGS {
        text += &format!("\n{heading}:\n");
        for flag in *flags {
            let mut spelled = format!("  {}", spellings(flag).join(", "));
            if spelled.len() >= COLUMN {
                text += &(std::mem::take(&mut spelled) + "\n");
            }
            text += &format!("{spelled:COLUMN$}{}\n", flag.help);
        }
    }
    text
}

/// Each name of `flag`, the last with its values.
fn spellings(flag: &Flag) -> Vec<String> {
    let mut spellings: Vec<_> = flag.names.iter().map(|name| format!("-{name}")).collect();
    if let Some(last) = spellings.last_mut().filter(|_| !flag.values.is_empty()) {
        *last += &format!("{}{}", if last.ends_with(['=', 'W']) { "" } else { " " }, flag.values);
    }
    spellings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn manual_lists_every_flag() {
        let mut tables = String::new();
        for (heading, flags) in FLAGS {
            tables += &format!("\n## {heading}\n\n| Flag | Meaning |\n|---|---|\n");
            for flag in *flags {
                tables += &format!("| `{}` | {} |\n", spellings(flag).join("`, `"), flag.help);
            }
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/flags.md");
        let manual = std::fs::read_to_string(path).unwrap().replace('\r', "");
        let (prose, stored) = manual.split_at(manual.find("\n## ").unwrap());
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            std::fs::write(path, format!("{prose}{tables}")).unwrap();
        } else {
            assert!(
                stored == tables,
                "the manual's flags are out of date; INSTA_UPDATE=always rewrites them"
            );
        }
    }
}

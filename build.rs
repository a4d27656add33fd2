//! Links the command so that it starts sooner on Linux, and has enough stack on Windows. The library is not affected.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// What the first thread of a program has on Linux and macOS.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=functions.ld");
    let is_static = variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    let (system, toolchain) = (variable("CARGO_CFG_TARGET_OS"), variable("CARGO_CFG_TARGET_ENV"));
    if system == "linux" && toolchain == "gnu" && !is_static {
        // At a fixed address, the loader need not patch, and so copy, every page of the constant tables.
        link_with("-no-pie");
        // With the unwinder inside, libc is the only library to load.
        link_with("-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive");
    }
    if system == "linux" && variable("PROFILE") == "release" && variable("CARGO_FEATURE_CLI") == "1" {
        // With the functions that run side by side, the kernel maps fewer pages. mold and gold refuse the script.
        let script = format!("-T{}/functions.ld", variable("CARGO_MANIFEST_DIR"));
        // Equal functions are kept once, except by GNU ld.
        let arguments = [&script, "-Wl,--icf=all"];
        arguments.into_iter().filter(|argument| can_link_with(argument)).for_each(link_with);
    }
    if system == "windows" {
        let flag = if toolchain == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        link_with(&format!("{flag}{STACK_BYTES}"));
    }
}

/// One of Cargo's variables, which is empty if it is not set.
fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn link_with(argument: &str) {
    println!("cargo::rustc-link-arg-bins={argument}");
}

/// Whether the linker that this build uses takes `argument` for an empty program.
fn can_link_with(argument: &str) -> bool {
    let folder = variable("OUT_DIR");
    let source = Path::new(&folder).join("empty.rs");
    fs::write(&source, "fn main() {}").expect("OUT_DIR can be written");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(source).args(["--out-dir", &folder, "--target", &variable("TARGET")]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.arg(format!("-Clink-arg={argument}")).output().is_ok_and(|output| output.status.success())
}

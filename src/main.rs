//! The `hlslc` command.

fn main() -> std::process::ExitCode {
    hlslc::cli::main()
}

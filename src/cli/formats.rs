//! The small text formats that build systems exchange with a compiler.

use std::fmt::Write;

/// The C array that `-Fh` writes. Whatever in `name` cannot be in an identifier becomes `_`.
pub fn header(name: &str, bytes: &[u8]) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let prefix = if name.starts_with(|c: char| !c.is_numeric()) { "" } else { "_" };
    let mut text = format!("const unsigned char {prefix}{name}[] = {{");
    for (index, byte) in bytes.iter().enumerate() {
        _ = write!(text, "{}{byte:#04x},", if index % 12 == 0 { "\n  " } else { " " });
    }
    text + "\n};\n"
}

//! The small text formats that build systems exchange with a compiler.

use std::fmt::Write;
use std::time::Duration;

/// A C array. Whatever cannot be in an identifier becomes `_`.
pub fn header(name: &str, bytes: &[u8]) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let prefix = if name.starts_with(|c: char| !c.is_numeric()) { "" } else { "_" };
    let mut text = format!("const unsigned char {prefix}{name}[] = {{");
    for (index, byte) in bytes.iter().enumerate() {
        _ = write!(text, "{}{byte:#04x},", if index % 12 == 0 { "\n  " } else { " " });
    }
    text + "\n};\n"
}

/// The table of `-ftime-report`; nothing if no phase was timed.
pub fn timings(phases: &[(&str, Duration)]) -> String {
    let total = phases.iter().map(|&(_, time)| time).reduce(|sum, time| sum + time);
    let rows = phases.iter().copied().chain(total.map(|total| ("total", total)));
    rows.map(|(phase, time)| format!("{:>10.3} ms  {phase}\n", time.as_secs_f64() * 1000.0)).collect()
}

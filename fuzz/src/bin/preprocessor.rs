//! Any bytes through the preprocessor, and its diagnostics through the printer.

#![no_main]

use hlslc::{MemoryFiles, Options};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let options = Options::from_args(["-P"]).unwrap();
    let files = MemoryFiles::default().with("a.h", "#pragma once\n#define F(a, ...) #a a##__VA_ARGS__ F");
    for diagnostic in hlslc::compile("a.hlsl", source, &options, &files).diagnostics {
        _ = diagnostic.to_string();
    }
});

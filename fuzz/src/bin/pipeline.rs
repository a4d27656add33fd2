//! Any text through the whole compiler. It gives a shader that can be read back, or an error.

#![no_main]

use hlslc::{MemoryFiles, Options};

/// The first of these words that a source holds decides its profile.
const PROFILES: [(&str, &str); 5] = [
    ("numthreads", "cs_6_6"),
    ("maxvertexcount", "gs_6_6"),
    ("patchconstantfunc", "hs_6_6"),
    ("SV_DomainLocation", "ds_6_6"),
    ("SV_Target", "ps_6_6"),
];

libfuzzer_sys::fuzz_target!(|source: &str| {
    let profile = PROFILES.iter().find(|(word, _)| source.contains(word)).map_or("vs_6_6", |row| row.1);
    let mut flags = vec!["-T", profile];
    flags.extend(source.contains("16_t").then_some("-enable-16bit-types"));
    if source.len().is_multiple_of(2) {
        flags.extend(["-spirv", "-fspv-target-env=vulkan1.1"]);
    }
    let options = Options::from_args(flags).unwrap();
    let output = hlslc::compile("a.hlsl", source, &options, &MemoryFiles::default());
    assert_ne!(output.shader.is_some(), output.has_errors());
    output.diagnostics.iter().for_each(|diagnostic| _ = diagnostic.to_string());
    if let Some(shader) = output.shader {
        shader.reflection();
        hlslc::disassemble(&shader.bytes()).unwrap();
    }
});

//! Any bytes as a DXIL container or a SPIR-V module.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = hlslc::disassemble(bytes);
});

//! Any bytes as a container to reflect, or as the file that `-Fre` writes.

#![no_main]

use hlslc::reflection::{self, Container};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Container::parse(bytes).and_then(|container| container.check());
    _ = reflection::read(bytes).map(|found| reflection::to_json(&found));
});

//! Links the library so that programs which were linked against DXC's find it, and so that it is never unloaded.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // Some clients close the library after each compilation. `process.rs` says what they would lose.
        Ok("linux") => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libdxcompiler.so,-z,nodelete"),
        Ok("macos") => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libdxcompiler.dylib"),
        _ => {}
    }
}

//! Runs our work inside a client's process, whatever the state of the thread that calls.
//!
//! An engine's threads have small stacks, so the work runs on a stack of ours. It comes back to the client's own
//! stack to ask for a file, since runtimes such as .NET's and Python's will not run a callback anywhere else.
//!
//! The spare stacks and the cache of headers last as long as the process. Many clients make a compiler, or even load
//! the library, for each shader, so the library keeps itself loaded.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use hlslc::Files;

/// The bytes of a compilation's stack: four times what it needs at its limits. Only the pages that are touched take
/// memory.
const STACK_SIZE: usize = 8 << 20;

/// Stacks that no compilation is using. There are at most as many as have been in use at once.
static SPARE_STACKS: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());

fn spare_stacks() -> MutexGuard<'static, Vec<DefaultStack>> {
    SPARE_STACKS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The client's files, as the work sees them.
struct ClientFiles<'a>(&'a Yielder<Option<Vec<u8>>, PathBuf>);

impl Files for ClientFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.suspend(path.into()).ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Runs `work`, whose files come from `load`. An `Err` is the message for a fault of ours, such as a panic.
pub fn run_with_files<T: 'static>(
    work: impl FnOnce(&dyn Files) -> T + 'static,
    mut load: impl FnMut(&Path) -> Option<Vec<u8>>,
) -> Result<T, String> {
    #[cfg(windows)]
    stay_loaded();
    let spare = spare_stacks().pop();
    let stack =
        spare.map_or_else(|| DefaultStack::new(STACK_SIZE), Ok).map_err(|error| fault(&error.to_string()))?;
    let mut coroutine = Coroutine::with_stack(stack, |yielder, _| {
        catch_unwind(AssertUnwindSafe(|| work(&ClientFiles(yielder)))).map_err(|panic| {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            fault(formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic"))
        })
    });
    let mut file = None;
    let outcome = loop {
        match with_standard_floats(|| coroutine.resume(file)) {
            CoroutineResult::Yield(path) => file = load(&path),
            CoroutineResult::Return(outcome) => break outcome,
        }
    };
    spare_stacks().push(coroutine.into_stack());
    outcome
}

/// As [`run_with_files`], for work that reads none.
pub fn run<T: 'static>(work: impl FnOnce() -> T + 'static) -> Result<T, String> {
    run_with_files(|_| work(), |_| None)
}

fn fault(message: &str) -> String {
    format!("hlslc: error: internal compiler error: {message}\n")
}

/// Runs `work` with the default floating-point mode. Engines set their threads to flush denormals to zero, which
/// would change the constants that we fold.
#[cfg(target_arch = "x86_64")]
fn with_standard_floats<T>(work: impl FnOnce() -> T) -> T {
    use std::arch::asm;
    /// Rounds to nearest, keeps denormals and masks every exception.
    const STANDARD: u32 = 0x1F80;
    let mut clients = 0u32;
    // SAFETY: Rust expects the standard mode, and no arithmetic of ours runs in the client's.
    unsafe {
        asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut clients, in(reg) &STANDARD, options(nostack))
    };
    let result = work();
    // SAFETY: as above.
    unsafe { asm!("ldmxcsr [{}]", in(reg) &clients, options(nostack)) };
    result
}

#[cfg(not(target_arch = "x86_64"))]
fn with_standard_floats<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Makes `FreeLibrary` leave the library loaded. On Linux the linker is told so, in `build.rs`.
#[cfg(windows)]
fn stay_loaded() {
    use std::ffi::c_void;
    const PIN_BY_ADDRESS: u32 = 0x1 | 0x4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: &mut *mut c_void) -> i32;
    }
    static PINNED: std::sync::Once = std::sync::Once::new();
    // SAFETY: with these flags, the address only has to lie within a module.
    PINNED.call_once(|| {
        _ = unsafe {
            GetModuleHandleExW(PIN_BY_ADDRESS, (&raw const PINNED).cast(), &mut std::ptr::null_mut())
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message_and_the_next_work_runs() {
        let read = |files: &dyn Files| files.read(Path::new("a.h")).unwrap();
        let failed = run_with_files(read, |_| None).unwrap_err();
        assert!(failed.starts_with("hlslc: error: internal compiler error: ") && failed.contains("NotFound"));
        assert_eq!(run_with_files(read, |path| Some(path.to_str()?.into())).unwrap(), b"a.h");
    }
}

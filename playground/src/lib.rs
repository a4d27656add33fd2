//! What the page calls. It writes a request into the buffer, calls [`explain`], and reads the answer
//! out of the same buffer. Both are JSON, whose shapes are in `page/answer.ts`.

mod answer;

use std::sync::Mutex;

use hlslc::{MemoryFiles, Options};
use serde_json::Value;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Gives the buffer this length, and returns where it now is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Replaces the request by its answer, and returns the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn explain() -> usize {
    let mut buffer = BUFFER.lock().unwrap();
    let request: Value = serde_json::from_slice(&buffer).unwrap_or_default();
    let [source, flags, defines] =
        ["source", "flags", "defines"].map(|key| request[key].as_str().unwrap_or(""));
    let answer = match options(flags, defines) {
        Ok(options) => {
            let explanation =
                hlslc::explain::shader("shader.hlsl", source, &options, &MemoryFiles::default());
            answer::of(&explanation, source)
        }
        Err(problem) => problem.into(),
    };
    *buffer = answer.to_string().into_bytes();
    buffer.len()
}

fn options(flags: &str, defines: &str) -> Result<Options, String> {
    let (flags, defines) = shlex::split(flags).zip(shlex::split(defines)).ok_or("a quote is not closed")?;
    let defines = defines.into_iter().flat_map(|define| ["-D".into(), define]);
    Options::from_args(flags.into_iter().chain(defines)).map_err(|error| error.to_string())
}

//! What the page calls. It writes a request into the buffer, calls [`respond`], and reads the answer
//! out of the same buffer. Both are JSON, whose shapes are in `page/answer.ts`.

mod explanation;
mod offsets;
mod questions;
mod settings;

use std::sync::Mutex;

use hlslc::MemoryFiles;
use serde_json::{Value, json};

use self::settings::Settings;

/// The name of the one source file.
const FILE: &str = "shader.hlsl";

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
pub extern "C" fn respond() -> usize {
    let mut buffer = BUFFER.lock().unwrap();
    let request: Value = serde_json::from_slice(&buffer).unwrap_or_default();
    *buffer = answer(&request).to_string().into_bytes();
    buffer.len()
}

fn answer(request: &Value) -> Value {
    let [kind, source, flags, defines] =
        ["kind", "source", "flags", "defines"].map(|key| request[key].as_str().unwrap_or(""));
    let position = request["position"].as_u64().unwrap_or(0) as usize;
    match (kind, Settings::read(flags, defines)) {
        ("flags", _) => settings::flags(),
        ("hover", settings) => questions::hover(source, position, &settings.unwrap_or_default().options),
        ("complete", settings) => {
            questions::complete(source, position, &settings.unwrap_or_default().options)
        }
        (_, Ok(settings)) => {
            let explanation =
                hlslc::explain::shader(FILE, source, &settings.options, &MemoryFiles::default());
            explanation::to_json(&explanation, source, &settings)
        }
        (_, Err(mistake)) => json!({ "box": mistake.place.name(), "mistake": mistake.message }),
    }
}

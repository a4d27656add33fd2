//! Reads the client's messages. `lsp_server`'s own reader allocates whatever length a header states, and so can end
//! the process.

use std::io::{self, BufRead, ErrorKind, Read};

use lsp_server::Message;

/// The longest message that is read, which is far above the largest source that the compiler takes.
const MAX_LENGTH: u64 = 1 << 30;

/// The next message, or `None` at the end of the input. After an `InvalidData` error, reading can go on.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.read_line(&mut line)? == 0 {
            return Ok(None);
        }
        // The rest of a message that was skipped may stand before the header.
        match line.to_ascii_lowercase().rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse().ok().filter(|&length| length <= MAX_LENGTH),
            None if line.trim().is_empty() => break,
            None => {}
        }
    }
    let length =
        length.ok_or_else(|| io::Error::new(ErrorKind::InvalidData, "a message has no usable length"))?;
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    serde_json::from_slice(&body).map(Some).map_err(|error| io::Error::new(ErrorKind::InvalidData, error))
}

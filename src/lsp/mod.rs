//! `hlslc lsp`: a language server on standard input and output.
//!
//! Diagnostics come from real compilations that share their headers, and [`crate::editor`] answers the questions.
//! Messages come before diagnostics: the files that an edit has made stale are compiled one at a time, while nothing
//! else is waiting.

mod diagnostics;
mod framing;
mod navigation;
mod project;
mod protocol;
mod server;
mod signatures;
mod workspace;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::mpsc::{self, TryRecvError};

use lsp_server::Message;

pub use self::project::LineReader;
use self::server::Server;

/// Serves one client until it leaves, and says whether it asked to shut down first. `list` names the project's
/// command lines, and `read_line` reads one of those.
pub fn serve(list: Option<PathBuf>, read_line: LineReader) -> io::Result<bool> {
    let (sender, inbox) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            match framing::read(&mut input) {
                Ok(Some(message)) => _ = sender.send(message),
                Err(error) if error.kind() == ErrorKind::InvalidData => eprintln!("hlslc: {error}"),
                Ok(None) | Err(_) => return,
            }
        }
    })?;
    let (mut server, mut output) = (Server::new(list, read_line), io::stdout().lock());
    loop {
        let waiting = match inbox.try_recv() {
            Err(TryRecvError::Empty) if server.has_stale_files() => None,
            Err(_) => match inbox.recv() {
                Ok(message) => Some(message),
                Err(_) => return Ok(server.is_shut_down),
            },
            Ok(message) => Some(message),
        };
        let outgoing = match waiting {
            Some(Message::Notification(notice)) if notice.method == "exit" => return Ok(server.is_shut_down),
            Some(message) => server.receive(message),
            None => server.diagnose_one(),
        };
        outgoing.iter().try_for_each(|message| message.write(&mut output))?;
    }
}

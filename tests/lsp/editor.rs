//! An editor's side of the protocol, over a folder of its own.

use std::fs;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Editor {
    pub folder: TempDir,
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// The notifications that came while an answer was awaited, oldest first.
    notices: Vec<Notification>,
}

impl Editor {
    /// Starts the server in a folder of these files.
    pub fn new(files: &[(&str, &str)]) -> Editor {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let mut editor = Editor { folder, server, input, output, notices: Vec::new() };
        editor.request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": {} })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path().join(name).to_str().unwrap().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification { method: method.into(), params }).write(&mut self.input).unwrap();
    }

    fn read(&mut self) -> Message {
        Message::read(&mut self.output).unwrap().expect("the server has ended")
    }

    /// The result, or the error's code.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        Message::from(Request { id: 1.into(), method: method.into(), params })
            .write(&mut self.input)
            .unwrap();
        loop {
            match self.read() {
                Message::Response(response) => return response.response_result.map_err(|error| error.code),
                Message::Notification(notice) => self.notices.push(notice),
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    /// Opens a file, or replaces its text. The disk does not change.
    pub fn type_into(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "hlsl", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn tell(&mut self, method: &str, name: &str) {
        self.notify(&format!("textDocument/{method}"), json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Types `text` without its `|`, and asks about that place.
    pub fn ask(&mut self, method: &str, name: &str, text: &str) -> Value {
        let (before, after) = text.split_once('|').unwrap();
        self.type_into(name, &format!("{before}{after}"));
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": { "line": before.matches('\n').count(), "character": column },
            "context": { "includeDeclaration": true },
        });
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    /// The parameters of the next notification that `is_wanted`.
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Notification) -> bool) -> Value {
        loop {
            if let Some(index) = self.notices.iter().position(&is_wanted) {
                return self.notices.remove(index).params;
            }
            let Message::Notification(notice) = self.read() else { panic!("nothing was asked") };
            self.notices.push(notice);
        }
    }

    /// The next diagnostics that are published for a file, each as its range and its message's first line.
    pub fn diagnostics(&mut self, name: &str) -> Vec<String> {
        let uri = self.uri(name);
        let published = self.wait_for(|notice| notice.params["uri"] == uri);
        let show = |it: &Value| {
            format!("{} {}", range(&it["range"]), it["message"].as_str().unwrap().lines().next().unwrap())
        };
        published["diagnostics"].as_array().unwrap().iter().map(show).collect()
    }

    /// Each location as its file's name and its range.
    pub fn places(&self, locations: &Value) -> Vec<String> {
        let show = |it: &Value| {
            format!(
                "{} {}",
                it["uri"].as_str().unwrap().strip_prefix(&self.uri("")).unwrap(),
                range(&it["range"])
            )
        };
        locations.as_array().unwrap().iter().map(show).collect()
    }

    /// Whether the server succeeds once it is told to exit.
    pub fn exit(mut self) -> bool {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().success()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// `line:start-end`, counted from 0.
fn range(range: &Value) -> String {
    format!("{}:{}-{}", range["start"]["line"], range["start"]["character"], range["end"]["character"])
}

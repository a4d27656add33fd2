//! The server's state, and what it does with each message.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::diagnostics::Units;
use super::project::{LineReader, Project};
use super::protocol::{LineIndex, kind_codes, path_of};
use super::workspace::{OpenDocument, Workspace};
use super::{navigation, signatures};
use crate::editor::meaning::Meaning;
use crate::editor::survey::Survey;
use crate::editor::{self, Candidate, Question, TranslationUnit, macros, references};

pub struct Server {
    workspace: Workspace,
    project: Project,
    units: Units,
    pub is_shut_down: bool,
}

/// Answers a request, given its parameters. `None` says that those are malformed.
type Handler = fn(&mut Server, &Value) -> Option<Value>;

const REQUESTS: &[(&str, Handler)] = &[
    ("initialize", Server::initialize),
    ("shutdown", Server::shut_down),
    ("textDocument/completion", Server::complete),
    ("textDocument/definition", Server::find_definition),
    ("textDocument/documentSymbol", Server::outline),
    ("textDocument/hover", Server::hover),
    ("textDocument/references", Server::find_references),
    ("textDocument/semanticTokens/full", Server::mark_inactive_text),
    ("textDocument/signatureHelp", Server::show_signatures),
];

fn notify(method: &str, params: Value) -> Message {
    Notification { method: method.into(), params }.into()
}

fn document_path(params: &Value) -> Option<PathBuf> {
    params["textDocument"]["uri"].as_str().map(path_of)
}

impl Server {
    pub fn new(list: Option<PathBuf>, read_line: LineReader) -> Self {
        let (workspace, units) = Default::default();
        Server { workspace, project: Project::new(list, read_line), units, is_shut_down: false }
    }

    /// Handles one message, and returns those to send. A fault of ours fails only the message that meets it.
    pub fn receive(&mut self, message: Message) -> Vec<Message> {
        match message {
            Message::Request(Request { id, method, params }) => {
                let handler = REQUESTS.iter().find(|(name, _)| *name == method);
                let answer =
                    handler.map(|(_, handler)| catch_unwind(AssertUnwindSafe(|| handler(self, &params))));
                let (code, problem) = match answer {
                    Some(Ok(Some(result))) => return vec![Response::new_ok(id, result).into()],
                    Some(Ok(None)) => (ErrorCode::InvalidParams, "has malformed parameters"),
                    Some(Err(_)) => (ErrorCode::InternalError, "met an internal compiler error"),
                    None => (ErrorCode::MethodNotFound, "is not supported"),
                };
                vec![Response::new_err(id, code as i32, format!("`{method}` {problem}")).into()]
            }
            Message::Notification(Notification { method, params }) => {
                catch_unwind(AssertUnwindSafe(|| self.take_note(&method, &params)))
                    .ok()
                    .flatten()
                    .unwrap_or_default()
            }
            Message::Response(_) => Vec::new(),
        }
    }

    pub fn has_stale_files(&self) -> bool {
        self.units.has_stale() && !self.is_shut_down
    }

    /// Compiles one of the files that have changed, and gives the messages that publish what it found.
    pub fn diagnose_one(&mut self) -> Vec<Message> {
        let published =
            catch_unwind(AssertUnwindSafe(|| self.units.refresh_one(&self.project, &self.workspace)));
        published
            .into_iter()
            .flatten()
            .map(|params| notify("textDocument/publishDiagnostics", params))
            .collect()
    }

    fn take_note(&mut self, method: &str, params: &Value) -> Option<Vec<Message>> {
        if method == "initialized" {
            return Some(self.load_project());
        }
        let (path, uri) = (document_path(params)?, params["textDocument"]["uri"].as_str()?);
        let text = match method {
            "textDocument/didOpen" => &params["textDocument"]["text"],
            "textDocument/didChange" => &params["contentChanges"].as_array()?.last()?["text"],
            "textDocument/didSave" if path == self.project.list() => return Some(self.load_project()),
            "textDocument/didSave" | "textDocument/didClose" => {
                if method == "textDocument/didClose" {
                    self.workspace.open.shift_remove(&path);
                }
                let affected = Vec::from_iter(self.units.including(&path).map(PathBuf::from));
                self.units.queue(affected);
                return None;
            }
            _ => return None,
        };
        self.workspace
            .open
            .insert(path.clone(), OpenDocument { uri: uri.into(), text: text.as_str()?.into() });
        if path != self.project.list() {
            self.units.edited(&path, &self.project, &self.workspace);
        }
        None
    }

    fn load_project(&mut self) -> Vec<Message> {
        const WARNING: u32 = 2;
        let faults = self.project.load();
        self.units.queue_all();
        self.units.queue(self.project.listed.keys().cloned());
        let warn =
            |fault: &String| notify("window/showMessage", json!({ "type": WARNING, "message": fault }));
        faults.first().map(warn).into_iter().collect()
    }

    /// Answers `initialize`. The editor's folder becomes the current one, since the paths in a project's list start
    /// there.
    fn initialize(&mut self, params: &Value) -> Option<Value> {
        const WHOLE_TEXTS: u32 = 1;
        if let Some(root) = params["rootUri"].as_str().or(params["workspaceFolders"][0]["uri"].as_str()) {
            _ = std::env::set_current_dir(path_of(root));
        }
        Some(json!({
            "serverInfo": { "name": "hlslc", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": WHOLE_TEXTS, "save": true },
                "completionProvider": { "triggerCharacters": [".", ":"] },
                "definitionProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
                "semanticTokensProvider": { "legend": { "tokenTypes": ["comment"], "tokenModifiers": [] }, "full": true },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            },
        }))
    }

    fn shut_down(&mut self, _: &Value) -> Option<Value> {
        self.is_shut_down = true;
        Some(Value::Null)
    }

    fn host(&self, path: &Path) -> PathBuf {
        self.units.host(path, &self.project, &self.workspace)
    }

    fn survey(&self, path: &Path) -> Survey {
        let options = &self.project.options(path, &self.workspace);
        Survey::new(TranslationUnit { path, options, files: &self.workspace })
    }

    /// Answers a request about the place that `params` names.
    fn about_place(&self, params: &Value, answer: impl FnOnce(&Question) -> Value) -> Option<Value> {
        let path = document_path(params)?;
        let byte = LineIndex::new(&self.workspace.text(&path)).offset(&params["position"])?;
        let host = self.host(&path);
        let options = &self.project.options(&host, &self.workspace);
        let unit = TranslationUnit { path: &host, options, files: &self.workspace };
        Some(answer(&Question::new(unit, &path, byte)))
    }

    fn complete(&mut self, params: &Value) -> Option<Value> {
        let item = |Candidate { name, kind, detail, summary }| json!({ "label": name, "kind": kind_codes(kind).1, "detail": detail, "documentation": summary });
        self.about_place(params, |question| {
            let before = &question.cursor.text[..question.cursor.byte];
            // One colon starts a semantic or ends a label.
            if params["context"]["triggerCharacter"] == ":" && !before.ends_with("::") {
                return Value::Null;
            }
            editor::completions(question).into_iter().map(item).collect()
        })
    }

    fn show_signatures(&mut self, params: &Value) -> Option<Value> {
        self.about_place(params, signatures::help)
    }

    fn hover(&mut self, params: &Value) -> Option<Value> {
        self.about_place(params, |question| {
            let text = editor::hover(question);
            (!text.is_empty()).then(|| json!({ "contents": { "kind": "markdown", "value": text } })).into()
        })
    }

    fn find_definition(&mut self, params: &Value) -> Option<Value> {
        self.about_place(params, |Question { cursor, survey, .. }| {
            let file = navigation::included_file(survey, cursor);
            let sites = file.map_or_else(|| Meaning::at(survey, cursor).sites(survey), |file| vec![file]);
            self.workspace.locations(sites)
        })
    }

    /// Looks in the cursor's unit, and in every other that includes the definition.
    fn find_references(&mut self, params: &Value) -> Option<Value> {
        self.about_place(params, |Question { unit, cursor, survey }| {
            let meaning = Meaning::at(survey, cursor);
            let definitions = meaning.sites(survey);
            let search = |survey: &Survey| match &meaning {
                Meaning::Macro(macros) => macros::mentions(survey, &macros[0].name),
                Meaning::Declared(_) => references::uses_of(survey, &definitions),
            };
            let mut sites = search(survey);
            let others =
                definitions.first().into_iter().flat_map(|definition| self.units.including(&definition.path));
            sites.extend(
                others.filter(|&other| other != unit.path).flat_map(|other| search(&self.survey(other))),
            );
            sites.retain(|site| !definitions.contains(site));
            if params["context"]["includeDeclaration"] == true {
                sites.extend(definitions);
            }
            self.workspace.locations(sites)
        })
    }

    fn about_file(&self, params: &Value, answer: fn(&Survey, &Path, &LineIndex) -> Value) -> Option<Value> {
        let path = document_path(params)?;
        let text = self.workspace.text(&path);
        Some(answer(&self.survey(&self.host(&path)), &path, &LineIndex::new(&text)))
    }

    fn outline(&mut self, params: &Value) -> Option<Value> {
        self.about_file(params, navigation::outline)
    }

    fn mark_inactive_text(&mut self, params: &Value) -> Option<Value> {
        self.about_file(params, navigation::inactive_lines)
    }
}

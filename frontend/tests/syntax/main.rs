//! The preprocessor and the parser, through the crate's front door.

mod parser;
mod preprocessor;
mod tree;

use hlslc_frontend::preprocessor::{Header, Includes, Input, Request};
use hlslc_frontend::{Diagnostic, Preprocessed, Sources, Symbols};

/// Files by name. The first is the main one.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Files<'_> {
    fn header(&self, identity: usize) -> Header {
        let (name, text) = self.0[identity];
        Header { name: name.into(), text: text.into(), identity, differs_in_case: false }
    }
}

impl Includes for Files<'_> {
    fn find(&mut self, request: Request) -> Result<Option<Header>, String> {
        Ok(self.0.iter().position(|&(name, _)| name == request.name).map(|identity| self.header(identity)))
    }
}

struct Run {
    sources: Sources,
    symbols: Symbols,
    diagnostics: Vec<Diagnostic>,
    preprocessed: Preprocessed,
}

impl Run {
    fn new(files: &[(&str, &str)]) -> Self {
        let (mut sources, mut symbols, mut diagnostics) = Default::default();
        let input = Input {
            main: Files(files).header(0),
            prelude: "",
            includes: &mut Files(files),
            string_macro: Some("ROOT"),
            expands_pasted_arguments: false,
        };
        let preprocessed = hlslc_frontend::preprocess(input, &mut sources, &mut symbols, &mut diagnostics);
        Self { sources, symbols, diagnostics, preprocessed }
    }

    /// Each diagnostic as `line:column: message`.
    fn messages(&self) -> Vec<String> {
        let show = |diagnostic: &Diagnostic| {
            let location = self.sources.locate(diagnostic.span).unwrap();
            format!("{}:{}: {}", location.line, location.column, diagnostic.message)
        };
        self.diagnostics.iter().map(show).collect()
    }
}

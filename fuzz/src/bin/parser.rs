//! Any text that the preprocessor accepts, through the parser. It gives a tree or an error.

#![no_main]

use frontend::preprocessor::{Header, Includes, Input, Request};
use frontend::{Diagnostic, Sources, Symbols};

struct NoFiles;

impl Includes for NoFiles {
    fn find(&mut self, _: Request) -> Result<Option<Header>, String> {
        Ok(None)
    }
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let text = source.to_owned().into();
    let input = Input {
        main: Header { name: "a.hlsl".into(), text, identity: 0, differs_in_case: false },
        prelude: "",
        includes: &mut NoFiles,
        string_macro: None,
        expands_pasted_arguments: false,
    };
    let (mut symbols, mut found) = (Symbols::default(), Vec::new());
    let tokens = frontend::preprocess(input, &mut Sources::default(), &mut symbols, &mut found);
    if !found.iter().any(Diagnostic::is_error) {
        let ast = frontend::Parser::new(stdlib::is_type_name).finish(&tokens, &mut symbols, &mut found);
        assert_ne!(ast.is_some(), found.iter().any(Diagnostic::is_error));
    }
});

//! What the front end makes of a file, whatever errors it has.

use std::ffi::OsString;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use frontend::ast::Ast;
use frontend::preprocessor::{Header, Includes, Input, Request};
use frontend::{Parser, Sources, Span, Symbols};
use sema::{Analysis, Body, Program};

use super::site::{Site, known_path};
use crate::files::decode;
use crate::includes::Search;
use crate::texts::ReadAfresh;
use crate::{Files, Options};

/// A file that is compiled, with its flags and the files that it may include.
#[derive(Clone, Copy)]
pub struct TranslationUnit<'a> {
    pub path: &'a Path,
    pub options: &'a Options,
    pub files: &'a dyn Files,
}

impl TranslationUnit<'_> {
    /// The text of one of its files, which is empty if that cannot be read.
    pub(crate) fn text(&self, path: &Path) -> Arc<str> {
        decode(&self.files.read(path).unwrap_or_default())
    }
}

pub struct Survey {
    pub sources: Sources,
    /// The [`known_path`] of each of the sources' files.
    paths: Vec<Arc<Path>>,
    /// The text that conditionals have left out.
    skipped: Vec<Site>,
    /// The syntax tree, without the statements and declarations that have errors of syntax.
    pub ast: Ast,
    pub program: Program,
}

/// Takes a file that cannot be found to be empty, since the preprocessor would stop there.
struct Forgiving<'a>(Search<'a>);

impl Includes for Forgiving<'_> {
    fn find(&mut self, request: Request) -> Result<Option<Header>, String> {
        let found = self.0.find(request).ok().flatten();
        Ok(Some(found.unwrap_or_else(|| self.0.add(Path::new("<missing>"), "".into()))))
    }
}

/// `files`, with another text in place of one file's.
struct OneFileReplaced<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    text: &'a str,
}

impl Files for OneFileReplaced<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if known_path(path) == self.path { Ok(self.text.into()) } else { self.files.read(path) }
    }

    fn list(&self, directory: &Path) -> Vec<OsString> {
        self.files.list(directory)
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        self.files.canonical(path)
    }
}

impl Survey {
    /// Surveys `unit` as it would be if the file at `path` held `text`.
    pub fn with_text(unit: TranslationUnit, path: &Path, text: &str) -> Survey {
        Survey::new(TranslationUnit { files: &OneFileReplaced { files: unit.files, path, text }, ..unit })
    }

    pub fn new(unit: TranslationUnit) -> Survey {
        let options = unit.options;
        let preprocess = |forgives: bool| {
            let mut search = Forgiving(Search::new(unit.files, &ReadAfresh, &options.include_directories));
            let input = Input {
                main: search.0.add(unit.path, unit.text(unit.path)),
                prelude: &options.prelude(),
                includes: if forgives { &mut search } else { &mut search.0 },
                string_macro: None,
                expands_pasted_arguments: options.expands_pasted_arguments,
            };
            let (mut sources, mut symbols, mut found) = (Sources::default(), Symbols::default(), Vec::new());
            let tokens = frontend::preprocess(input, &mut sources, &mut symbols, &mut found);
            (forgives || !found.iter().any(frontend::Diagnostic::is_error))
                .then_some((tokens, sources, symbols))
        };
        // Forgiving from the start would make `__has_include` true of everything.
        let (tokens, sources, mut symbols) =
            preprocess(false).or_else(|| preprocess(true)).unwrap_or_default();
        let mut parsed = Parser::new(stdlib::is_type_name).finish_despite_errors(&tokens, &mut symbols);
        let wanted = sema::Wanted { entry: None, every_body: true };
        let program =
            Analysis::new(symbols, options.compiler.dialect()).finish(&mut parsed, wanted, &mut Vec::new());
        let paths = sources.files().map(|(_, file)| known_path(&*file.name).into()).collect();
        let mut survey = Survey { sources, paths, skipped: Vec::new(), ast: parsed.into_ast(), program };
        survey.skipped = tokens.skipped.iter().filter_map(|&span| survey.site(span)).collect();
        survey
    }

    /// The path and the text of each inclusion of a file.
    pub fn files(&self) -> impl Iterator<Item = (&Arc<Path>, &frontend::File)> {
        self.paths
            .iter()
            .zip(self.sources.files().map(|(_, file)| file))
            .filter(|(_, it)| !it.name.starts_with('<'))
    }

    /// The bytes of a file that conditionals leave out each time that it is included, in order.
    pub fn skipped_in(&self, path: &Path) -> Vec<Range<usize>> {
        let inclusions = self.files().filter(|(other, _)| ***other == *path).count();
        let mut all =
            Vec::from_iter(self.skipped.iter().filter(|it| *it.path == *path).map(|it| it.bytes.clone()));
        tiny_sort::stable::sort_by_key(&mut all, |bytes| (bytes.start, bytes.end));
        let is_inside =
            |outer: &Range<usize>, inner: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
        let is_always = |bytes: &&Range<usize>| {
            inclusions == 1 || all.iter().filter(|it| is_inside(it, bytes)).count() >= inclusions
        };
        let mut always = Vec::from_iter(all.iter().filter(is_always).cloned());
        always.dedup();
        always
    }

    /// Where `span` stands in a file. For text that came out of a macro, that is the macro's use.
    pub fn site(&self, span: Span) -> Option<Site> {
        let location = self.sources.locate(span)?;
        Some(Site { path: self.paths[location.file.index()].clone(), bytes: location.bytes })
    }

    /// Where the name at `span` is spelled, which may be in a macro's body.
    pub fn spelling(&self, span: Span) -> Option<Site> {
        self.site(self.sources.expansions(span).next().map_or(span, |step| step.in_body))
    }

    /// What is written at `span`, on one line.
    pub fn written(&self, span: Span) -> String {
        Vec::from_iter(self.sources.text(span).split_whitespace()).join(" ")
    }

    /// Whether a cursor at `byte` of `path` touches `span`.
    pub fn touches(&self, span: Span, path: &Path, byte: usize) -> bool {
        self.site(span).is_some_and(|site| site.touches(path, byte))
    }

    /// The code of the function that a cursor is in.
    pub fn body_at(&self, path: &Path, byte: usize) -> Option<&Body> {
        self.program.bodies().find(|body| self.touches(body.root.span, path, byte))
    }
}

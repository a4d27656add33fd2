//! Makes a layer of a header while it is preprocessed.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Circumstances, Effects, HeaderSearch, Layer, Premises, Spent};
use crate::preprocessor::macros::Macro;
use crate::preprocessor::pragma::WarningPragma;
use crate::preprocessor::{Guard, Header, OpenFile, Preprocessed, Preprocessor};
use crate::source::SharingMark;
use crate::token::{Kind, Token};
use crate::{Diagnostic, FileId, Span, Symbol};

/// A layer in the making.
pub struct Recording {
    circumstances: Circumstances,
    host: Header,
    mark: SharingMark,
    /// What had been spent at the start.
    spent: Spent,
    /// The most files that have been open.
    deepest: usize,
    first_diagnostic: usize,
    loose_macros: Vec<(Symbol, Option<Arc<Macro>>)>,
    tested: Vec<bool>,
    searches: Vec<HeaderSearch>,
    line_directives: Vec<(usize, usize, u32, Option<Arc<str>>)>,
    pub(super) changed: IndexSet<Symbol, FxBuildHasher>,
    pub shows_paths: bool,
    pub warning_pragmas: Vec<WarningPragma>,
}

impl Recording {
    /// Whether its host is among the open `files`.
    pub(super) fn is_open(&self, files: &[OpenFile]) -> bool {
        files.get(self.spent.nesting - 1).is_some_and(|file| file.id == self.mark.host)
    }

    #[inline]
    pub fn note_test(&mut self, name: Symbol) {
        if name.index() >= self.tested.len() {
            self.tested.resize((name.index() + 1).next_power_of_two(), false);
        }
        self.tested[name.index()] = true;
    }

    pub fn note_search(&mut self, spelling: &str, includer: FileId, found: Option<(Header, Option<Guard>)>) {
        // The warning about the letter case quotes the path.
        self.shows_paths |= found.as_ref().is_some_and(|(header, _)| header.differs_in_case);
        let includer = self.mark.number_of(includer);
        self.searches.push(HeaderSearch { spelling: spelling.into(), includer, found, is_entered: false });
    }

    /// Notes that the header which was found last is being read, as the innermost of `open_files`.
    pub fn note_entry(&mut self, open_files: usize) {
        self.deepest = self.deepest.max(open_files);
        self.searches.last_mut().into_iter().for_each(|search| search.is_entered = true);
    }

    pub fn note_line_directive(&mut self, file: FileId, at: usize, line: u32, name: Option<Arc<str>>) {
        self.line_directives.push((self.mark.number_of(file), at, line, name));
    }
}

impl Preprocessor<'_, '_> {
    /// Starts a layer at `first`, which has just been read from a header. The header's offsets move from here on
    /// to where other compilations can have them too.
    pub(super) fn start_layer(&mut self, first: &mut Token) {
        self.recording = self.new_recording(first);
        if self.recording.is_none() {
            self.stop_layering();
        }
    }

    fn new_recording(&mut self, first: &mut Token) -> Option<Box<Recording>> {
        self.report_greedy_comments();
        let (circumstances, spent) = (self.circumstances()?, self.spent());
        let (file, stack) = (self.files.last_mut()?, self.stack.as_ref()?);
        let host = file.header.clone()?;
        let mark = self.sources.start_sharing(file.id)?;
        let old_base = file.lexer.rebase(mark.host_start);
        let moved = |offset: u32| offset - old_base + mark.host_start;
        first.span = Span { start: moved(first.span.start), end: moved(first.span.end) };
        Some(Box::new(Recording {
            circumstances,
            host,
            mark,
            spent,
            deepest: spent.nesting,
            first_diagnostic: self.diagnostics.len(),
            loose_macros: stack.loose.iter().map(|&name| (name, self.macros.get(name).cloned())).collect(),
            tested: Vec::new(),
            searches: Vec::new(),
            line_directives: Vec::new(),
            changed: IndexSet::default(),
            shows_paths: false,
            warning_pragmas: Vec::new(),
        }))
    }

    /// If the file that has just been left is the host of the layer in the making, hands that layer to the store.
    pub(super) fn finish_layer_if_ended(&mut self) {
        let Some(recording) = self.recording.take_if(|recording| !recording.is_open(&self.files)) else {
            return;
        };
        let is_sound = !self.diagnostics.iter().any(Diagnostic::is_error);
        let part = Preprocessed::part(&self.output.tokens);
        let Some(stack) = self.stack.as_mut().filter(|_| is_sound) else { return self.stop_layering() };
        if !stack.store.digest(part, self.symbols) {
            return self.stop_layering();
        }
        let layer = self.freeze(*recording);
        if let Some(stack) = &mut self.stack {
            stack.loose.retain(|name| !layer.changes(*name));
            stack.unsettled.clear();
            stack.symbol_count = self.symbols.len();
            stack.store.keep(layer);
        }
    }

    fn freeze(&mut self, mut recording: Recording) -> Layer {
        // Each word that came out unchanged was tested too, even those that have become keywords.
        self.output.tokens.iter().for_each(|token| recording.note_test(token.symbol));
        self.layered_tokens += self.output.tokens.len();
        self.output.tokens.clear();

        let Recording { circumstances, host, shows_paths, tested, searches, .. } = recording;
        let is_tested = |(name, _): &(Symbol, _)| tested.get(name.index()) == Some(&true);
        let loose_macros = recording.loose_macros.into_iter().filter(is_tested).collect();
        let found = searches.iter().filter_map(|search| Some(&search.found.as_ref()?.0));
        let guard = |header: &Header| Some((header.identity, self.guards.get(&header.identity)?.clone()));
        let mut macros =
            Vec::from_iter(recording.changed.iter().map(|&it| (it, self.macros.get(it).cloned())));
        tiny_sort::stable::sort_by_key(&mut macros, |&(name, _)| name);
        let (before, now) = (recording.spent, self.spent());
        let effects = Effects {
            symbols: self.symbols.tail(self.stack.as_ref().map_or(0, |stack| stack.symbol_count)),
            macros,
            guards: found.chain([&host]).filter_map(guard).collect(),
            regions: self.sources.finish_sharing(recording.mark),
            line_directives: recording.line_directives,
            warning_pragmas: recording.warning_pragmas,
            diagnostics: self.diagnostics[recording.first_diagnostic..].into(),
            counter: self.counter,
            pack_matrix: self.pack_matrix,
            spent: Spent {
                tokens: now.tokens - before.tokens,
                expanded_tokens: now.expanded_tokens - before.expanded_tokens,
                text_bytes: now.text_bytes - before.text_bytes,
                nesting: recording.deepest - before.nesting,
            },
        };
        Layer {
            premises: Premises { circumstances, host, shows_paths, tested, loose_macros, searches },
            effects,
        }
    }
}

impl Layer {
    /// Whether it defines or undefines the macro `name`.
    pub(super) fn changes(&self, name: Symbol) -> bool {
        self.effects.macros.binary_search_by_key(&name, |&(name, _)| name).is_ok()
    }
}

impl Preprocessed {
    /// The tokens of a layer, and after them the start of another declaration. That shows whether the parser would
    /// end the last one there, whatever followed.
    fn part(tokens: &[Token]) -> Self {
        let after = [(Kind::Name, Symbol::VOID), (Kind::End, Symbol::EMPTY)];
        let after = after.map(|(kind, symbol)| Token::new(kind, symbol, Span::NONE));
        Self { tokens: [tokens, &after].concat(), ..Self::default() }
    }

    /// How many tokens the layer has whose tokens these are.
    pub(crate) fn layer_len(&self) -> usize {
        self.tokens.len() - 2
    }
}

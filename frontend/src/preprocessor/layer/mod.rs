//! Lets compilations share the work on the headers that they start with.
//!
//! A [`Layer`] is what preprocessing does from a header's first token to that header's end, the headers that it
//! includes on the way too. It holds what that depended on and what it changed, so a later compilation can test the
//! first and apply the second without reading the text.
//!
//! Layers stack: each is made on top of those that gave all the tokens before it, and continues their symbols and
//! offsets. The stack ends at the first token that is in no layer, such as one of the main file. What lies between
//! layers is only directives, which each compilation obeys itself. The macros that those set are *loose*. They are
//! the only ones that can differ between two compilations with the same stack, so only they are compared.

mod record;
mod reuse;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) use self::record::Recording;
use super::macros::Macro;
use super::pragma::WarningPragma;
use super::{Guard, Header, Preprocessed, Preprocessor};
use crate::source::{Renumbering, SharedRegions};
use crate::token::{Flags, Kind};
use crate::{Diagnostic, Symbol, Symbols};

/// A header that starts with this many directives is worth a layer before it has given any token.
const MANY_DIRECTIVES: usize = 256;

/// Keeps layers between compilations, and knows which ones this compilation has stacked so far.
pub trait LayerStore {
    /// The layers that were made on top of the stack, from this place in a header.
    fn candidates(&mut self, start: LayerStart) -> Vec<Arc<Layer>>;

    /// Puts one of the last candidates on the stack, by its index.
    fn reuse(&mut self, candidate: usize);

    /// Takes in the tokens of a new layer, which may add to `symbols`. Returns false if the stack cannot have them.
    fn digest(&mut self, tokens: Preprocessed, symbols: &mut Symbols) -> bool;

    /// Puts the layer whose tokens were just digested on the stack.
    fn keep(&mut self, layer: Layer);
}

/// Tells most layers apart without a look at their text: a header's length, and a position in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerStart(usize, usize);

pub struct Layer {
    premises: Premises,
    effects: Effects,
}

/// All that a layer depends on, besides the layers under it.
struct Premises {
    circumstances: Circumstances,
    /// The header that it starts in. Its files are numbered in the order they were entered, from this one as 0.
    host: Header,
    /// Whether the files' paths show in the result, as they do through `__FILE__`.
    shows_paths: bool,
    /// By symbol, whether it was looked up as a macro.
    tested: Vec<bool>,
    /// The definition that each tested macro of [`LayerStack::loose`] had at the layer's start.
    loose_macros: FxHashMap<Symbol, Option<Arc<Macro>>>,
    searches: Vec<HeaderSearch>,
}

/// The preprocessor's state where a layer starts, but for macros and the guards of other files.
#[derive(PartialEq)]
struct Circumstances {
    position: usize,
    guard: Option<Guard>,
    renumbering: Option<Renumbering>,
    counter: u32,
    pack_matrix: Flags,
    pushed_warning_pragmas: usize,
}

/// A search for a header, by `#include` or `__has_include`.
struct HeaderSearch {
    /// The header's name, with its quotes or angle brackets.
    spelling: String,
    /// The layer's file that asked.
    includer: usize,
    /// The header, and its guard at the time.
    found: Option<(Header, Option<Guard>)>,
    is_entered: bool,
}

/// All that a layer changes, but for the tokens that it gives.
struct Effects {
    /// The symbols that the layer adds to those of the layers under it.
    symbols: Symbols,
    macros: Vec<(Symbol, Option<Arc<Macro>>)>,
    /// The include guards that the layer found, by the identities that the files had when it was made.
    guards: Vec<(usize, Guard)>,
    regions: SharedRegions,
    /// Each `#line`: the layer's file, the byte, the line and the name.
    line_directives: Vec<(usize, usize, u32, Option<Arc<str>>)>,
    warning_pragmas: Vec<WarningPragma>,
    diagnostics: Vec<Diagnostic>,
    counter: u32,
    pack_matrix: Flags,
    spent: Spent,
}

/// How much of each limit has been used.
#[derive(Clone, Copy, Default)]
struct Spent {
    tokens: usize,
    expanded_tokens: usize,
    text_bytes: usize,
    /// The most files that were open above the host.
    nesting: usize,
}

impl Layer {
    pub fn start(&self) -> LayerStart {
        LayerStart(self.premises.host.text.len(), self.premises.circumstances.position)
    }

    /// About how many bytes it holds, without the text of its files.
    pub fn size(&self) -> usize {
        let Effects { symbols, macros, regions, diagnostics, .. } = &self.effects;
        let definitions = macros.iter().flat_map(|(_, definition)| definition);
        let bodies: usize = definitions.map(|it| size_of::<Macro>() + size_of_val(&it.body[..])).sum();
        let tables = self.premises.tested.len() + size_of_val(&macros[..]) + size_of_val(&diagnostics[..]);
        size_of::<Self>() + symbols.size() + regions.size() + bodies + tables
    }

    /// How many tokens it gave.
    pub fn token_count(&self) -> usize {
        self.effects.spent.tokens
    }

    /// The text of each of the files that it depends on.
    pub fn texts(&self) -> impl Iterator<Item = &Arc<str>> {
        let found = self.premises.searches.iter().filter_map(|search| Some(&search.found.as_ref()?.0));
        [&self.premises.host].into_iter().chain(found).map(|header| &header.text)
    }
}

/// A compilation's stack of layers, while that can still grow.
pub(super) struct LayerStack<'s> {
    store: &'s mut dyn LayerStore,
    /// How many symbols the layers have. This compilation's own come after them.
    symbol_count: usize,
    /// The macros that were last defined or undefined outside any layer.
    loose: IndexSet<Symbol, FxBuildHasher>,
    /// The loose macros that may use this compilation's own symbols.
    unsettled: IndexSet<Symbol, FxBuildHasher>,
}

impl<'s> LayerStack<'s> {
    pub fn new(store: &'s mut dyn LayerStore, symbols: &Symbols) -> Self {
        Self {
            store,
            symbol_count: symbols.len(),
            loose: IndexSet::default(),
            unsettled: IndexSet::default(),
        }
    }
}

impl Preprocessor<'_, '_> {
    /// Obeys the directives and ends the files that come before the next token. No macro is being expanded
    /// here, so this is the one place where layers begin and end.
    pub(super) fn advance_between_tokens(&mut self) {
        self.end_finished_expansions();
        if self.recording.as_ref().is_some_and(|recording| !recording.is_open(&self.files)) {
            self.stop_layering();
        }
        while self.stack.is_some() && self.pending.is_empty() {
            let Some(file) = self.files.last_mut() else { return };
            let mut token = file.lexer.next(self.symbols);
            if token.kind == Kind::End {
                self.leave(token.span);
                self.finish_layer_if_ended();
                continue;
            }
            let is_directive = token.kind == Kind::Hash && token.flags.contains(Flags::STARTS_LINE);
            file.outer_items += usize::from(file.conditionals.is_empty());
            file.directives += usize::from(is_directive);
            let is_long = file.directives > MANY_DIRECTIVES;
            let is_header = file.header.is_some() && self.files.len() > 1;
            if self.recording.is_none() && is_header && (is_long || !is_directive) {
                if self.reuse_layer() {
                    continue;
                }
                self.start_layer(&mut token);
            } else if self.recording.is_none() && !is_directive {
                self.stop_layering();
            }
            if !is_directive {
                return self.pending.push(token);
            }
            self.directive(token.span);
        }
    }

    /// Ends the stack: all further tokens are this compilation's own.
    pub(super) fn stop_layering(&mut self) {
        (self.stack, self.recording) = (None, None);
        self.sources.stop_sharing();
    }

    /// Notes that the macro `name` is about to be defined or undefined.
    pub(super) fn note_change(&mut self, name: Symbol) {
        match (&mut self.recording, &mut self.stack) {
            (Some(recording), _) => recording.changed.extend([name]),
            (None, Some(stack)) => {
                stack.loose.insert(name);
                stack.unsettled.insert(name);
            }
            (None, None) => {}
        }
    }

    fn circumstances(&self) -> Option<Circumstances> {
        let file = self.files.last()?;
        Some(Circumstances {
            position: file.lexer.position(),
            guard: self.guards.get(&file.header.as_ref()?.identity).cloned(),
            renumbering: self.sources.last_renumbering(file.id),
            counter: self.counter,
            pack_matrix: self.pack_matrix,
            pushed_warning_pragmas: self.output.warning_pragmas.depth(),
        })
    }

    fn spent(&self) -> Spent {
        let (expanded_tokens, text_bytes) = (self.expanded_tokens, self.text_bytes);
        Spent { tokens: self.layered_tokens, expanded_tokens, text_bytes, nesting: self.files.len() }
    }
}

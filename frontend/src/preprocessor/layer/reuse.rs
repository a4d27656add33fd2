//! Finds a layer whose premises hold, and applies its effects in place of reading the rest of a header.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Circumstances, Layer, LayerStart};
use crate::preprocessor::macros::Macro;
use crate::preprocessor::{Header, MAX_MACRO_WORK, MAX_NESTING, MAX_TEXT, Preprocessor};
use crate::source::MovedMacro;
use crate::{MAX_DIAGNOSTICS, MAX_TOKENS, Symbol, Symbols};

/// A layer's files as this compilation finds them.
struct Counterparts {
    /// The files that the layer entered, by its numbers for them, each with the number of the one that includes it.
    entered: Vec<(Header, Option<usize>)>,
    /// For each identity that a file had when the layer was made, the one that it has now.
    identities: FxHashMap<usize, usize>,
    /// For each identity that a file has now, the one that it had when the layer was made.
    former_identities: FxHashMap<usize, usize>,
}

impl Counterparts {
    /// Pairs two identities. Returns whether they are new, or `None` if either is paired with another.
    fn pair(&mut self, then: usize, now: usize) -> Option<bool> {
        match (self.identities.insert(then, now), self.former_identities.insert(now, then)) {
            (None, None) => Some(true),
            earlier => (earlier == (Some(now), Some(then))).then_some(false),
        }
    }
}

impl Layer {
    fn admits(&self, then: &Header, now: &Header) -> bool {
        let has_same_text = Arc::ptr_eq(&then.text, &now.text) || then.text == now.text;
        has_same_text && (!self.premises.shows_paths || then.name == now.name)
    }
}

impl Preprocessor<'_, '_> {
    /// Reuses a layer for the rest of the innermost file, if one fits. Returns whether one did.
    pub(super) fn reuse_layer(&mut self) -> bool {
        let (Some(circumstances), Some(stack)) = (self.circumstances(), &mut self.stack) else {
            return false;
        };
        let Some(host) = self.files.last().and_then(|file| file.header.clone()) else { return false };
        let candidates = stack.store.candidates(LayerStart(host.text.len(), circumstances.position));
        for (index, layer) in candidates.iter().enumerate() {
            if let Some(counterparts) = self.test(layer, &host, &circumstances) {
                self.apply(layer, &counterparts);
                self.stack.iter_mut().for_each(|stack| stack.store.reuse(index));
                return true;
            }
        }
        false
    }

    /// Tests whether `layer` holds in this compilation. Its files come last, so that none is asked for that reading
    /// the header would not ask for.
    fn test(&mut self, layer: &Layer, host: &Header, circumstances: &Circumstances) -> Option<Counterparts> {
        let premises = &layer.premises;
        let holds = premises.circumstances == *circumstances
            && self.has_room_for(layer)
            && self.has_macros_of(layer)
            && layer.admits(&premises.host, host);
        holds.then(|| self.repeat_searches(layer, host))?
    }

    /// Whether no limit would be reached inside the layer.
    fn has_room_for(&self, layer: &Layer) -> bool {
        let (now, more) = (self.spent(), layer.effects.spent);
        now.tokens + more.tokens < MAX_TOKENS
            && now.expanded_tokens + more.expanded_tokens < MAX_MACRO_WORK
            && now.text_bytes + more.text_bytes < MAX_TEXT
            && now.nesting + more.nesting < MAX_NESTING
            && self.diagnostics.len() + layer.effects.diagnostics.len() < MAX_DIAGNOSTICS
    }

    /// Whether the loose macros that the layer tested are those that it saw, with the same definitions.
    fn has_macros_of(&self, layer: &Layer) -> bool {
        let Some(stack) = &self.stack else { return false };
        let in_layer = |symbol| self.symbols.find_in_tail(symbol, stack.symbol_count, &layer.effects.symbols);
        let is_tested = |name: &Symbol| layer.premises.tested.get(name.index()) == Some(&true);
        let mut matched = 0;
        for &name in &stack.loose {
            let Some(former) = in_layer(name).filter(is_tested) else { continue };
            match (self.macros.get(name), layer.premises.loose_macros.get(&former)) {
                (None, Some(None)) => {}
                (Some(now), Some(Some(then))) if now.is_spelled_as(then, in_layer) => {}
                _ => return false,
            }
            matched += 1;
        }
        matched == layer.premises.loose_macros.len()
    }

    /// Searches for each header that the layer searched for, until a result differs.
    fn repeat_searches(&mut self, layer: &Layer, host: &Header) -> Option<Counterparts> {
        let (identities, former_identities) = Default::default();
        let mut files = Counterparts { entered: vec![(host.clone(), None)], identities, former_identities };
        files.pair(layer.premises.host.identity, host.identity);
        let outer = self.files.iter().rev().skip(1).map(|file| self.sources.file(file.id).name.clone());
        let outer: Vec<_> = outer.collect();
        for search in &layer.premises.searches {
            let inner = std::iter::successors(Some(search.includer), |&file| files.entered[file].1);
            let inner = inner.map(|file| &files.entered[file].0.name);
            let includers: Vec<&str> = inner.chain(&outer).map(|name| &**name).collect();
            let (now, then, guard) = match (self.search(&search.spelling, &includers).ok()?, &search.found) {
                (None, None) => continue,
                (Some(now), Some((then, guard))) => (now, then, guard),
                _ => return None,
            };
            // What the layer has met before is guarded as the layer left it.
            let is_new = files.pair(then.identity, now.identity)?;
            let is_guarded_alike = !is_new || self.guards.get(&now.identity) == guard.as_ref();
            if !(is_guarded_alike && then.differs_in_case == now.differs_in_case && layer.admits(then, &now))
            {
                return None;
            }
            files.entered.extend(search.is_entered.then_some((now, Some(search.includer))));
        }
        Some(files)
    }

    fn apply(&mut self, layer: &Layer, files: &Counterparts) {
        self.report_greedy_comments();
        let (effects, Some(host)) = (&layer.effects, self.files.pop()) else { return };
        self.adopt_symbols(&effects.symbols);

        // The layer's spans lead to the loose macros of the compilation that made it.
        let moved = |(&name, then): (&Symbol, &Option<Arc<Macro>>)| {
            let now = self.macros.get(name)?;
            Some((then.as_ref()?.name.span, MovedMacro { name: now.name.span, body: now.body_span().start }))
        };
        let moved: FxHashMap<_, _> = layer.premises.loose_macros.iter().filter_map(moved).collect();
        let entered = files.entered[1..].iter().map(|(header, _)| (header.name.clone(), header.text.clone()));
        let mark = self.sources.add_shared(&effects.regions, host.id, entered, &moved);
        for (file, at, line, name) in effects.line_directives.iter().cloned() {
            self.sources.renumber(mark.file_numbered(file), at, line, name);
        }
        for mut diagnostic in effects.diagnostics.iter().cloned() {
            for note in &mut diagnostic.notes {
                note.span = moved.get(&note.span).map_or(note.span, |moved| moved.name);
            }
            self.diagnostics.push(diagnostic);
        }

        effects.macros.iter().for_each(|(name, definition)| self.macros.set(*name, definition.clone()));
        if let Some(stack) = &mut self.stack {
            stack.loose.retain(|&name| !layer.changes(name));
            stack.unsettled.retain(|&name| !layer.changes(name));
        }
        self.guards
            .extend(effects.guards.iter().map(|(then, guard)| (files.identities[then], guard.clone())));
        effects.warning_pragmas.iter().for_each(|pragma| _ = self.output.warning_pragmas.obey(pragma));
        (self.counter, self.pack_matrix) = (effects.counter, effects.pack_matrix);
        self.layered_tokens += effects.spent.tokens;
        self.expanded_tokens += effects.spent.expanded_tokens;
        self.text_bytes += effects.spent.text_bytes;
    }

    /// Gives a layer's symbols the numbers that they have in its tokens. This compilation's own move behind them,
    /// and only loose macros hold any of those.
    fn adopt_symbols(&mut self, added: &Symbols) {
        let Some(stack) = &mut self.stack else { return };
        let first_own = stack.symbol_count;
        let own = self.symbols.tail(first_own);
        self.symbols.replace_tail(first_own, added);
        stack.symbol_count = self.symbols.len();

        let mut renumber = |symbol| self.symbols.intern_from_tail(symbol, first_own, &own);
        stack.loose = stack.loose.iter().map(|&name| renumber(name)).collect();
        let unsettled = std::mem::take(&mut stack.unsettled).into_iter();
        let unsettled: Vec<_> = unsettled.map(|name| (name, self.macros.take(name))).collect();
        for (name, definition) in unsettled {
            let (name, definition) = (renumber(name), definition.map(|it| it.renumbered(&mut renumber)));
            let is_own = |symbol: Symbol| symbol.index() >= stack.symbol_count;
            if is_own(name) || definition.iter().flat_map(Macro::symbols).any(is_own) {
                stack.unsettled.insert(name);
            }
            self.macros.set(name, definition.map(Arc::new));
        }
    }
}

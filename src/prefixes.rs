//! Lets the compilations of a batch share the parsing and checking of the headers that they start with.
//!
//! Each is preprocessed on its own. What the parser and the checker then make of the first tokens depends only
//! on those tokens and the [`Dialect`], so a copy of their state can stand in for that work. Spans need no
//! change: each compilation looks them up in its own sources.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use frontend::preprocessor::Cut;
use frontend::{Parser, Preprocessed, Symbols};
use rustc_hash::FxHashSet;
use sema::{Analysis, Dialect};

/// An engine's headers take about 3 MB each time that they are kept.
const MAX_PREFIXES: usize = 16;
/// Fewer tokens are not worth a copy.
const MIN_TOKENS: usize = 1000;

/// The parser and the checker, both at the same place between two declarations.
#[derive(Clone)]
pub struct Progress {
    pub parser: Parser,
    pub analysis: Analysis,
}

impl Progress {
    pub fn new(symbols: Symbols, dialect: Dialect) -> Self {
        Self { parser: Parser::new(stdlib::is_type_name), analysis: Analysis::new(symbols, dialect) }
    }

    /// `None` if there is a syntax error before `cut`, or if that lies inside a declaration.
    fn advance(mut self, preprocessed: &Preprocessed, cut: Cut) -> Option<Self> {
        let parser = self.parser.read_to(cut.len, preprocessed, self.analysis.symbols())?;
        Some(Self { analysis: self.analysis.read(parser.ast()), parser })
    }
}

type Key = (Dialect, u64);

struct Prefix {
    key: Key,
    tokens: Preprocessed,
    progress: Progress,
}

#[derive(Default)]
struct Known {
    /// The one that was used last comes first.
    prefixes: VecDeque<Arc<Prefix>>,
    /// A prefix is kept when it is seen again.
    seen: FxHashSet<Key>,
    refused: FxHashSet<Key>,
}

#[derive(Default)]
pub struct Prefixes(Mutex<Known>);

impl Prefixes {
    /// Progress through as much of `preprocessed` as is shared. Its tokens may get other symbols.
    pub fn skip(&self, preprocessed: &mut Preprocessed, symbols: Symbols, dialect: Dialect) -> Progress {
        let cuts = preprocessed.cuts(&symbols);
        let (kept, wanted) = self.known().choose(&cuts, dialect);
        let mut progress = match kept {
            Some(kept) => {
                let mut progress = kept.progress.clone();
                preprocessed.translate(&symbols, progress.analysis.symbols());
                if !preprocessed.starts_with(&kept.tokens) {
                    return Progress::new(progress.analysis.symbols().clone(), dialect);
                }
                progress
            }
            None => Progress::new(symbols, dialect),
        };
        let Some(cut) = wanted else { return progress };
        let key = (dialect, cut.hash);
        match progress.clone().advance(preprocessed, cut) {
            Some(further) => {
                progress = further.clone();
                self.known().keep(Arc::new(Prefix {
                    key,
                    tokens: preprocessed.before(cut),
                    progress: further,
                }));
            }
            None => _ = self.known().refused.insert(key),
        }
        progress
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Known {
    /// The longest prefix that is kept, and a longer one that should be.
    fn choose(&mut self, cuts: &[Cut], dialect: Dialect) -> (Option<Arc<Prefix>>, Option<Cut>) {
        let find = |cut: &Cut| self.prefixes.iter().find(|prefix| prefix.key == (dialect, cut.hash));
        let (len, kept) = cuts.iter().rev().find_map(|cut| Some((cut.len, find(cut)?.clone()))).unzip();
        let least = len.unwrap_or(0) * 9 / 8 + MIN_TOKENS;
        let keys = || cuts.iter().filter(|cut| cut.len >= least).map(|&cut| (cut, (dialect, cut.hash)));
        let wanted = keys().rfind(|(_, key)| self.seen.contains(key) && !self.refused.contains(key));
        self.seen.extend(keys().map(|(_, key)| key));
        kept.iter().for_each(|kept| self.keep(kept.clone()));
        (kept, wanted.map(|(cut, _)| cut))
    }

    fn keep(&mut self, prefix: Arc<Prefix>) {
        self.prefixes.retain(|other| other.key != prefix.key);
        self.prefixes.truncate(MAX_PREFIXES - 1);
        self.prefixes.push_front(prefix);
    }
}

#[cfg(test)]
mod tests {
    use frontend::preprocessor::Input;

    use super::*;
    use crate::includes::Search;
    use crate::{MemoryFiles, Options};

    /// How many declarations are skipped in `source`, whose header has 400.
    fn skipped(prefixes: &Prefixes, source: &str, flag: &str) -> usize {
        let header = String::from_iter((0..400).map(|n| format!("static int a{n} = VALUE;")));
        let options = Options::from_args(["-T", "ps_6_0", flag]).unwrap();
        let files = MemoryFiles::default().with("h", header);
        let mut search = Search::new(&files, None, &[]);
        let input = Input {
            main: search.add("main".as_ref(), source.into()),
            prelude: &options.prelude(),
            includes: &mut search,
            string_macro: None,
            expands_pasted_arguments: false,
        };
        let mut symbols = Symbols::default();
        let mut tokens = frontend::preprocess(input, &mut Default::default(), &mut symbols, &mut Vec::new());
        prefixes.skip(&mut tokens, symbols, options.compiler.dialect()).parser.ast().root.len()
    }

    #[test]
    fn only_equal_tokens_in_one_dialect_are_shared() {
        let prefixes = Prefixes::default();
        let rows = [
            ("#define VALUE 1\n#include \"h\"\nint x;", "-O3", 0),
            ("#define VALUE 1\n#include \"h\"\nfloat longer;", "-O3", 400),
            ("#define OTHER\n#define VALUE 1\n#include \"h\"\nint y;", "-DUNUSED=1", 400),
            ("#define VALUE 2\n#include \"h\"\nint x;", "-O3", 0),
            ("#define VALUE 1\n#include \"h\"\nint x;", "-Zpr", 0),
            ("#define VALUE 1\nnamespace N {\n#include \"h\"\n} int x;", "-O3", 0),
            ("#define VALUE 1\nnamespace N {\n#include \"h\"\n} int y;", "-O3", 0),
        ];
        for (source, flag, expected) in rows {
            assert_eq!(skipped(&prefixes, source, flag), expected, "{source} {flag}");
        }
    }
}

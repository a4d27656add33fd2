//! Lets the compilations of a batch share the parsing and checking of the headers that they start with.
//!
//! Each is preprocessed on its own. What the parser and the checker then make of the first tokens depends only
//! on those tokens and the [`Dialect`], so a copy of their state can stand in for that work. Spans need no
//! change: each compilation looks them up in its own sources.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use config::Dialect;
use frontend::preprocessor::Cut;
use frontend::{Parser, Preprocessed, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};
use sema::Analysis;

/// An engine's headers take about 3 MB each time that they are kept.
const MAX_PREFIXES: usize = 16;
/// How many places are remembered in case they come again.
const MAX_SEEN: usize = 1 << 16;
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
}

type Key = (Dialect, u64);

struct Prefix {
    key: Key,
    tokens: Preprocessed,
    progress: Progress,
}

#[derive(Default)]
struct Known {
    /// Counts compilations.
    now: u64,
    /// With when each was last used, the latest first.
    prefixes: VecDeque<(u64, Arc<Prefix>)>,
    /// When each place that is not kept was last seen.
    seen: FxHashMap<Key, u64>,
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
                if !preprocessed.translate(&symbols, progress.analysis.symbols(), &kept.tokens) {
                    return Progress::new(progress.analysis.symbols().clone(), dialect);
                }
                progress
            }
            None => Progress::new(symbols, dialect),
        };
        let Some(cut) = wanted else { return progress };
        let key = (dialect, cut.hash);
        let Some(parser) =
            progress.parser.clone().read_to(cut.len, preprocessed, progress.analysis.symbols())
        else {
            self.known().refused.insert(key);
            return progress;
        };
        let progress = Progress { analysis: progress.analysis.read(parser.ast()), parser };
        let prefix = Prefix { key, tokens: preprocessed.before(cut), progress: progress.clone() };
        self.known().keep(Arc::new(prefix));
        progress
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Known {
    /// The longest prefix that is kept, and a longer one that should be: one that was seen before, and later than
    /// the one that it would push out was used. Too many permutations in turn therefore do not push each other out.
    fn choose(&mut self, cuts: &[Cut], dialect: Dialect) -> (Option<Arc<Prefix>>, Option<Cut>) {
        self.now += 1;
        if self.seen.len() > MAX_SEEN {
            (self.seen, self.refused) = Default::default();
        }
        let find = |cut: &Cut| self.prefixes.iter().find(|(_, prefix)| prefix.key == (dialect, cut.hash));
        let (len, kept) = cuts.iter().rev().find_map(|cut| Some((cut.len, find(cut)?.1.clone()))).unzip();
        kept.iter().for_each(|kept| self.keep(kept.clone()));
        let least = len.unwrap_or(0) * 9 / 8 + MIN_TOKENS;
        let keys = || cuts.iter().filter(|cut| cut.len >= least).map(|&cut| (cut, (dialect, cut.hash)));
        let oldest = self.prefixes.get(MAX_PREFIXES - 1).map(|(used, _)| used);
        let wanted = keys().rfind(|(_, key)| self.seen.get(key) > oldest && !self.refused.contains(key));
        self.seen.extend(keys().map(|(_, key)| (key, self.now)));
        (kept, wanted.map(|(cut, _)| cut))
    }

    fn keep(&mut self, prefix: Arc<Prefix>) {
        self.prefixes.retain(|(_, other)| other.key != prefix.key);
        self.prefixes.truncate(MAX_PREFIXES - 1);
        self.prefixes.push_front((self.now, prefix));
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
        let files = MemoryFiles::default().with("h", header).with("outer", "#include \"h\"\nint z;");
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
            ("#define VALUE 1\n#include \"outer\"\nint x;", "-O3", 400),
            ("#define VALUE 2\n#include \"h\"\nint x;", "-O3", 0),
            ("#define VALUE 1\n#include \"h\"\nint x;", "-Zpr", 0),
            ("#define VALUE 1\nnamespace N {\n#include \"h\"\n} int x;", "-O3", 0),
            ("#define VALUE 1\nnamespace N {\n#include \"h\"\n} int y;", "-O3", 0),
        ];
        for (source, flag, expected) in rows {
            assert_eq!(skipped(&prefixes, source, flag), expected, "{source} {flag}");
        }
    }

    #[test]
    fn a_prefix_gives_way_only_to_one_that_comes_more_often() {
        let prefixes = Prefixes::default();
        let is_shared = |value: usize| {
            skipped(&prefixes, &format!("#define VALUE {}\n#include \"h\"\nint x;", value + 10), "-O3") > 0
        };
        let round = || Vec::from_iter((0..MAX_PREFIXES + 2).filter(|&value| is_shared(value)));
        let first = Vec::from_iter(0..MAX_PREFIXES);
        assert_eq!([round(), round(), round()], [Vec::new(), first.clone(), first]);
        assert_eq!([50, 50].map(is_shared), [false, true]);
    }

    #[test]
    fn old_sightings_are_forgotten() {
        let (mut known, dialect) =
            (Known::default(), Options::from_args(["-Tps_6_0"]).unwrap().compiler.dialect());
        for hash in 0..2 * MAX_SEEN as u64 {
            known.choose(&[Cut { len: MIN_TOKENS, hash }], dialect);
            assert!((1..=MAX_SEEN + 1).contains(&known.seen.len()));
        }
    }
}

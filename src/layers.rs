//! Keeps the preprocessor's layers between compilations, with what the parser and the checker made of them.
//!
//! The layers form a tree, in which each path from the root is a stack that some compilation had. A node holds its
//! layer's tokens. Where a compilation leaves a path that an earlier one made, the parser and the checker are frozen
//! in that node, so later ones start from there. When the tree outgrows its budget, a new one takes its place.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use config::Dialect;
use frontend::preprocessor::{Layer, LayerStart, LayerStore};
use frontend::{Parser, Preprocessed, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};
use sema::Analysis;

/// The most layers that a compilation stacks.
const MAX_DEPTH: usize = 256;
/// The most layers that start at one place. The oldest gives way to a new one.
const MAX_VARIANTS: usize = 64;
/// The fewest tokens after which the parser's and the checker's state is frozen. Fewer are quicker to parse again in
/// each compilation.
const MIN_FROZEN_TOKENS: usize = 500;

/// Estimates of the bytes for each token: of the token itself; of the syntax, the declarations and the typed bodies,
/// which frozen states share; and of the small tables that each of them has a copy of.
const TOKEN_BYTES: usize = 16;
const SHARED_BYTES_PER_TOKEN: usize = 88;
const COPIED_BYTES_PER_TOKEN: usize = 2;

/// The parser and the checker, both at the same place between two declarations. The symbols are kept apart.
#[derive(Clone)]
pub struct Progress {
    pub parser: Parser,
    pub analysis: Analysis,
}

impl Progress {
    pub fn new(dialect: Dialect) -> Self {
        Self { parser: Parser::new(stdlib::is_type_name), analysis: Analysis::new(Symbols::blank(), dialect) }
    }

    /// Goes on through a layer's tokens, unless they have an error or end inside a declaration.
    fn through(self, tokens: &Preprocessed, symbols: &mut Symbols) -> Option<Self> {
        let Self { parser, mut analysis } = self;
        let parser = parser.read_layer(tokens, symbols)?;
        std::mem::swap(analysis.symbols(), symbols);
        analysis = analysis.read(parser.ast());
        std::mem::swap(analysis.symbols(), symbols);
        (!analysis.has_errors()).then_some(Self { parser, analysis })
    }
}

/// The options that layers depend on: the dialect, and whether `##` expands its operands.
pub type Settings = (Dialect, bool);

pub struct Layers {
    budget: usize,
    tree: Mutex<Arc<Tree>>,
    /// How often a layer has been reused.
    reuses: AtomicUsize,
}

#[derive(Default)]
struct Tree {
    roots: Mutex<FxHashMap<Settings, Arc<Branches>>>,
    /// About how many bytes the layers hold. The estimate only grows.
    bytes: AtomicUsize,
    /// The addresses of the texts that `bytes` counts.
    texts: Mutex<FxHashSet<usize>>,
}

/// The nodes on top of one stack.
type Branches = Mutex<FxHashMap<LayerStart, Vec<Arc<LayerNode>>>>;

struct LayerNode {
    layer: Arc<Layer>,
    tokens: Preprocessed,
    frozen: OnceLock<Progress>,
    branches: Arc<Branches>,
}

/// Locks `mutex` even if it is poisoned. No lock here is held while anything is half changed, so a panic elsewhere
/// spoils nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Layers {
    pub fn new(budget: usize) -> Self {
        Self { budget, tree: Mutex::default(), reuses: AtomicUsize::new(0) }
    }

    pub fn size(&self) -> usize {
        lock(&self.tree).bytes.load(Relaxed)
    }

    pub fn reuses(&self) -> usize {
        self.reuses.load(Relaxed)
    }

    /// An empty stack for one compilation.
    pub fn climber(&self, settings: Settings) -> Climber<'_> {
        let mut current = lock(&self.tree);
        let outgrown = (current.bytes.load(Relaxed) > self.budget).then(|| std::mem::take(&mut *current));
        let tree = current.clone();
        drop((current, outgrown));
        let branches = lock(&tree.roots).entry(settings).or_default().clone();
        let (stack, offered, progress) = Default::default();
        Climber { layers: self, tree, dialect: settings.0, branches, stack, offered, progress }
    }
}

/// One compilation's way up the tree.
pub struct Climber<'a> {
    layers: &'a Layers,
    tree: Arc<Tree>,
    dialect: Dialect,
    stack: Vec<Arc<LayerNode>>,
    /// The branches that grow from the top of the stack of layers.
    branches: Arc<Branches>,
    /// The nodes of the last candidates.
    offered: Vec<Arc<LayerNode>>,
    /// At the stack's top, if this compilation made that layer.
    progress: Option<Progress>,
}

impl Climber<'_> {
    /// The parser and the checker at the top of the stack.
    pub fn take_progress(&mut self, symbols: &mut Symbols) -> Progress {
        if let Some(progress) = self.progress.take() {
            return progress;
        }
        let first_unfrozen =
            self.stack.iter().rposition(|node| node.frozen.get().is_some()).map_or(0, |at| at + 1);
        let (below, above) = self.stack.split_at(first_unfrozen);
        let mut catch_up = || {
            let frozen = below.last().and_then(|node| node.frozen.get());
            let start = frozen.cloned().unwrap_or_else(|| Progress::new(self.dialect));
            let end = above.iter().try_fold(start, |progress, node| progress.through(&node.tokens, symbols));
            end.expect("a layer's tokens were parsed and checked when it was made")
        };
        let count =
            |nodes: &[Arc<LayerNode>]| nodes.iter().map(|node| node.tokens.layer_len()).sum::<usize>();
        match above.last() {
            Some(top) if count(above) >= MIN_FROZEN_TOKENS && self.has_room() => {
                let freeze = || {
                    self.charge(
                        count(above) * SHARED_BYTES_PER_TOKEN + count(&self.stack) * COPIED_BYTES_PER_TOKEN,
                    );
                    let mut progress = catch_up();
                    progress.parser.freeze();
                    progress.analysis.freeze();
                    progress
                };
                top.frozen.get_or_init(freeze).clone()
            }
            _ => catch_up(),
        }
    }

    fn has_room(&self) -> bool {
        self.tree.bytes.load(Relaxed) <= self.layers.budget
    }

    fn charge(&self, bytes: usize) {
        self.tree.bytes.fetch_add(bytes, Relaxed);
    }

    fn push(&mut self, node: Arc<LayerNode>) {
        self.branches = node.branches.clone();
        self.stack.push(node);
    }
}

impl LayerStore for Climber<'_> {
    fn candidates(&mut self, start: LayerStart) -> Vec<Arc<Layer>> {
        self.offered = lock(&self.branches).get(&start).cloned().unwrap_or_default();
        self.offered.iter().map(|node| node.layer.clone()).collect()
    }

    fn reuse(&mut self, candidate: usize) {
        self.layers.reuses.fetch_add(1, Relaxed);
        self.progress = None;
        self.push(self.offered[candidate].clone());
    }

    fn digest(&mut self, tokens: &Preprocessed, symbols: &mut Symbols) -> bool {
        if self.stack.len() == MAX_DEPTH || !self.has_room() {
            return false;
        }
        self.progress = self.take_progress(symbols).through(tokens, symbols);
        self.progress.is_some()
    }

    fn keep(&mut self, layer: Layer, tokens: Preprocessed) {
        let mut counted = lock(&self.tree.texts);
        let new_texts = layer.texts().filter(|text| counted.insert(text.as_ptr().addr()));
        self.charge(
            new_texts.map(|text| text.len()).sum::<usize>() + layer.size() + tokens.layer_len() * TOKEN_BYTES,
        );
        drop(counted);

        let node = Arc::new(LayerNode {
            layer: layer.into(),
            tokens,
            frozen: OnceLock::new(),
            branches: Arc::default(),
        });
        let mut branches = lock(&self.branches);
        let variants = branches.entry(node.layer.start()).or_default();
        let oldest = (variants.len() == MAX_VARIANTS).then(|| variants.remove(0));
        variants.push(node.clone());
        drop((branches, oldest));
        self.push(node);
    }
}

//! Keeps the preprocessor's layers between compilations, with what the parser and the checker made of them.
//!
//! The layers form a tree, in which each path from the root is a stack that some compilation had. A node holds the
//! parser and the checker as they were after its layer, frozen, so that a compilation starts from a cheap copy of
//! them. When the tree outgrows its budget, a new one takes its place.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use config::Dialect;
use frontend::preprocessor::{Layer, LayerStart, LayerStore};
use frontend::{Parser, Preprocessed, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};
use sema::Analysis;

/// The most layers that a compilation stacks.
const MAX_DEPTH: usize = 256;
/// The most layers that start at one place. The oldest gives way to a new one.
const MAX_VARIANTS: usize = 64;

/// A little more than an engine's headers were measured to take for each token: of a node's own layer, in syntax,
/// declarations and typed bodies; and of the whole stack, in the small tables that are copied and not shared.
const BYTES_PER_OWN_TOKEN: usize = 64;
const BYTES_PER_STACKED_TOKEN: usize = 2;
/// What a node holds even if its layer has no tokens.
const BYTES_PER_NODE: usize = 2 * size_of::<LayerNode>();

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
    fn through(self, tokens: Preprocessed, symbols: &mut Symbols) -> Option<Self> {
        let Self { parser, mut analysis } = self;
        let mut unit = parser.skim_layer(tokens, symbols)?;
        std::mem::swap(analysis.symbols(), symbols);
        analysis = analysis.read_layer(&mut unit);
        std::mem::swap(analysis.symbols(), symbols);
        let parser = unit.end_layer(symbols)?;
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
    progress: Progress,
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
        let (stack, offered, digested) = Default::default();
        Climber { layers: self, tree, dialect: settings.0, branches, stack, offered, digested }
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
    /// What became of the tokens that were digested last, until their layer is kept.
    digested: Option<Progress>,
}

impl Climber<'_> {
    /// The parser and the checker at the top of the stack.
    pub fn progress(&self) -> Progress {
        self.stack.last().map_or_else(|| Progress::new(self.dialect), |node| node.progress.clone())
    }

    /// Adds what a node for `layer` will hold to the tree's size.
    fn charge(&self, layer: &Layer) {
        let mut counted = lock(&self.tree.texts);
        let new_texts = layer.texts().filter(|text| counted.insert(text.as_ptr().addr()));
        let stacked: usize = self.stack.iter().map(|node| node.layer.token_count()).sum();
        let bytes = new_texts.map(|text| text.len()).sum::<usize>()
            + layer.size()
            + BYTES_PER_NODE
            + layer.token_count() * BYTES_PER_OWN_TOKEN
            + stacked * BYTES_PER_STACKED_TOKEN;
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
        self.push(self.offered[candidate].clone());
    }

    fn digest(&mut self, tokens: Preprocessed, symbols: &mut Symbols) -> bool {
        let has_room = self.stack.len() < MAX_DEPTH && self.tree.bytes.load(Relaxed) <= self.layers.budget;
        self.digested = has_room.then(|| self.progress().through(tokens, symbols)).flatten();
        self.digested.is_some()
    }

    fn keep(&mut self, layer: Layer) {
        self.charge(&layer);
        let progress = self.digested.take().expect("a layer's tokens are digested before it is kept");
        let node = Arc::new(LayerNode { layer: layer.into(), progress, branches: Arc::default() });
        let mut branches = lock(&self.branches);
        let variants = branches.entry(node.layer.start()).or_default();
        let oldest = (variants.len() == MAX_VARIANTS).then(|| variants.remove(0));
        variants.push(node.clone());
        drop((branches, oldest));
        self.push(node);
    }
}

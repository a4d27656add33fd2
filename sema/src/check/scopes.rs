//! The tables of names: one for the members of namespaces, structs and templates, and one for a body's own.
//!
//! A member of a namespace is stamped with its [`Position`], and a lookup sees only those up to its own.
//! So it does not matter when a body or a template is checked. A struct's members are visible throughout it.

use frontend::ast::Name;
use frontend::freezable::{Freezable, FreezableMap};
use frontend::{Span, Symbol};
use smallvec::SmallVec;

use super::entities::{Entity, Position, ScopeId, Sort, Viewpoint};
use crate::{Home, Type};

/// A declared name.
#[derive(Clone, Copy)]
pub struct Bound {
    pub entity: Entity,
    /// The name in its declaration.
    pub span: Span,
    position: Position,
}

/// Another scope whose members a scope sees: a base, an anonymous struct, or a namespace in use.
#[derive(Clone, Copy)]
struct Import {
    source: ScopeId,
    /// The scope that unqualified names find those members in. For `using namespace`, that is the innermost
    /// one around both the directive and the namespace.
    appears_in: ScopeId,
    position: Position,
    /// Whether the import is a base that depends on a template's parameter, which unqualified names do not look into.
    is_dependent: bool,
}

#[derive(Clone, Default)]
pub struct NameScope {
    pub parent: Option<ScopeId>,
    /// The home of what is declared here.
    pub home: Home,
    /// Whether the scope is a namespace. The file's scope is one too.
    pub is_namespace: bool,
    /// Whether it is, or lies in, a scope that binds a template's parameters.
    pub is_dependent: bool,
    imports: SmallVec<[Import; 1]>,
}

#[derive(Clone)]
pub struct NameTable {
    pub scopes: Freezable<ScopeId, NameScope>,
    members: FreezableMap<(ScopeId, Symbol, Sort), Bound>,
    /// By symbol and then by [`Sort`], whether any scope has such a member. Most lookups of a type end here.
    is_member: Vec<[bool; 2]>,
    /// The position of the latest declaration.
    now: Position,
}

impl Default for NameTable {
    fn default() -> NameTable {
        let mut scopes = Freezable::default();
        scopes.push(NameScope { is_namespace: true, ..NameScope::default() });
        NameTable { scopes, members: FreezableMap::default(), is_member: Vec::new(), now: Position::START }
    }
}

impl NameTable {
    /// Makes room for the declarations of a source with so many symbols.
    pub fn reserve(&mut self, symbols: usize) {
        self.members.reserve(symbols.saturating_sub(self.is_member.len()) / 2);
        self.is_member.resize(symbols, [false; 2]);
    }

    pub fn freeze(&mut self) {
        self.scopes.freeze();
        self.members.freeze();
    }

    pub fn now(&self) -> Position {
        self.now
    }

    /// The position for a new declaration in `scope`.
    pub fn stamp(&mut self, scope: ScopeId) -> Position {
        if !self.scopes[scope].is_namespace {
            return Position::START;
        }
        self.now = self.now.next();
        self.now
    }

    /// A scope inside `parent` that is no namespace, and has the same home.
    pub fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        let NameScope { home, is_dependent, .. } = self.scopes[parent];
        self.scopes.push(NameScope { parent: Some(parent), home, is_dependent, ..NameScope::default() })
    }

    /// The struct that the declarations of `scope` are members of.
    pub fn owner(&self, scope: ScopeId) -> Option<Type> {
        match self.scopes[scope].home {
            Home::Type(ty) => Some(ty),
            _ => None,
        }
    }

    /// Declares a member of `scope`, and returns what had that name before.
    pub fn insert(&mut self, scope: ScopeId, name: Name, entity: Entity) -> Option<Bound> {
        if name.symbol.index() >= self.is_member.len() {
            self.is_member.resize(name.symbol.index() + 1, [false; 2]);
        }
        self.is_member[name.symbol.index()][entity.sort() as usize] = true;
        let (key, position) = ((scope, name.symbol, entity.sort()), self.stamp(scope));
        let mut is_new = false;
        let bound = self.members.get_or_insert_with(key, || {
            is_new = true;
            Bound { entity, span: name.span, position }
        });
        if is_new {
            return None;
        }
        // A repeated `typedef` is visible from its first declaration on.
        Some(std::mem::replace(bound, Bound { entity, ..*bound }))
    }

    /// A member of `scope` itself, wherever it is declared.
    pub fn own(&self, scope: ScopeId, symbol: Symbol, sort: Sort) -> Option<Entity> {
        self.members.get(&(scope, symbol, sort)).map(|bound| bound.entity)
    }

    fn own_at(&self, scope: ScopeId, position: Position, symbol: Symbol, sort: Sort) -> Option<Bound> {
        self.members.get(&(scope, symbol, sort)).copied().filter(|bound| bound.position <= position)
    }

    /// What `scope::name` can mean: the scope's own member, or else those of what it imports.
    pub fn qualified(&self, from: Viewpoint, symbol: Symbol, sort: Sort) -> impl Iterator<Item = Bound> {
        let own = self.own_at(from.scope, from.position, symbol, sort);
        let imports = self.scopes[from.scope].imports.iter();
        let imports = imports.filter(move |import| own.is_none() && import.position <= from.position);
        own.into_iter()
            .chain(imports.filter_map(move |import| self.own_at(import.source, from.position, symbol, sort)))
    }

    /// Whether any scope has a member of this name.
    #[inline]
    pub fn has(&self, symbol: Symbol, sort: Sort) -> bool {
        self.is_member.get(symbol.index()).is_some_and(|sorts| sorts[sort as usize])
    }

    /// Gives `found` all that a name alone can mean in the innermost scope that has it, and returns that scope.
    pub fn unqualified(
        &self,
        from: Viewpoint,
        symbol: Symbol,
        sort: Sort,
        mut found: impl FnMut(Bound),
    ) -> Option<ScopeId> {
        let mut imports = SmallVec::<[&Import; 4]>::new();
        self.outwards(from.scope).find(|&scope| {
            for import in &self.scopes[scope].imports {
                if import.position <= from.position && !import.is_dependent {
                    imports.push(import);
                }
            }
            let imported =
                imports.iter().filter(|import| import.appears_in == scope).map(|import| import.source);
            let mut count = 0;
            for source in [scope].into_iter().chain(imported) {
                // A struct's member hides those of its bases, but namespaces overload each other.
                if let Some(bound) = self.own_at(source, from.position, symbol, sort)
                    && (count == 0 || self.scopes[scope].is_namespace)
                {
                    found(bound);
                    count += 1;
                }
            }
            count > 0
        })
    }

    /// Makes the members of `source`, and of what it imports, visible in `scope`.
    pub fn import(&mut self, scope: ScopeId, source: ScopeId, is_dependent: bool) {
        let (position, further) = (self.stamp(scope), self.scopes[source].imports.clone());
        for source in [source].into_iter().chain(further.iter().map(|import| import.source)) {
            if self.scopes[scope].imports.iter().any(|import| import.source == source) {
                continue;
            }
            let encloses_source = |&outer: &ScopeId| self.outwards(source).any(|other| other == outer);
            let appears_in = match self.scopes[source].is_namespace {
                true => self.outwards(scope).find(encloses_source).unwrap_or(ScopeId::FILE),
                false => scope,
            };
            self.scopes[scope].imports.push(Import { source, appears_in, position, is_dependent });
        }
    }

    pub fn forget_imports(&mut self, scope: ScopeId) {
        self.scopes[scope].imports.clear();
    }

    /// `scope`, and the scopes whose members it makes visible.
    pub fn with_imports(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        [scope].into_iter().chain(self.scopes[scope].imports.iter().map(|import| import.source))
    }

    /// `scope`, then those around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The innermost namespace around `scope`.
    pub fn namespace_of(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| self.scopes[scope].is_namespace).unwrap_or(ScopeId::FILE)
    }

    /// The names of the members of `scopes` and of what they import, up to `position` and in no order.
    pub fn names_in(&self, scopes: &[ScopeId], position: Position) -> impl Iterator<Item = Symbol> {
        let imports =
            |from: ScopeId, scope| self.scopes[from].imports.iter().any(|import| import.source == scope);
        let sees = move |scope| scopes.iter().any(|&from| from == scope || imports(from, scope));
        let visible =
            self.members.history().filter(move |(key, bound)| bound.position <= position && sees(key.0));
        visible.map(|(key, _)| key.1)
    }
}

struct LocalName {
    symbol: Symbol,
    bound: Bound,
    /// The depth of the name that this one hides.
    hides: Depth,
}

/// A height of the stack of local names. A name's depth is the height just after it was pushed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(u32);

/// A body's own names: a stack that is threaded by symbol, so that the commonest lookup hashes nothing.
pub struct LocalNames {
    stack: Vec<LocalName>,
    /// By symbol, the depth of the innermost local of that name.
    innermost: Vec<Depth>,
}

impl LocalNames {
    pub fn new(symbols: usize) -> Self {
        LocalNames { stack: Vec::new(), innermost: vec![Depth::default(); symbols] }
    }

    pub fn depth(&self) -> Depth {
        Depth(self.stack.len() as u32)
    }

    pub fn push(&mut self, name: Name, entity: Entity) {
        if name.symbol.index() >= self.innermost.len() {
            self.innermost.resize(name.symbol.index() + 1, Depth::default());
        }
        let hides = self.innermost[name.symbol.index()];
        let bound = Bound { entity, span: name.span, position: Position::START };
        self.stack.push(LocalName { symbol: name.symbol, bound, hides });
        self.innermost[name.symbol.index()] = self.depth();
    }

    /// Forgets the names above `depth`.
    pub fn truncate(&mut self, depth: Depth) {
        for local in self.stack.drain(depth.0 as usize..).rev() {
            self.innermost[local.symbol.index()] = local.hides;
        }
    }

    /// The innermost local of this name above `floor`.
    #[inline]
    pub fn find(&self, symbol: Symbol, sort: Sort, floor: Depth) -> Option<Bound> {
        let mut depth = *self.innermost.get(symbol.index())?;
        while depth > floor {
            let local = &self.stack[depth.0 as usize - 1];
            if local.bound.entity.sort() == sort {
                return Some(local.bound);
            }
            depth = local.hides;
        }
        None
    }

    /// The locals above `floor`, the outermost first.
    pub fn above(&self, floor: Depth) -> impl Iterator<Item = (Name, Entity)> {
        let locals = self.stack[floor.0 as usize..].iter();
        locals.map(|local| (Name { symbol: local.symbol, span: local.bound.span }, local.bound.entity))
    }
}

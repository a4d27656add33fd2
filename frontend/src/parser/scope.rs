//! Just enough name lookup to parse: which names are types, templates and namespaces.
//!
//! A value is recorded only where it hides one of those, so looking up most names costs one byte's test.
//! Each declaration is numbered, so that a body that is parsed late can be kept from seeing those after it.

use std::ops::Range;

use smallvec::SmallVec;

use crate::ast::{Path, Segment};
use crate::freezable::{Freezable, FreezableMap};
use crate::{Symbol, Symbols, define_id};

define_id! { pub SyntaxScopeId }

impl SyntaxScopeId {
    pub const FILE: Self = Self::new(0);
}

/// How many scopes one lookup may visit through bases and `using namespace`.
const MAX_IMPORTS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WordKind {
    /// A variable, a function, or a name that we know nothing of.
    Value,
    /// A function or variable template, or a member of a built-in namespace, which may be one.
    Template,
    /// A type, with the scope of its members where that is known.
    Type(Option<SyntaxScopeId>),
    Namespace(SyntaxScopeId),
}

impl WordKind {
    pub fn members(self) -> Option<SyntaxScopeId> {
        match self {
            Self::Type(scope) => scope,
            Self::Namespace(scope) => Some(scope),
            Self::Value | Self::Template => None,
        }
    }
}

/// The meaning of what stands before a name's `::`.
#[derive(Clone, Copy)]
pub enum Qualifier {
    None,
    Scope(SyntaxScopeId),
    /// A type whose members are not known, such as a template's parameter.
    Opaque,
    /// A name that the source does not declare, such as `vk`.
    BuiltIn(Symbol),
}

impl Qualifier {
    pub const GLOBAL: Self = Self::Scope(SyntaxScopeId::FILE);

    pub fn of(name: Symbol, meaning: WordKind) -> Self {
        match meaning {
            WordKind::Value => Self::BuiltIn(name),
            _ => meaning.members().map_or(Self::Opaque, Self::Scope),
        }
    }
}

bitflags::bitflags! {
    /// What is known of a symbol, in any scope.
    #[derive(Clone, Copy)]
    struct Facts: u8 {
        const ASKED = 1;
        const BUILT_IN = 2;
        const DECLARED = 4;
        const TEMPLATE = 8;
    }
}

#[derive(Clone, Default)]
struct SyntaxScope {
    parent: Option<SyntaxScopeId>,
    /// Bases, and namespaces that are used here, each with the number of its declaration.
    imports: SmallVec<[(SyntaxScopeId, u32); 2]>,
}

/// The meanings that a name has had in one scope, each with the number of its declaration.
type Meanings = SmallVec<[(WordKind, u32); 1]>;

#[derive(Clone)]
pub struct SyntaxScopes {
    pub current: SyntaxScopeId,
    scopes: Freezable<SyntaxScopeId, SyntaxScope>,
    names: FreezableMap<(SyntaxScopeId, Symbol), Meanings>,
    /// The number of the next declaration.
    next: u32,
    /// The declarations that lookups pass over.
    pub hidden: Range<u32>,
    facts: Vec<Facts>,
    is_builtin_type: fn(&str) -> bool,
}

impl SyntaxScopes {
    pub fn new(is_builtin_type: fn(&str) -> bool) -> Self {
        let mut scopes = Freezable::default();
        let current = scopes.push(SyntaxScope::default());
        Self {
            current,
            scopes,
            names: FreezableMap::default(),
            next: 0,
            hidden: 0..0,
            facts: Vec::new(),
            is_builtin_type,
        }
    }

    pub fn freeze(&mut self) {
        self.scopes.freeze();
        self.names.freeze();
    }

    /// Takes the number of a new declaration.
    pub fn number(&mut self) -> u32 {
        self.next += 1;
        self.next - 1
    }

    /// A new scope inside the current one.
    pub fn add(&mut self) -> SyntaxScopeId {
        self.number();
        self.scopes.push(SyntaxScope { parent: Some(self.current), imports: SmallVec::new() })
    }

    /// Enters a new scope that nothing outside it will name. Returns what [`SyntaxScopes::leave_block`] needs.
    pub fn enter_block(&mut self) -> (SyntaxScopeId, u32) {
        let block = self.scopes.push(SyntaxScope { parent: Some(self.current), imports: SmallVec::new() });
        (std::mem::replace(&mut self.current, block), self.next)
    }

    /// Leaves the scope that [`SyntaxScopes::enter_block`] entered. One that declares nothing that the parser needs,
    /// as most do, leaves no trace.
    pub fn leave_block(&mut self, (outer, first): (SyntaxScopeId, u32)) {
        let block = std::mem::replace(&mut self.current, outer);
        if self.next == first {
            self.scopes.truncate(block.index());
        }
    }

    /// Makes the members of `imported` visible in `scope`.
    pub fn import(&mut self, scope: SyntaxScopeId, imported: Option<SyntaxScopeId>) {
        let imports = &self.scopes[scope].imports;
        let is_new = |imported: &SyntaxScopeId| imports.iter().all(|import| import.0 != *imported);
        if let Some(imported) = imported.filter(|imported| imports.len() < MAX_IMPORTS && is_new(imported)) {
            let number = self.number();
            self.scopes[scope].imports.push((imported, number));
        }
    }

    pub fn declare(&mut self, scope: SyntaxScopeId, name: Symbol, meaning: WordKind, symbols: &Symbols) {
        let facts = self.facts(name, symbols);
        if meaning == WordKind::Value && !facts.intersects(Facts::BUILT_IN | Facts::DECLARED) {
            return;
        }
        *facts |=
            if meaning == WordKind::Template { Facts::DECLARED | Facts::TEMPLATE } else { Facts::DECLARED };
        let number = self.number();
        let meanings = self.names.get_or_insert_with((scope, name), Meanings::new);
        match meanings.last() {
            // A plain overload does not hide a function template.
            Some((WordKind::Template, _)) if meaning == WordKind::Value => {}
            Some(&(last, _)) if last == meaning => {}
            _ => meanings.push((meaning, number)),
        }
    }

    /// What `name` was declared as in `scope` itself.
    pub fn declared(&self, scope: SyntaxScopeId, name: Symbol) -> Option<WordKind> {
        let meanings = self.names.get(&(scope, name))?;
        meanings.iter().rfind(|(_, number)| !self.hidden.contains(number)).map(|&(meaning, _)| meaning)
    }

    /// Whether any scope has a function template of this name.
    pub fn is_ever_template(&mut self, name: Symbol, symbols: &Symbols) -> bool {
        self.facts(name, symbols).contains(Facts::TEMPLATE)
    }

    /// Whether this name is built in, or any scope has declared it as more than a value.
    pub fn is_ever_known(&mut self, name: Symbol, symbols: &Symbols) -> bool {
        self.facts(name, symbols).intersects(Facts::BUILT_IN | Facts::DECLARED)
    }

    #[inline]
    pub fn look_up(&mut self, qualifier: Qualifier, name: Symbol, symbols: &Symbols) -> WordKind {
        let facts = *self.facts(name, symbols);
        let declared = match qualifier {
            Qualifier::Opaque => return WordKind::Value,
            Qualifier::BuiltIn(outer) => {
                let is_type =
                    (self.is_builtin_type)(&format!("{}::{}", symbols.text(outer), symbols.text(name)));
                return if is_type { WordKind::Type(None) } else { WordKind::Template };
            }
            _ if !facts.contains(Facts::DECLARED) => None,
            Qualifier::Scope(scope) => self.member(scope, name),
            Qualifier::None => std::iter::successors(Some(self.current), |&scope| self.scopes[scope].parent)
                .find_map(|scope| self.member(scope, name)),
        };
        declared.unwrap_or(if facts.contains(Facts::BUILT_IN) {
            WordKind::Type(None)
        } else {
            WordKind::Value
        })
    }

    pub fn resolve(&mut self, path: Path, segments: &[Segment], symbols: &Symbols) -> WordKind {
        let mut qualifier = if path.is_global { Qualifier::GLOBAL } else { Qualifier::None };
        let mut meaning = WordKind::Value;
        for segment in segments {
            meaning = self.look_up(qualifier, segment.name.symbol, symbols);
            qualifier = Qualifier::of(segment.name.symbol, meaning);
        }
        meaning
    }

    /// Searches `scope`, and then breadth first what it imports.
    fn member(&self, scope: SyntaxScopeId, name: Symbol) -> Option<WordKind> {
        let mut queue: SmallVec<[SyntaxScopeId; 8]> = smallvec::smallvec![scope];
        for visited in 0..MAX_IMPORTS {
            let scope = *queue.get(visited)?;
            if let Some(meaning) = self.declared(scope, name) {
                return Some(meaning);
            }
            for (import, number) in &self.scopes[scope].imports {
                if queue.len() < MAX_IMPORTS && !self.hidden.contains(number) && !queue.contains(import) {
                    queue.push(*import);
                }
            }
        }
        None
    }

    #[inline]
    fn facts(&mut self, name: Symbol, symbols: &Symbols) -> &mut Facts {
        if self.facts.get(name.index()).is_none_or(Facts::is_empty) {
            self.ask(name, symbols);
        }
        &mut self.facts[name.index()]
    }

    #[cold]
    fn ask(&mut self, name: Symbol, symbols: &Symbols) {
        self.facts.resize(symbols.len(), Facts::empty());
        self.facts[name.index()] = Facts::ASKED;
        self.facts[name.index()].set(Facts::BUILT_IN, (self.is_builtin_type)(symbols.text(name)));
    }
}

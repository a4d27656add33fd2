//! Where an instruction comes from: its span, the scope that holds it, and the calls that led there.
//!
//! Each function has a tree of scopes. Inlining grafts a copy of the callee's tree onto the caller's, at the
//! call, so the path from an instruction's scope to the root is its call stack.

use frontend::arena::{Arena, Id};

use super::{Diagnostic, Function, FunctionId, Module, Span, Value};

/// The most calls that a diagnostic shows.
const MAX_CALLS_SHOWN: usize = 10;

/// Names a scope of one function. It has three bytes, so that an instruction has forty. The builder's budget keeps
/// scopes fewer than that can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId([u8; 3]);

const _: () = assert!(size_of::<super::Inst>() <= 40);

impl ScopeId {
    /// The outermost scope of a function, which holds its parameters.
    pub const BODY: ScopeId = ScopeId([0; 3]);

    pub fn index(self) -> usize {
        let [low, middle, high] = self.0;
        u32::from_le_bytes([low, middle, high, 0]) as usize
    }
}

impl Id for ScopeId {
    fn new(index: usize) -> ScopeId {
        let [low, middle, high, _] = (index as u32).to_le_bytes();
        ScopeId([low, middle, high])
    }

    fn index(self) -> usize {
        self.index()
    }
}

/// A place in the source, in one inlined copy of the function that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub span: Span,
    pub scope: ScopeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// See [`ScopeId::BODY`].
    Body,
    /// A block of statements that declares variables.
    Block { parent: ScopeId, span: Span },
    /// The outermost scope of `callee`, inlined at `call`.
    Inlined { callee: FunctionId, call: Location },
}

/// The scopes of one function.
#[derive(Clone, Debug)]
pub struct Scopes(Arena<ScopeId, Scope>);

impl Default for Scopes {
    fn default() -> Scopes {
        Scopes([Scope::Body].into_iter().collect())
    }
}

impl Scopes {
    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub fn add_block(&mut self, parent: ScopeId, span: Span) -> ScopeId {
        self.0.push(Scope::Block { parent, span })
    }

    /// Adds a copy of `scopes`, which are those of `callee`, below `call`.
    pub(super) fn graft(&mut self, callee: FunctionId, scopes: &Scopes, call: Location) -> Graft {
        let graft = Graft { body: self.0.next_id() };
        for &scope in scopes.0.values() {
            self.0.push(match scope {
                Scope::Body => Scope::Inlined { callee, call },
                Scope::Block { parent, span } => Scope::Block { parent: graft.copy_of(parent), span },
                Scope::Inlined { callee, call } => {
                    Scope::Inlined { callee, call: Location { scope: graft.copy_of(call.scope), ..call } }
                }
            });
        }
        graft
    }

    /// `scope`, and then each scope that it lies in or was called from.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| match self.0[scope] {
            Scope::Body => None,
            Scope::Block { parent, .. } => Some(parent),
            Scope::Inlined { call, .. } => Some(call.scope),
        })
    }

    /// The inlined function that `scope` lies in, and the call that it was inlined at.
    pub fn inlined_at(&self, mut scope: ScopeId) -> Option<(FunctionId, Location)> {
        loop {
            match self.0[scope] {
                Scope::Body => return None,
                Scope::Block { parent, .. } => scope = parent,
                Scope::Inlined { callee, call } => return Some((callee, call)),
            }
        }
    }

    /// The calls that lead to `scope`, innermost first, each with its callee.
    pub fn calls(&self, scope: ScopeId) -> impl Iterator<Item = (FunctionId, Location)> {
        std::iter::successors(self.inlined_at(scope), |(_, call)| self.inlined_at(call.scope))
    }
}

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, scope: ScopeId) -> &Scope {
        &self.0[scope]
    }
}

/// Maps the scopes of an inlined function to their copies in the caller.
#[derive(Clone, Copy)]
pub struct Graft {
    body: ScopeId,
}

impl Graft {
    /// Maps each scope to itself.
    pub const IDENTITY: Graft = Graft { body: ScopeId::BODY };

    pub fn copy_of(self, scope: ScopeId) -> ScopeId {
        ScopeId::new(self.body.index() + scope.index())
    }
}

impl Function {
    pub fn location(&self, value: Value) -> Location {
        Location { span: self[value].span, scope: self[value].scope }
    }
}

impl Module {
    /// Puts `diagnostic` at `location` in `function`, with a note for each of the user's calls that led there.
    pub fn locate(&self, function: &Function, location: Location, diagnostic: Diagnostic) -> Diagnostic {
        let caller = |call: Location| {
            function.scopes.inlined_at(call.scope).map_or(function, |(caller, _)| &self.functions[caller])
        };
        let calls = function.scopes.calls(location.scope).filter(|&(_, call)| !caller(call).is_generated);
        let placed = Diagnostic { span: location.span, ..diagnostic };
        calls.take(MAX_CALLS_SHOWN).fold(placed, |diagnostic, (callee, call)| {
            diagnostic.note(call.span, format!("in this call of `{}`", self.functions[callee].name))
        })
    }
}

//! Scopes, and looking names up in them.
//!
//! Types and values are looked up apart, since the parser has told them apart. Namespaces, structs and
//! template arguments share one hash table. A function's own names are a stack, threaded by symbol, so
//! that the commonest lookup hashes nothing. Built-in names are decoded when first looked up.

use frontend::arena::Arena;
use frontend::ast::{Name, Path};
use frontend::{Diagnostic, Span, Symbol, define_id};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stdlib::{Function, Numeric, ResourceKind};

use super::Checker;
use super::functions::OverloadsId;
use super::templates::TemplateId;
use super::types::Declared;
use crate::{EnumId, GlobalId, LocalId, Type};

define_id! { pub ScopeId }

impl Default for ScopeId {
    /// The file's scope.
    fn default() -> ScopeId {
        ScopeId(0)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Entity {
    Local(LocalId),
    Global(GlobalId),
    Constant(Type, u64, Option<EnumId>),
    Field(Field),
    Functions(OverloadsId),
    Type(Declared),
    Template(TemplateId),
    VariableTemplate(TemplateId),
    Namespace(ScopeId),
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub owner: Type,
    pub index: u32,
    pub ty: Type,
    /// A bit-field's offset and width.
    pub bits: Option<(u8, u8)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Value,
    /// Namespaces and type templates too.
    Type,
}

impl Entity {
    fn kind(self) -> Kind {
        match self {
            Entity::Type(_) | Entity::Template(_) | Entity::Namespace(_) => Kind::Type,
            _ => Kind::Value,
        }
    }
}

/// What a name means when the program does not declare it.
#[derive(Clone, Copy)]
pub enum Builtin {
    Numeric(Numeric),
    Resource(&'static ResourceKind),
    Intrinsic(&'static [Function]),
    Other,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    /// One more than the index of the innermost local with this name.
    local: u32,
    /// For each kind, whether any scope has such a member.
    is_member: [bool; 2],
    /// One more than its index among the decoded built-ins.
    builtin: u32,
}

#[derive(Clone)]
struct Local {
    symbol: Symbol,
    entity: Entity,
    span: Span,
    /// As [`Uses::local`], for the one that this hides.
    hides: u32,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// A struct's bases, or the namespaces that `using namespace` named.
    pub imports: SmallVec<[ScopeId; 2]>,
    /// The struct whose scope this is.
    pub owner: Option<Type>,
}

#[derive(Clone)]
pub struct Names {
    pub scopes: Arena<ScopeId, Scope>,
    members: FxHashMap<(ScopeId, Symbol, Kind), (Entity, Span)>,
    uses: Vec<Uses>,
    locals: Vec<Local>,
    builtins: Vec<Builtin>,
}

impl Names {
    pub fn new() -> Names {
        let (members, uses, locals, builtins) = Default::default();
        Names { scopes: [Scope::default()].into_iter().collect(), members, uses, locals, builtins }
    }

    pub fn reserve(&mut self, symbols: usize) {
        self.members.reserve((symbols / 2).saturating_sub(self.members.len()));
        self.uses.resize(symbols, Uses::default());
    }

    pub fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope { parent: Some(parent), ..Scope::default() })
    }

    fn uses_mut(&mut self, symbol: Symbol) -> &mut Uses {
        if symbol.index() >= self.uses.len() {
            self.uses.resize(symbol.index() + 1, Uses::default());
        }
        &mut self.uses[symbol.index()]
    }

    pub fn local_count(&self) -> u32 {
        self.locals.len() as u32
    }

    pub fn drop_locals(&mut self, count: u32) {
        for local in self.locals.drain(count as usize..).rev() {
            self.uses[local.symbol.index()].local = local.hides;
        }
    }

    fn local(&self, symbol: Symbol, kind: Kind, first: u32) -> Option<&Local> {
        let mut position = self.uses.get(symbol.index())?.local;
        while position > first {
            let local = &self.locals[position as usize - 1];
            if local.entity.kind() == kind {
                return Some(local);
            }
            position = local.hides;
        }
        None
    }

    /// Returns what had that name before.
    pub fn insert(&mut self, scope: ScopeId, name: Name, entity: Entity) -> Option<(Entity, Span)> {
        self.uses_mut(name.symbol).is_member[entity.kind() as usize] = true;
        self.members.insert((scope, name.symbol, entity.kind()), (entity, name.span))
    }

    /// A member of `scope` itself.
    pub fn own(&self, scope: ScopeId, symbol: Symbol, kind: Kind) -> Option<Entity> {
        self.members.get(&(scope, symbol, kind)).map(|member| member.0)
    }

    /// A member of `scope` or of what it imports.
    pub fn member(&self, scope: ScopeId, symbol: Symbol, kind: Kind) -> Option<Entity> {
        self.own(scope, symbol, kind)
            .or_else(|| self.scopes[scope].imports.iter().find_map(|&import| self.own(import, symbol, kind)))
    }

    /// A member of `scope` or of one around it.
    #[inline(never)]
    fn visible_member(&self, scope: ScopeId, symbol: Symbol, kind: Kind) -> Option<Entity> {
        self.outwards(scope).find_map(|scope| self.member(scope, symbol, kind))
    }

    /// Makes the members of `source`, and of what it imports, visible in `scope`.
    pub fn import(&mut self, scope: ScopeId, source: ScopeId) {
        let sources = self.scopes[source].imports.clone();
        for source in [source].into_iter().chain(sources) {
            if !self.scopes[scope].imports.contains(&source) {
                self.scopes[scope].imports.push(source);
            }
        }
    }

    /// `scope`, then those around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }
}

impl Checker<'_> {
    /// Declares a name in the innermost block, or outside a function in the current scope.
    pub(super) fn bind(&mut self, name: Name, entity: Entity) {
        if name.symbol == Symbol::EMPTY {
            return;
        }
        let earlier = if self.context.function.is_some() {
            let earlier = self.names.local(name.symbol, entity.kind(), self.context.block_start);
            let earlier = earlier.map(|local| (local.entity, local.span));
            let position = self.names.local_count() + 1;
            let hides = std::mem::replace(&mut self.names.uses_mut(name.symbol).local, position);
            self.names.locals.push(Local { symbol: name.symbol, entity, span: name.span, hides });
            earlier
        } else {
            self.names.insert(self.context.scope, name, entity)
        };
        match (earlier, entity) {
            (None, _) => {}
            (Some((Entity::Type(old), _)), Entity::Type(new)) if old.ty == new.ty => {}
            (Some((_, span)), _) => {
                let message = format!("redefinition of `{}`", self.text(name.symbol));
                self.report(Diagnostic::error(name.span, message).note(span, "it was defined here"));
            }
        }
    }

    /// Changes what the innermost local of this name stands for.
    pub(super) fn rebind_local(&mut self, symbol: Symbol, entity: Entity) {
        if let Some(index) = self.names.uses_mut(symbol).local.checked_sub(1) {
            self.names.locals[index as usize].entity = entity;
        }
    }

    /// What the innermost block or scope itself has declared under a name.
    pub(super) fn bound_here(&self, symbol: Symbol, kind: Kind) -> Option<Entity> {
        match self.context.function {
            Some(_) => self.names.local(symbol, kind, self.context.block_start).map(|local| local.entity),
            None => self.names.own(self.context.scope, symbol, kind),
        }
    }

    /// A scope that sees what is visible here, but for the function's variables: for a local struct.
    pub(super) fn scope_outliving_locals(&mut self) -> ScopeId {
        if self.context.function.is_none() {
            return self.context.scope;
        }
        let scope = self.names.new_scope(self.context.scope);
        for index in self.context.first_local as usize..self.names.locals.len() {
            let Local { symbol, entity, span, .. } = self.names.locals[index];
            if !matches!(entity, Entity::Local(_)) {
                self.names.insert(scope, Name { symbol, span }, entity);
            }
        }
        scope
    }

    #[inline]
    pub(super) fn find(&self, symbol: Symbol, kind: Kind) -> Option<Entity> {
        if let Some(local) = self.names.local(symbol, kind, self.context.first_local) {
            return Some(local.entity);
        }
        if !self.names.uses.get(symbol.index())?.is_member[kind as usize] {
            return None;
        }
        self.names.visible_member(self.context.scope, symbol, kind)
    }

    /// Looks up the last segment of `path`. The outer `None` has been reported; the inner one has not.
    #[inline(always)]
    pub(super) fn find_path(&mut self, path: Path, kind: Kind) -> Option<Option<Entity>> {
        let symbol = self.ast.last(path).name.symbol;
        Some(match self.qualifier(path)? {
            Some(scope) => self.names.member(scope, symbol, kind),
            None => self.find(symbol, kind),
        })
    }

    /// The scope that all but the last segment of `path` name, if it is qualified at all.
    pub(super) fn qualifier(&mut self, path: Path) -> Option<Option<ScopeId>> {
        match path.segments.len() {
            1 => Some(path.is_global.then(ScopeId::default)),
            count => self.scope_named(Path { segments: path.segments.slice(0..count - 1), ..path }).map(Some),
        }
    }

    #[cold]
    pub(super) fn scope_named(&mut self, path: Path) -> Option<ScopeId> {
        let name = self.ast.last(path).name;
        let entity = self.find_path(path, Kind::Type)?;
        match entity {
            Some(Entity::Namespace(scope)) => return Some(scope),
            None if matches!(self.text(name.symbol), "vk" | "dx") => {
                return self.fail(
                    name.span,
                    format!("the `{}` namespace is not supported yet", self.text(name.symbol)),
                );
            }
            _ => {}
        }
        let declared = self.type_named(path, entity)?;
        match declared
            .enumeration
            .map(|id| self.enums.scope(id))
            .or_else(|| self.facts(declared.ty).map(|facts| facts.scope))
        {
            None if declared.ty != Type::ERROR => self
                .fail(name.span, format!("`{}` is not a namespace, struct or enum", self.text(name.symbol))),
            scope => scope,
        }
    }

    #[inline]
    pub(super) fn builtin(&mut self, symbol: Symbol) -> Builtin {
        let index = self.names.uses_mut(symbol).builtin.wrapping_sub(1);
        self.names.builtins.get(index as usize).copied().unwrap_or_else(|| self.decode(symbol))
    }

    #[cold]
    fn decode(&mut self, symbol: Symbol) -> Builtin {
        let text = self.text(symbol);
        let builtin = (Numeric::parse(text, self.options.native_16_bit).map(Builtin::Numeric))
            .or_else(|| {
                Some(stdlib::intrinsics_named(text)).filter(|rows| !rows.is_empty()).map(Builtin::Intrinsic)
            })
            .or_else(|| ResourceKind::named(text).map(Builtin::Resource))
            .unwrap_or(Builtin::Other);
        self.names.builtins.push(builtin);
        self.names.uses_mut(symbol).builtin = self.names.builtins.len() as u32;
        builtin
    }

    /// Reports a name that nothing declares, with the visible one that is nearest to it.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Name, kind: Kind) {
        let text = self.text(name.symbol);
        let scopes: Vec<ScopeId> = self.names.outwards(self.context.scope).collect();
        let locals = self.names.locals[self.context.first_local as usize..]
            .iter()
            .map(|local| self.text(local.symbol));
        let builtins = (stdlib::INTRINSICS.iter().map(|row| row.name))
            .chain(stdlib::RESOURCES.iter().map(|row| row.name))
            .chain(["float", "float2", "float3", "float4", "float4x4", "int", "uint", "bool", "void"]);
        let candidates = locals.chain(self.names_in(&scopes)).chain(builtins);
        let message = match kind {
            Kind::Value => format!("`{text}` is not declared"),
            Kind::Type if stdlib::WORK_GRAPH_TYPES.contains(&text) => {
                "work graphs are not supported yet".into()
            }
            Kind::Type => format!("unknown type `{text}`"),
        };
        let diagnostic =
            Diagnostic { help: self.suggestion(text, candidates), ..Diagnostic::error(name.span, message) };
        self.report(diagnostic);
    }

    /// The members of `scopes` and of what they import, in no order.
    pub(super) fn names_in(&self, scopes: &[ScopeId]) -> impl Iterator<Item = &str> {
        let sees = |scope| {
            scopes.iter().any(|&from| from == scope || self.names.scopes[from].imports.contains(&scope))
        };
        self.names.members.keys().filter(move |key| sees(key.0)).map(|key| self.text(key.1))
    }

    /// "did you mean", if a candidate is near enough to `wrong` to be a slip of the hand.
    pub(super) fn suggestion<'a>(
        &self,
        wrong: &str,
        candidates: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        /// The search is slow, and after so many diagnostics its result would not be shown.
        const MAX_DIAGNOSTICS: usize = 1000;
        if self.diagnostics.len() > MAX_DIAGNOSTICS {
            return None;
        }
        let (limit, lower) = (wrong.len() / 3, wrong.to_lowercase());
        let near = candidates.filter(|name| *name != wrong && name.len().abs_diff(wrong.len()) <= limit);
        let (distance, name) =
            near.map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name)).min()?;
        (distance <= limit).then(|| format!("did you mean `{name}`?"))
    }
}

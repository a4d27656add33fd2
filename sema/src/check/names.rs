//! Declares names, and looks them up from where the checker stands.

use frontend::ast::{Modifiers, Name, Path, TemplateArgument};
use frontend::{Diagnostic, Span, Symbol};
use stdlib::{Function, Numeric, ResourceKind};

use super::Checker;
use super::entities::{Entity, Position, ScopeId, Sort, Viewpoint};
use super::scopes::Bound;
use crate::{Home, NameUse, Type};

/// The most "did you mean" hints. The search for a near name is slow, and errors after the first few are not shown.
pub const MAX_SUGGESTIONS: usize = 20;

/// What a name means when the program does not declare it.
#[derive(Clone, Copy)]
pub enum Builtin {
    Numeric(Type),
    Resource(&'static ResourceKind),
    Intrinsic(&'static [Function]),
    WorkGraphType,
    Other,
}

/// The built-in meaning of each symbol that has been asked about.
pub struct BuiltinNames {
    /// By symbol, an index into `meanings`.
    indices: Vec<Option<u16>>,
    /// First [`Builtin::Other`], which all of the program's own names share, and then a row for each built-in name.
    meanings: Vec<Builtin>,
}

impl BuiltinNames {
    pub fn new(symbols: usize) -> Self {
        BuiltinNames { indices: vec![None; symbols], meanings: vec![Builtin::Other] }
    }

    fn insert(&mut self, symbol: Symbol, builtin: Builtin) {
        let mut index = 0;
        if !matches!(builtin, Builtin::Other) {
            index = self.meanings.len() as u16;
            self.meanings.push(builtin);
        }
        self.indices.resize(self.indices.len().max(symbol.index() + 1), None);
        self.indices[symbol.index()] = Some(index);
    }
}

impl Checker<'_> {
    /// Declares a name in the innermost block, or outside a function in the current scope.
    pub(super) fn bind(&mut self, name: Name, entity: Entity) {
        if name.symbol == Symbol::EMPTY {
            return;
        }
        let earlier = if self.context.function.is_some() {
            let earlier = self.locals.find(name.symbol, entity.sort(), self.context.block_start);
            self.locals.push(name, entity);
            earlier
        } else {
            self.names.insert(self.context.scope, name, entity)
        };
        match (earlier, entity) {
            (None, _) => {}
            (Some(Bound { entity: Entity::Type(old), .. }), Entity::Type(new)) if old.ty == new.ty => {}
            (Some(Bound { span, .. }), _) => {
                let message = format!("redefinition of `{}`", self.text(name.symbol));
                self.report(Diagnostic::error(name.span, message).note(span, "it was defined here"));
            }
        }
    }

    /// Changes what a name that has just been declared stands for.
    pub(super) fn rebind(&mut self, name: Name, entity: Entity) {
        match self.context.function {
            Some(_) => self.locals.push(name, entity),
            None => _ = self.names.insert(self.context.scope, name, entity),
        }
    }

    /// What the innermost block or scope itself has declared under a name.
    pub(super) fn bound_here(&self, symbol: Symbol, sort: Sort) -> Option<Entity> {
        match self.context.function {
            Some(_) => self.locals.find(symbol, sort, self.context.block_start).map(|bound| bound.entity),
            None => self.names.own(self.context.scope, symbol, sort),
        }
    }

    /// The home of what is declared here.
    pub(super) fn home(&self) -> Home {
        self.context.function.map_or(self.names.scopes[self.context.scope].home, Home::Function)
    }

    /// The viewpoint of source that stands here in the file and looks names up in `scope`.
    pub(super) fn viewpoint(&self, scope: ScopeId) -> Viewpoint {
        Viewpoint { scope, position: self.context.position.min(self.names.now()) }
    }

    /// A scope for a local struct or enum. It sees what is visible here, but for the function's variables.
    pub(super) fn scope_outliving_locals(&mut self) -> ScopeId {
        if self.context.function.is_none() {
            return self.context.scope;
        }
        let scope = self.names.new_scope(self.context.scope);
        self.names.scopes[scope].home = self.home();
        for (name, entity) in self.locals.above(self.context.first_local) {
            if !matches!(entity, Entity::Local(_)) {
                self.names.insert(scope, name, entity);
            }
        }
        scope
    }

    /// Looks up a name that has no qualifier.
    #[inline]
    pub(super) fn find(&mut self, name: Name, sort: Sort) -> Option<Bound> {
        match self.locals.find(name.symbol, sort, self.context.first_local) {
            None if self.names.has(name.symbol, sort) => self.find_outside_body(name, sort),
            local => local,
        }
    }

    #[inline(never)]
    fn find_outside_body(&mut self, name @ Name { symbol, .. }: Name, sort: Sort) -> Option<Bound> {
        let (mut first, mut rival) = (None, None);
        let scope = self.names.unqualified(self.viewpoint(self.context.scope), symbol, sort, |bound| {
            let first: Bound = *first.get_or_insert(bound);
            let are_overloads =
                matches!((first.entity, bound.entity), (Entity::Functions(_), Entity::Functions(_)));
            rival = rival
                .or((first.entity != bound.entity && !are_overloads).then_some((first.span, bound.span)));
        })?;
        if let Some((one, other)) = rival {
            let error = Diagnostic::error(name.span, format!("`{}` is ambiguous", self.text(symbol)));
            self.diagnostics.push(error.note(one, "it could be this").note(other, "or this"));
        }
        self.context.has_named_dependent |= self.names.scopes[scope].is_dependent;
        first
    }

    /// Looks `name` up in `scope` alone.
    pub(super) fn find_in(&mut self, scope: ScopeId, name: Name, sort: Sort) -> Option<Entity> {
        let bound = self.names.qualified(self.viewpoint(scope), name.symbol, sort).next()?;
        Some(self.used(name, bound))
    }

    /// Looks up the last segment of `path`. `None` is a fault that has been reported; `Some(None)` is a name that was
    /// not found.
    #[inline(always)]
    pub(super) fn find_path(&mut self, path: Path, sort: Sort) -> Option<Option<Entity>> {
        let qualifier = self.qualifier(path)?;
        Some(self.find_name(qualifier, self.ast.last(path).name, sort))
    }

    #[inline(always)]
    pub(super) fn find_name(&mut self, qualifier: Option<ScopeId>, name: Name, sort: Sort) -> Option<Entity> {
        match qualifier {
            Some(scope) => self.find_in(scope, name, sort),
            None => self.find(name, sort).map(|bound| self.used(name, bound)),
        }
    }

    /// Notes that `name` means `bound`, unless an expression or the choice of an overload will say so.
    #[inline]
    fn used(&mut self, name: Name, bound: Bound) -> Entity {
        if !matches!(bound.entity, Entity::Local(_) | Entity::Global(_) | Entity::Functions(_)) {
            self.note_use(name.span, bound.span);
        }
        bound.entity
    }

    pub(super) fn note_use(&mut self, name: Span, definition: Span) {
        if !definition.is_none() {
            self.body.uses.push(NameUse { name, definition });
        }
    }

    /// The scope that all but the last segment of `path` name, if it is qualified at all.
    #[inline]
    pub(super) fn qualifier(&mut self, path: Path) -> Option<Option<ScopeId>> {
        match path.qualifier() {
            None => Some(path.is_global.then_some(ScopeId::FILE)),
            Some(qualifier) => self.scope_named(qualifier).map(Some),
        }
    }

    #[cold]
    pub(super) fn scope_named(&mut self, path: Path) -> Option<ScopeId> {
        if let Some(types) = self.compared_types(path) {
            return self.comparison(types);
        }
        let name = self.ast.last(path).name;
        let entity = self.find_path(path, Sort::Type)?;
        match entity {
            Some(Entity::Namespace(scope)) => return Some(scope),
            None if path.segments.len() == 1 && stdlib::NAMESPACES.contains(&self.text(name.symbol)) => {
                return self.builtin_namespace(name);
            }
            _ => {}
        }
        let ty = self.type_named(path, entity)?.ty;
        self.define_lazily(ty, name.span);
        match self.members_of(ty) {
            None if ty != Type::ERROR => self
                .fail(name.span, format!("`{}` is not a namespace, struct or enum", self.text(name.symbol))),
            scope => scope,
        }
    }

    /// The arguments of `path` if it is `std::is_same<A, B>`, the one trait that DXC has built in.
    fn compared_types(&self, path: Path) -> Option<[TemplateArgument; 2]> {
        let [namespace, template] = self.ast[path.segments] else { return None };
        let is_trait =
            self.text(template.name.symbol) == "is_same" && self.text(namespace.name.symbol) == "std";
        let is_built_in = is_trait && !self.names.has(namespace.name.symbol, Sort::Type);
        self.ast[template.arguments.filter(|_| is_built_in)?].try_into().ok()
    }

    /// A scope whose `value` says whether two types are the same.
    fn comparison(&mut self, [a, b]: [TemplateArgument; 2]) -> Option<ScopeId> {
        let (a, b) = (self.type_argument(a)?.without_format(), self.type_argument(b)?.without_format());
        let is_same =
            a.ty == b.ty && (a.modifiers ^ b.modifiers) - Modifiers::REFERENCE == Modifiers::empty();
        let (scope, symbol) = (self.names.new_scope(ScopeId::FILE), self.program.symbols.intern("value"));
        self.names.insert(
            scope,
            Name { symbol, span: Span::NONE },
            Entity::Constant(Type::BOOL, is_same.into()),
        );
        Some(scope)
    }

    /// The scope of a struct's members or an enum's enumerators.
    pub(super) fn members_of(&self, ty: Type) -> Option<ScopeId> {
        match ty.enumeration() {
            Some(id) => Some(self.tables.enum_scopes[id]),
            None => self.facts(ty).map(|facts| facts.scope),
        }
    }

    #[inline]
    pub(super) fn builtin(&mut self, symbol: Symbol) -> Builtin {
        match self.builtins.indices.get(symbol.index()) {
            Some(&Some(index)) => self.builtins.meanings[usize::from(index)],
            _ => self.decode(symbol),
        }
    }

    #[cold]
    fn decode(&mut self, symbol: Symbol) -> Builtin {
        let text = self.text(symbol);
        let builtin = (Numeric::parse(text, self.options.native_16_bit)
            .map(|numeric| Builtin::Numeric(self.spelt_type(text, numeric))))
        .or_else(|| {
            Some(stdlib::intrinsics_named(text)).filter(|rows| !rows.is_empty()).map(Builtin::Intrinsic)
        })
        .or_else(|| ResourceKind::named(text).map(Builtin::Resource))
        .or_else(|| stdlib::WORK_GRAPH_TYPES.contains(&text).then_some(Builtin::WorkGraphType))
        .unwrap_or(Builtin::Other);
        self.tables.has_spellings |= matches!(builtin, Builtin::Numeric(ty) if ty.spelling().is_some());
        self.builtins.insert(symbol, builtin);
        builtin
    }

    /// Reports a name that is not visible here, with the reason or the visible name that is nearest to it.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Name, sort: Sort) {
        let text = self.text(name.symbol);
        let message = match sort {
            Sort::Value => format!("`{text}` is not declared"),
            Sort::Type if stdlib::WORK_GRAPH_TYPES.contains(&text) => "work graphs are not supported".into(),
            Sort::Type => format!("unknown type `{text}`"),
        };
        let mut diagnostic = Diagnostic::error(name.span, message);
        let scopes: Vec<ScopeId> = self.names.outwards(self.context.scope).collect();
        let hidden = scopes.iter().find_map(|&scope| {
            let bound = self
                .names
                .qualified(Viewpoint { scope, position: Position::END }, name.symbol, sort)
                .next()?;
            Some((bound.span, self.names.scopes[scope].is_namespace))
        });
        diagnostic = match hidden {
            Some((span, true)) => diagnostic.note(span, "it is declared here, after this use"),
            Some((span, false)) => diagnostic
                .note(
                    span,
                    "this member of a base is hidden, because the base depends on a template's parameter",
                )
                .help(format!("write `this.{text}`, or the base's name and `::` before it")),
            None => {
                let locals =
                    self.locals.above(self.context.first_local).map(|(name, _)| self.text(name.symbol));
                let builtins = (stdlib::INTRINSICS.iter().map(|row| row.name))
                    .chain(stdlib::RESOURCES.iter().map(|row| row.name))
                    .chain([
                        "float", "float2", "float3", "float4", "float4x4", "int", "uint", "bool", "void",
                    ]);
                let help = self.suggestion(text, locals.chain(self.names_in(&scopes)).chain(builtins));
                Diagnostic { help, ..diagnostic }
            }
        };
        self.report(diagnostic);
    }

    /// The visible members of `scopes` and of what they import, in no order.
    pub(super) fn names_in(&self, scopes: &[ScopeId]) -> impl Iterator<Item = &str> {
        self.names.names_in(scopes, self.context.position).map(|symbol| self.text(symbol))
    }

    /// "did you mean", if a candidate is near enough to `wrong` to be a slip of the hand.
    pub(super) fn suggestion<'a>(
        &self,
        wrong: &str,
        candidates: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        if self.context.is_tentative {
            return None;
        }
        self.suggestions_left.set(self.suggestions_left.get().checked_sub(1)?);
        let (limit, lower) = (wrong.len() / 3, wrong.to_lowercase());
        let near = candidates.filter(|name| *name != wrong && name.len().abs_diff(wrong.len()) <= limit);
        let (distance, name) =
            near.map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name)).min()?;
        (distance <= limit).then(|| format!("did you mean `{name}`?"))
    }
}

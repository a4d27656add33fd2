//! Namespaces, and the built-in names in `vk` and `dx`.

use frontend::Symbol;
use frontend::ast::Name;

use super::Checker;
use super::entities::{Entity, ScopeId, Sort};
use crate::{Home, Namespace};

impl Checker<'_> {
    /// The scope of a namespace inside `outer`. Its name is not declared yet.
    pub(super) fn new_namespace(&mut self, name: Symbol, outer: ScopeId) -> ScopeId {
        let namespace = self.program.namespaces.push(Namespace { name, home: self.names.scopes[outer].home });
        let scope = self.names.new_scope(outer);
        self.names.scopes[scope].home = Home::Namespace(namespace);
        self.names.scopes[scope].is_namespace = true;
        scope
    }

    /// The built-in namespace `name`, which is declared when it is first named.
    pub(super) fn builtin_namespace(&mut self, name: Name) -> Option<ScopeId> {
        if self.text(name.symbol) == "vk" && !self.options.target.is_vulkan() {
            return self.fail(name.span, "the `vk` namespace needs `-spirv`");
        }
        if let Some(Entity::Namespace(scope)) = self.names.own(ScopeId::FILE, name.symbol, Sort::Type) {
            return Some(scope);
        }
        let scope = self.new_namespace(name.symbol, ScopeId::FILE);
        self.names.insert(
            ScopeId::FILE,
            Name { span: frontend::Span::NONE, ..name },
            Entity::Namespace(scope),
        );
        Some(scope)
    }

    /// The full name of the row that `name` means after `qualifier`, or here if there is none, if that row is
    /// in a namespace or a built-in type.
    #[cold]
    pub(super) fn qualified_builtin(&mut self, qualifier: Option<ScopeId>, name: Name) -> Option<Name> {
        let starts: Vec<_> = match qualifier {
            Some(scope) => vec![scope],
            None => self.names.outwards(self.context.scope).collect(),
        };
        let scopes = starts.iter().flat_map(|&scope| self.names.with_imports(scope));
        let homes = scopes.map(|scope| self.names.scopes[scope].home).filter(|&home| home != Home::File);
        let full = (homes.map(|home| self.program.qualified_name(home, name.symbol)))
            .filter(|full| self.options.target.is_vulkan() || !full.starts_with("vk::"))
            .find(|full| full.contains("::") && stdlib::is_builtin(full))?;
        Some(Name { symbol: self.program.symbols.intern(&full), ..name })
    }
}

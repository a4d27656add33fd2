//! What may be assigned to, and why something may not.

use frontend::Diagnostic;
use frontend::ast::Modifiers;

use super::Checker;
use crate::{Expr, ExprId, ExprKind, Storage, Type};

impl Checker<'_> {
    pub(super) fn require_writable(&mut self, place: ExprId) -> Option<()> {
        if self.is_mistake(place) {
            return None;
        }
        self.refer_through(place);
        let Some(diagnostic) = self.why_not_writable(place) else { return Some(()) };
        self.report(Diagnostic { span: self.span(place), ..diagnostic });
        None
    }

    /// Makes references of the assignments, prefix increments and casts that `place` is a part of.
    fn refer_through(&mut self, place: ExprId) {
        let Expr { kind, ty, span } = self.body.exprs[place];
        match kind {
            ExprKind::Field(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::Swizzle(base, _)
            | ExprKind::BitField { storage: base, .. } => return self.refer_through(base),
            ExprKind::Convert(operand) if self.only_regroups(self.ty(operand), ty) => {
                self.refer_through(operand)
            }
            ExprKind::Assign { .. } | ExprKind::Modify { yields_old: false, .. } => {}
            _ => return,
        }
        self.body.exprs[place].kind = ExprKind::Reference(self.add(kind, ty, span));
    }

    /// Whether a cast changes no scalar. One to the same type is a copy.
    fn only_regroups(&self, from: Type, to: Type) -> bool {
        from != to
            && self.leaf_count(to) <= self.leaf_count(from)
            && self.leaves_agree(from, to, |a, b| a == b && a.numeric().is_some())
    }

    /// Whether this is a `groupshared` variable or parameter, or a part of one that has an address.
    pub(super) fn is_shared(&self, place: ExprId) -> bool {
        match self.body.exprs[place].kind {
            ExprKind::Field(base, _) | ExprKind::Index(base, _) => self.is_shared(base),
            ExprKind::Local(local) => self.body.locals[local].modifiers.contains(Modifiers::GROUPSHARED),
            ExprKind::Global(id) => self.program.globals[id].storage == Storage::Shared,
            _ => false,
        }
    }

    /// Whether this is a `const` variable of the shader's own, or a part of one.
    pub(super) fn is_const(&self, place: ExprId) -> bool {
        match self.body.exprs[place].kind {
            ExprKind::Field(base, _) | ExprKind::Index(base, _) => self.is_const(base),
            ExprKind::Local(local) => self.body.locals[local].modifiers.contains(Modifiers::CONST),
            ExprKind::Global(id) => {
                self.program.globals[id].variable.modifiers.contains(Modifiers::CONST | Modifiers::STATIC)
            }
            _ => false,
        }
    }

    /// The variable, named constant or buffer's contents that `place` is a part of, if that may not be changed.
    pub(super) fn read_only_variable(&self, place: ExprId) -> Option<ExprKind> {
        match self.body.exprs[place].kind {
            ExprKind::Field(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::BitField { storage: base, .. } => self.read_only_variable(base),
            ExprKind::Swizzle(base, _) if !self.repeats_a_component(place) => self.read_only_variable(base),
            kind @ (ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Constant(_)
            | ExprKind::Contents(_)
            | ExprKind::Element { .. }) => self.why_not_writable(place).map(|_| kind),
            _ => None,
        }
    }

    /// Whether `place` is a swizzle such as `v.xx`.
    fn repeats_a_component(&self, place: ExprId) -> bool {
        let Expr { kind: ExprKind::Swizzle(_, lanes), ty, .. } = self.body.exprs[place] else { return false };
        (1..self.leaf_count(ty) as usize).any(|index| lanes[..index].contains(&lanes[index]))
    }

    /// Whether `decltype` of `value` is a reference: for an element, and for a swizzle of a variable.
    pub(super) fn is_reference(&self, value: ExprId) -> bool {
        match self.body.exprs[value].kind {
            ExprKind::Index(..) | ExprKind::Element { .. } => true,
            ExprKind::Swizzle(base, _) => {
                !self.repeats_a_component(value)
                    && (self.why_not_writable(base).is_none() || self.read_only_variable(base).is_some())
            }
            _ => false,
        }
    }

    fn why_not_writable(&self, place: ExprId) -> Option<Diagnostic> {
        let Expr { kind, span, .. } = self.body.exprs[place];
        let refuse = |message: String| Some(Diagnostic::error(span, message));
        let unless_const = |variable: &crate::Variable| match variable.modifiers.contains(Modifiers::CONST) {
            true => refuse(format!("`{}` is `const` and cannot be changed", self.text(variable.name))),
            false => None,
        };
        match kind {
            ExprKind::This => None,
            ExprKind::Reference(inner) => match self.body.exprs[inner].kind {
                ExprKind::Convert(operand) => self.why_not_writable(operand),
                _ => None,
            },
            ExprKind::Local(local) => unless_const(&self.body.locals[local]),
            ExprKind::Global(id) => match &self.program.globals[id] {
                crate::Global { storage: Storage::Static | Storage::Shared, variable, .. } => {
                    unless_const(variable)
                }
                global => refuse(format!(
                    "`{}` is set by the application and cannot be changed",
                    self.text(global.variable.name)
                ))
                .map(|diagnostic| diagnostic.help("a global that the shader changes must be `static`")),
            },
            _ if self.repeats_a_component(place) => {
                refuse("a swizzle that repeats a component cannot be changed".into())
            }
            ExprKind::Field(base, _)
            | ExprKind::Swizzle(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::BitField { storage: base, .. } => self.why_not_writable(base),
            ExprKind::Element { resource, .. } | ExprKind::Contents(resource) => {
                self.read_only_resource(resource)
            }
            ExprKind::Constant(_) => refuse("a constant cannot be changed".into()),
            _ => refuse("this is a value, not something that can be changed".into()),
        }
    }
}

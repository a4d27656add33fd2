//! The subobjects of a ray-tracing pipeline, such as `TriangleHitGroup group = { "any", "closest" };`.

use frontend::ast::{self, BaseType};
use stdlib::AttributeRow;

use super::Checker;
use super::entities::Sort;

impl Checker<'_> {
    /// The row of the subobject that `written` declares, if it declares one.
    pub(super) fn subobject_row(&mut self, written: &ast::Variable) -> Option<&'static AttributeRow> {
        let ast::ExprKind::InitList(_) = self.ast[written.initializer?].kind else { return None };
        let BaseType::Named(path) = self.ast[written.ty].base else { return None };
        let name = self.ast.simple_name(path)?;
        let row = stdlib::SUBOBJECTS.iter().find(|row| row.name == self.text(name.symbol))?;
        self.find(name, Sort::Type).is_none().then_some(row)
    }

    pub(super) fn declare_subobject(
        &mut self,
        row: &'static AttributeRow,
        written: &ast::Variable,
    ) -> Option<()> {
        let ast::ExprKind::InitList(values) = self.ast[written.initializer?].kind else { return None };
        let (name, span) = (written.name.symbol, written.name.span);
        if self.context.function.is_some() || self.context.open_struct.is_some() {
            return self.fail(span, "a subobject must be declared outside any function or struct");
        }
        let subobject = self.attribute_of(row, values, span)?;
        self.program.subobjects.push((name, subobject));
        Some(())
    }
}

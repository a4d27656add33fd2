//! Which scalar of an input or output a pointer of the IR leads to.

use codegen::ir::interface::Varying;
use codegen::ir::{Function, Module, Opcode, Value, VaryingId};
use smallvec::SmallVec;
use stdlib::Form;

/// One scalar of a varying, with the rows and columns that its signature element has.
pub struct Component<'a> {
    pub id: VaryingId,
    pub varying: &'a Varying,
    /// The index of the vertex, control point or primitive, if the varying has one for each.
    pub vertex: Option<Value>,
    /// The index into the varying, if it is an array.
    pub element: Option<Value>,
    /// The row within that element, which has `rows` in all.
    pub row: u32,
    pub rows: u32,
    pub column: u8,
}

impl<'a> Component<'a> {
    /// The scalar that `pointer` leads to. `None` if it leads into no varying, or has a constant index that is out of
    /// bounds.
    pub fn at(module: &'a Module, function: &Function, mut pointer: Value) -> Option<Component<'a>> {
        let mut path = SmallVec::<[Value; 4]>::new();
        while let (Opcode::Access, &[whole, index]) = (function[pointer].opcode, function.operands(pointer)) {
            let count = module.types.part_count(module.types.pointer(function[whole].ty)?.pointee)?;
            if function.constant(index).is_some_and(|index| index >= count.into()) {
                return None;
            }
            path.push(index);
            pointer = whole;
        }
        let Opcode::Varying(id) = function[pointer].opcode else { return None };
        let varying = module.varying(function, id);
        let [vertex, element] =
            [varying.vertices, varying.length].map(|array| array.and_then(|_| path.pop()));

        // The IR has no index for a dimension of one.
        let (rows, columns) = varying.numeric.form.size();
        let [row, column] = [rows, columns].map(|count| match count {
            1 => 0,
            _ => path.pop().and_then(|index| function.constant(index)).unwrap_or(0) as u8,
        });
        let is_transposed = matches!(varying.numeric.form, Form::Matrix(..)) && !varying.is_row_major;
        let (row, column, rows) = if is_transposed { (column, row, columns) } else { (row, column, rows) };
        Some(Component { id, varying, vertex, element, row: row.into(), rows: rows.into(), column })
    }
}

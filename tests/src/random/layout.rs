//! Where Direct3D puts the numbers of a type in a buffer, and the bytes that a value then makes.

use super::types::{Numeric, Scalar, Type};

/// The bytes in a row of a constant buffer.
const ROW: usize = 16;

#[derive(Clone, Copy)]
pub struct Packing {
    /// Whether these are a constant buffer's rules. Otherwise each scalar is only aligned to its size.
    pub has_rows: bool,
    pub is_row_major: bool,
}

/// The offset of each number of a value, and the bytes that the value takes.
pub struct Layout {
    pub offsets: Vec<usize>,
    pub size: usize,
}

impl Packing {
    pub fn layout(self, ty: &Type) -> Layout {
        let mut offsets = Vec::new();
        let size = self.place(ty, 0, &mut offsets);
        Layout { offsets, size }
    }

    /// Puts a `ty` at the first place from `free` on that suits it, and returns its end.
    fn place(self, ty: &Type, free: usize, offsets: &mut Vec<usize>) -> usize {
        let alignment = ty.scalars().into_iter().map(Scalar::bytes).max().unwrap_or(1);
        let start = free.next_multiple_of(if self.has_rows { ROW } else { alignment });
        match *ty {
            Type::Numeric(numeric) if numeric.is_matrix() => self.place_matrix(numeric, start, offsets),
            Type::Numeric(numeric) => {
                let (packed, size) = (free.next_multiple_of(alignment), numeric.size() * alignment);
                let start = if packed % ROW + size > ROW { start } else { packed };
                offsets.extend((start..start + size).step_by(alignment));
                start + size
            }
            Type::Array(..) if self.has_rows => ty
                .parts()
                .iter()
                .fold(start, |end, element| self.place(element, end.next_multiple_of(ROW), offsets)),
            _ => {
                let end = ty.parts().iter().fold(start, |end, part| self.place(part, end, offsets));
                if self.has_rows { end } else { end.next_multiple_of(alignment) }
            }
        }
    }

    /// A matrix lies like an array of its rows or of its columns.
    fn place_matrix(self, matrix: Numeric, start: usize, offsets: &mut Vec<usize>) -> usize {
        let stored = if self.is_row_major { matrix } else { matrix.transposed() };
        let vectors = Type::Array(Type::from(Numeric { rows: 1, ..stored }).into(), stored.rows);
        let mut in_memory = Vec::new();
        let end = self.place(&vectors, start, &mut in_memory);
        let order = if self.is_row_major { (0..matrix.size()).collect() } else { stored.by_columns() };
        offsets.extend(order.into_iter().map(|at| in_memory[at]));
        end
    }
}

impl Layout {
    /// Spells `value`, which is a `ty`, as the values of an execution test, with anything in the gaps.
    pub fn spell(&self, ty: &Type, value: &[f64]) -> String {
        let mut numbers: Vec<_> = self.offsets.iter().zip(ty.scalars()).zip(value).collect();
        numbers.sort_by_key(|((offset, _), _)| **offset);
        let gap =
            |bytes: usize| if bytes == 0 { String::new() } else { format!("uint16_t _*{} ", bytes / 2) };
        let (mut text, mut end) = (String::new(), 0);
        for ((&offset, scalar), number) in numbers {
            text += &format!("{}{} {number} ", gap(offset - end), scalar.name());
            end = offset + scalar.bytes();
        }
        (text + &gap(self.size - end)).trim_end().into()
    }
}

//! Which bytes of a buffer each of its members takes.

use std::collections::BTreeSet;
use std::ops::Range;

use sema::interface::{Layout, LayoutId, Layouts, Member};

use super::mentions::join;

const ROW: u32 = 16;
/// The longest array of which every element is described.
const SHORT_ARRAY: u32 = 8;
/// How many elements are described of a longer array or a structured buffer, from the first.
const FIRST_ELEMENTS: u32 = 2;
/// After this many scalars, only the first element of each array is described, since arrays multiply when nested.
const MANY_SCALARS: usize = 4096;

/// Neighbouring bytes of a buffer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// As it is reached from the buffer: `lights[1].colour`.
    pub name: String,
    /// Which row or column of a matrix it is, as in `column 2`, or which bit-fields it holds. Otherwise it is empty.
    pub detail: String,
    /// Counted from the buffer's start.
    pub bytes: Range<u32>,
}

/// What [`Placement`](super::Placement) says of a buffer's bytes.
#[derive(Default)]
pub(super) struct BufferMap {
    pub fields: Vec<Field>,
    pub omitted: Vec<Field>,
}

/// Every member of `contents`. Of a long array, that is the first elements, the last, and those at `wanted_indices`.
pub(super) fn map(layouts: &Layouts, contents: LayoutId, wanted_indices: &BTreeSet<u32>) -> BufferMap {
    let mut mapper = BufferMapper { layouts, wanted_indices, map: BufferMap::default() };
    mapper.add(contents, "", "", 0);
    let mut map = mapper.map;
    map.fields.sort_by_key(|field| field.bytes.start);
    map.fields.dedup_by(|next, field| {
        let is_same_part = (&next.name, &next.detail) == (&field.name, &field.detail);
        let joins = is_same_part && next.bytes.start == field.bytes.end && next.bytes.start % ROW > 0;
        if joins {
            field.bytes.end = next.bytes.end;
        }
        joins
    });
    map
}

struct BufferMapper<'a> {
    layouts: &'a Layouts,
    wanted_indices: &'a BTreeSet<u32>,
    /// So far with one field for each scalar.
    map: BufferMap,
}

/// The offset of part `index` of something at `offset`.
fn step(offset: u32, stride: u32, index: u32) -> u32 {
    offset.saturating_add(stride.saturating_mul(index))
}

impl BufferMapper<'_> {
    fn add(&mut self, id: LayoutId, name: &str, detail: &str, offset: u32) {
        match self.layouts[id] {
            Layout::Scalar(scalar) => {
                let bytes = offset..offset.saturating_add(scalar.bytes());
                self.map.fields.push(Field { name: name.into(), detail: detail.into(), bytes });
            }
            Layout::Vector { component, width, stride } => {
                (0..width.into())
                    .for_each(|index| self.add(component, name, detail, step(offset, stride, index)));
            }
            Layout::Matrix { row, rows, stride } => self.add_matrix(row, rows, stride, name, offset),
            Layout::Array { stride: 0, .. } => {}
            Layout::Array { element, length, stride } => {
                self.add_array(element, length, stride, name, offset)
            }
            Layout::Struct { ref members, .. } => {
                for Member { name: own, layout, offset: start, bit_fields, .. } in members.iter() {
                    let own = bit_fields.first().map_or(own, |(first, _)| first);
                    let bits = bit_fields
                        .iter()
                        .map(|(name, bits)| format!("{name}: bits {} to {}", bits.start, bits.end - 1));
                    self.add(
                        *layout,
                        &join(name, own),
                        &Vec::from_iter(bits).join(", "),
                        offset.saturating_add(*start),
                    );
                }
            }
        }
    }

    fn add_matrix(&mut self, row_layout: LayoutId, rows: u8, row_stride: u32, name: &str, offset: u32) {
        let Layout::Vector { component, width, stride } = self.layouts[row_layout] else { return };
        for row in 0..rows.into() {
            for column in 0..width.into() {
                let detail =
                    if stride < row_stride { format!("row {row}") } else { format!("column {column}") };
                self.add(component, name, &detail, step(step(offset, row_stride, row), stride, column));
            }
        }
    }

    fn add_array(&mut self, element: LayoutId, length: Option<u32>, stride: u32, name: &str, offset: u32) {
        let count = length.unwrap_or(FIRST_ELEMENTS);
        let first = if count <= SHORT_ARRAY { count } else { FIRST_ELEMENTS };
        let wanted = self.wanted_indices.range(..count).copied();
        let mut next = 0;
        for index in BTreeSet::from_iter((0..first).chain(wanted).chain(count.checked_sub(1))) {
            if index > 0 && self.map.fields.len() > MANY_SCALARS {
                break;
            }
            self.omit(next..index, stride, name, offset);
            self.add(element, &format!("{name}[{index}]"), "", step(offset, stride, index));
            next = index + 1;
        }
        self.omit(next..count, stride, name, offset);
    }

    fn omit(&mut self, Range { start, end }: Range<u32>, stride: u32, array: &str, offset: u32) {
        let name = match end - start {
            0 => return,
            1 => format!("{array}[{start}]"),
            _ => format!("{array}[{start}] to {array}[{}]", end - 1),
        };
        let bytes = step(offset, stride, start)..step(offset, stride, end);
        self.map.omitted.push(Field { name, detail: String::new(), bytes });
    }
}

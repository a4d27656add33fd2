//! Where each part of a type lies in a buffer.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use frontend::{Diagnostic, define_id};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use stdlib::{Form, MatrixOrder, Scalar};

use super::InlineDecoration;
use super::packing::{Packed, Rules};
use crate::Type;

define_id! { pub LayoutId }

/// A type together with its byte offsets. It has the same parts, by the same indices, as the IR's
/// type: in particular a matrix of one row or column is a vector.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// A scalar as it was declared. `bool` and the minimum-precision types take 32 bits, whatever the IR computes in.
    Scalar(Scalar),
    /// A vector. `stride` is more than the scalar's size in a row of a column-major matrix.
    Vector {
        component: LayoutId,
        width: u8,
        stride: u32,
    },
    /// A matrix. `stride` is from row to row, so it is the scalar's size in a column-major matrix.
    Matrix {
        row: LayoutId,
        rows: u8,
        stride: u32,
    },
    Array {
        element: LayoutId,
        length: Option<u32>,
        stride: u32,
    },
    /// A struct. A member that is only resources has an empty struct as its layout.
    Struct {
        /// What messages put before `name`, such as `Fog::`.
        qualifier: String,
        name: String,
        members: Arc<[Member]>,
        size: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub name: String,
    pub offset: u32,
    pub layout: LayoutId,
    /// The declared form and order of the member or its elements, if they are numbers. A layout cannot tell
    /// `float1x4` from `float4`.
    pub form: Option<(Form, MatrixOrder)>,
    /// The name and the bits of each bit-field that it stores.
    pub bit_fields: Vec<(String, Range<u32>)>,
    /// The member's decorations of inline SPIR-V, except its offset.
    pub decorations: Vec<InlineDecoration>,
}

/// Structs of one name seldom differ in anything else, and names are slow to hash.
impl Hash for Member {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.offset, self.layout, self.name.len()).hash(state);
    }
}

impl Member {
    /// A struct's only member, which nobody declared.
    pub fn unnamed(layout: LayoutId) -> Member {
        Member {
            name: String::new(),
            offset: 0,
            layout,
            form: None,
            bit_fields: Vec::new(),
            decorations: Vec::new(),
        }
    }
}

/// Every layout of a compilation, interned so that equal layouts are equal handles.
#[derive(Clone, Debug, Default)]
pub struct Layouts {
    all: IndexSet<Layout, FxBuildHasher>,
    /// The types that have been laid out so far, each with the order of its matrices unless it is a struct.
    pub(super) packed: FxHashMap<(Type, Option<MatrixOrder>, Rules), Packed>,
    /// What was wrong with the offsets that members asked for.
    pub(super) faults: Vec<Diagnostic>,
}

impl Layouts {
    pub fn intern(&mut self, layout: Layout) -> LayoutId {
        LayoutId(self.all.insert_full(layout).0 as u32)
    }

    /// Every layout, each after its parts.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (LayoutId, &Layout)> {
        self.all.iter().enumerate().map(|(index, layout)| (LayoutId(index as u32), layout))
    }
}

impl std::ops::Index<LayoutId> for Layouts {
    type Output = Layout;

    fn index(&self, id: LayoutId) -> &Layout {
        &self.all[id.0 as usize]
    }
}

impl Layout {
    /// The layout and stride of the parts, unless this is a struct or a scalar.
    pub fn repeated(&self) -> Option<(LayoutId, u32)> {
        match *self {
            Layout::Vector { component: part, stride, .. }
            | Layout::Matrix { row: part, stride, .. }
            | Layout::Array { element: part, stride, .. } => Some((part, stride)),
            Layout::Scalar(_) | Layout::Struct { .. } => None,
        }
    }

    /// The layout and byte offset of one part.
    pub fn part(&self, index: u32) -> Option<(LayoutId, u32)> {
        match self {
            Layout::Struct { members, .. } => {
                members.get(index as usize).map(|member| (member.layout, member.offset))
            }
            _ => self.repeated().map(|(part, stride)| (part, stride.wrapping_mul(index))),
        }
    }
}

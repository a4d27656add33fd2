//! Where each part of a type lies in a buffer.

use frontend::{arena::Arena, define_id};
use stdlib::Scalar;

define_id! { pub LayoutId }

/// A type together with its byte offsets. It has the same parts, by the same indices, as the IR's
/// type: in particular a matrix of one row or column is a vector.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// As it was declared: `bool` and the minimum-precision types take 32 bits, whatever the IR computes in.
    Scalar(Scalar),
    /// `stride` is more than the scalar's size in a row of a column-major matrix.
    Vector {
        component: LayoutId,
        width: u8,
        stride: u32,
    },
    /// `stride` is from row to row, so it is the scalar's size in a column-major matrix.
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
    /// A member that is only resources has an empty struct as its layout.
    Struct {
        name: String,
        members: Vec<Member>,
        size: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: String,
    pub offset: u32,
    pub layout: LayoutId,
}

pub type Layouts = Arena<LayoutId, Layout>;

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

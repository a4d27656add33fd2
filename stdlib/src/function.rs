//! The form of a row that describes an intrinsic or a method.
//!
//! One row stands for a whole family of overloads. [`Ty::T`] is deduced from the arguments, within
//! the row's [`Scalars`] and [`Forms`], and the widths of coordinates follow from the receiver.

use crate::{Dimension, Family, Op, PointerAction, ResourceKind, Scalar, Slot};

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: &'static str,
    pub action: Action,
    /// The types that have this method. Empty for an intrinsic.
    pub receivers: Receivers,
    pub scalars: Scalars,
    pub forms: Forms,
    pub required: &'static [Parameter],
    pub optional: &'static [Parameter],
    /// Constant operands that the name implies.
    pub implied: &'static [(Slot, Scalar, u8)],
    pub result: Ty,
    /// The N of the first shader model 6.N that has it, where that is later than its operation's.
    pub model: u8,
    /// For a method, one line on what it does.
    pub summary: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Op(Op),
    /// The operation's result, transposed.
    Transposed(Op),
    /// `operator[]`: names the element itself, which may be assigned if the resource is writable.
    Subscript,
    /// `mips[level]`: pairs the handle with the level.
    Slice,
    /// `mul`, which picks its operation by the forms of its operands.
    Product,
    /// Works on a device address.
    Pointer(PointerAction),
    /// An error that names this feature, if the entry point reaches it.
    Unsupported(&'static str),
}

/// The scalars that `T` may have. Others are converted to the first that the comment names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalars {
    Any,
    /// `float`, or any other but `bool`.
    Numbers,
    /// `float`, or a narrower one.
    Floats,
    /// `float`, or any other float.
    FloatsOrDoubles,
    /// `int`, or any other integer of a fixed width.
    Integers,
    /// An integer of this width.
    IntegersOf(u32),
    /// Any number of this width. Nothing is converted.
    Bits(u32),
    /// An integer of 32 or 64 bits. Nothing is converted.
    Atomic,
    Only(Scalar),
}

/// The forms that `T` may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forms {
    Any,
    /// Structs and arrays too.
    Anything,
    Scalar,
    /// A vector, or a scalar as a vector of one.
    Vector,
    Wide(u8),
    Matrix,
    Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    Void,
    /// Whatever is passed.
    Any,
    T,
    /// `T`'s scalar, so many wide.
    ScalarsOfT(u8),
    /// `T`'s form, of this scalar.
    Like(Scalar),
    Transposed,
    /// This scalar, so many wide.
    Is(Scalar, u8),
    FloatMatrix(u8, u8),
    /// The template argument; without one, the value's type, or `uint`.
    Given,
    /// A string that is known at compile time.
    Text,
    /// A struct of numbers, whichever is passed.
    Struct,
    /// The built-in struct or resource type of this name.
    Named(&'static str),
    /// A `RayQuery`, whatever its flags.
    Query,
    /// Any resource that can be written.
    Writable,

    /// The receiver's element type.
    Element,
    /// Four of the element's scalar.
    Gathered,
    /// One scalar for each coordinate, the array slice included.
    Coord(Scalar),
    /// An `int` for each coordinate, and one for the mip level.
    CoordAndLevel,
    /// One scalar for each axis. A cube takes no `int` ones, so such a parameter drops out.
    Axes(Scalar),
    /// Stands for a `uint` parameter for each extent.
    Extents,
    /// A sampler that compares, one that does not, or either.
    Sampler(Option<bool>),
    /// A read-only texture of the receiver's shape.
    Texture,
    /// The receiver's `mips_slice_type` or `sample_slice_type`.
    Slice,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub ty: Ty,
    /// `Result` makes it `out`, and `Pointer` a place to work on. With `Address`, the receiver's
    /// element at this index is that place.
    pub slot: Slot,
}

pub(crate) const fn parameter(name: &'static str, ty: Ty, slot: Slot) -> Parameter {
    Parameter { name, ty, slot }
}

pub(crate) const fn input(name: &'static str, ty: Ty) -> Parameter {
    parameter(name, ty, Slot::Operand)
}

pub(crate) const fn output(name: &'static str, ty: Ty) -> Parameter {
    parameter(name, ty, Slot::Result)
}

pub(crate) const SCENE: Parameter =
    parameter("scene", Ty::Named("RaytracingAccelerationStructure"), Slot::Handle);
pub(crate) const RAY: Parameter = parameter("ray", Ty::Named("RayDesc"), Slot::Ray);
pub(crate) const RAY_FLAGS: Parameter = parameter("flags", UINT, Slot::Flags);
pub(crate) const INSTANCE_MASK: Parameter = parameter("mask", UINT, Slot::Mask);
pub(crate) const DISTANCE: Parameter = parameter("t", FLOAT, Slot::Distance);

pub(crate) const HIT_OBJECT: Ty = Ty::Named("dx::HitObject");
pub(crate) const FLOAT3: Ty = Ty::Is(Scalar::Float, 3);
pub(crate) const TRANSFORM: Ty = Ty::FloatMatrix(4, 3);
pub(crate) const BOOL: Ty = Ty::Is(Scalar::Bool, 1);
pub(crate) const INT: Ty = Ty::Is(Scalar::Int, 1);
pub(crate) const UINT: Ty = Ty::Is(Scalar::Uint, 1);
pub(crate) const FLOAT: Ty = Ty::Is(Scalar::Float, 1);

bitflags::bitflags! {
    /// The records that have a method.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Receivers: u32 {
        /// Read-only textures with mip levels.
        const FILTERABLE = 1;
        /// Read-only textures with mip levels, except cubes.
        const FETCHABLE = 1 << 1;
        /// The filterable textures that can be sampled with a comparison.
        const COMPARABLE = 1 << 2;
        /// Read-only 2D and cube textures with mip levels, and their arrays.
        const GATHERABLE = 1 << 3;
        /// Read-only 2D textures with mip levels, and their arrays.
        const FLAT = 1 << 4;
        const MULTISAMPLED = 1 << 5;
        const RW_MULTISAMPLED = 1 << 6;
        const RW_TEXTURE = 1 << 7;
        const TYPED_BUFFER = 1 << 8;
        const STRUCTURED = 1 << 9;
        const COUNTED = 1 << 10;
        const APPEND = 1 << 11;
        const CONSUME = 1 << 12;
        const RAW = 1 << 13;
        const RW_RAW = 1 << 14;
        const SUBPASS = 1 << 15;
        const SUBPASS_MS = 1 << 16;
        const STREAM = 1 << 17;
        const PATCH = 1 << 18;
        const RAY_QUERY = 1 << 19;
        /// `mips_type` and `sample_type`
        const LEVELS = 1 << 20;
        /// `mips_slice_type` and `sample_slice_type`
        const SLICE = 1 << 21;
        const FEEDBACK = 1 << 22;
        const HIT_OBJECT = 1 << 23;
    }
}

impl Receivers {
    pub(crate) const fn or(self, other: Receivers) -> Receivers {
        self.union(other)
    }

    /// The groups that a resource is in.
    pub fn of(kind: &ResourceKind) -> Receivers {
        let when = |condition: bool, group| if condition { group } else { Receivers::empty() };
        match (kind.family, kind.is_writable()) {
            (Family::Texture(shape), false) if shape.multisampled => Self::MULTISAMPLED,
            (Family::Texture(shape), true) if shape.multisampled => Self::RW_MULTISAMPLED,
            (Family::Texture(_), true) => Self::RW_TEXTURE,
            (Family::Texture(shape), false) => {
                Self::FILTERABLE
                    | when(!shape.is_cube(), Self::FETCHABLE)
                    | when(shape.dimension != Dimension::D3, Self::COMPARABLE)
                    | when(shape.is_cube(), Self::GATHERABLE)
                    | when(shape.dimension == Dimension::D2, Self::GATHERABLE | Self::FLAT)
            }
            (Family::Feedback(_), _) => Self::FEEDBACK,
            (Family::TypedBuffer, _) => Self::TYPED_BUFFER,
            (Family::Structured, writable) => Self::STRUCTURED | when(writable, Self::COUNTED),
            (Family::Append, _) => Self::APPEND,
            (Family::Consume, _) => Self::CONSUME,
            (Family::Raw, writable) => Self::RAW | when(writable, Self::RW_RAW),
            (Family::Subpass { multisampled: false }, _) => Self::SUBPASS,
            (Family::Subpass { multisampled: true }, _) => Self::SUBPASS_MS,
            (Family::Stream(_), _) => Self::STREAM,
            (Family::Patch { .. }, _) => Self::PATCH,
            (Family::RayQuery, _) => Self::RAY_QUERY,
            (Family::HitObject, _) => Self::HIT_OBJECT,
            (Family::Constant | Family::Sampler { .. } | Family::AccelerationStructure, _) => Self::empty(),
        }
    }
}

impl ResourceKind {
    /// The field through which a level or a sample is chosen, if there is one.
    pub fn levels_field(&self) -> Option<&'static str> {
        match self.shape()? {
            shape if shape.multisampled => Some("sample"),
            _ => Receivers::of(self).contains(Receivers::FETCHABLE).then_some("mips"),
        }
    }
}

impl Function {
    pub(crate) const fn new(name: &'static str, action: Action) -> Function {
        Function {
            name,
            action,
            receivers: Receivers::empty(),
            scalars: Scalars::Any,
            forms: Forms::Any,
            required: &[],
            optional: &[],
            implied: &[],
            result: Ty::Void,
            model: 0,
            summary: "",
        }
    }

    /// A function whose operation gives a `float4x3`, and which gives that transposed.
    pub(crate) const fn transposed(self) -> Function {
        let Action::Op(op) = self.action else { panic!("only an operation's result is transposed") };
        Function { action: Action::Transposed(op), result: Ty::FloatMatrix(3, 4), ..self }
    }

    pub(crate) const fn named(self, name: &'static str) -> Function {
        Function { name, ..self }
    }

    pub(crate) const fn on(self, receivers: Receivers) -> Function {
        Function { receivers, ..self }
    }

    pub(crate) const fn over(self, scalars: Scalars) -> Function {
        Function { scalars, ..self }
    }

    pub(crate) const fn shaped(self, forms: Forms) -> Function {
        Function { forms, ..self }
    }

    pub(crate) const fn takes(self, required: &'static [Parameter]) -> Function {
        Function { required, ..self }
    }

    pub(crate) const fn optional(self, optional: &'static [Parameter]) -> Function {
        Function { optional, ..self }
    }

    pub(crate) const fn implies(self, implied: &'static [(Slot, Scalar, u8)]) -> Function {
        Function { implied, ..self }
    }

    pub(crate) const fn returns(self, result: Ty) -> Function {
        Function { result, ..self }
    }

    pub(crate) const fn since(self, model: u8) -> Function {
        Function { model, ..self }
    }

    pub(crate) const fn says(self, summary: &'static str) -> Function {
        Function { summary, ..self }
    }

    /// The parameters for a receiver, each with whether it is required.
    pub fn parameters(&self, receiver: Option<&ResourceKind>) -> impl Iterator<Item = (Parameter, bool)> {
        let shape = receiver.and_then(ResourceKind::shape);
        let required = self.required.iter().map(|&parameter| (parameter, true));
        let all = required.chain(self.optional.iter().map(|&parameter| (parameter, false)));
        all.flat_map(move |(parameter, is_required)| {
            let count = match (parameter.ty, shape) {
                (Ty::Extents, Some(shape)) => shape.extents(),
                (Ty::Axes(Scalar::Int), Some(shape)) if shape.is_cube() => 0,
                (Ty::Sampler(_), _) if receiver.is_some_and(|kind| kind.has_sampler) => 0,
                _ => 1,
            };
            (0..count).map(move |axis| match (parameter.ty, shape) {
                (Ty::Extents, Some(shape)) if shape.arrayed && axis + 1 == count => {
                    (output("elements", UINT), true)
                }
                (Ty::Extents, _) => (output(["width", "height", "depth"][usize::from(axis)], UINT), true),
                _ => (parameter, is_required),
            })
        })
    }
}

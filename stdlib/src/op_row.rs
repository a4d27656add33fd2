//! The form of a row that describes an operation: its effect, the roles of its operands, and where it exists.

use Slot::{Committed, Hit, Pointer, Query, Value};

use crate::Stages;

/// What an operation does besides giving its result. Passes ask this, and never list operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing. It may be merged, moved, speculated or dropped.
    Pure,
    /// Reads the memory behind its first operand, so that writes matter unless that is read-only.
    Reads,
    /// Reads its neighbours in the quad. An earlier equal one may stand for it, but it must not
    /// move into or out of a branch.
    Derivative,
    /// Depends on which lanes arrive together. It may only be dropped when unused.
    Convergent,
    /// May give another result each time, as making an object does. It may only be dropped when unused.
    Varies,
    /// Changes something, or waits for others' changes. It stays where it is.
    Writes,
}

/// The role of an operand. An operation that lists slots has one operand for each, of which the
/// optional ones may be absent; any other operation takes its operands in the source's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// An operand of an operation without slots.
    Operand,
    Handle,
    Sampler,
    /// The texture whose sampling a feedback map records.
    Texture,
    Pointer,
    /// A byte offset.
    Address,
    /// The element of a structured buffer, or the row of a constant buffer.
    Index,
    /// A texel's coordinates, with the array slice last.
    Coord,
    /// Only in the typed program: `Load`'s location, which lowering splits.
    CoordAndLevel,
    Level,
    Sample,
    /// A texel offset, which has no component for the array slice.
    Offset,
    Offset1,
    Offset2,
    Offset3,
    Compare,
    Bias,
    Ddx,
    Ddy,
    Clamp,
    /// The constant number of the component to gather.
    Channel,
    Value,
    /// The number that [`Op::NewQuery`] gave.
    Query,
    /// The `uint` that stands for a hit object.
    Hit,
    /// Bits by which threads are sorted, and how many of the lowest count.
    Hint,
    HintBits,
    /// A constant `bool`: whether a ray query is asked about its committed hit, and not its candidate.
    Committed,
    /// A combination of `RAY_FLAG`s.
    Flags,
    /// A combination of `RAYQUERY_FLAG`s.
    QueryFlags,
    /// The mask of the instances that a ray can hit.
    Mask,
    /// What a ray adds to the index of a hit group, and what it multiplies a geometry's index by.
    HitGroup,
    Stride,
    /// The index of a miss or callable shader.
    Shader,
    /// Only in the typed program: a `RayDesc`, which lowering splits into the next four.
    Ray,
    Origin,
    Near,
    Direction,
    Far,
    /// How far along the ray a hit is.
    Distance,
    HitKind,
    /// A struct that other shaders get. In the IR it is a pointer to the struct.
    Payload,
    /// Only in the typed program: a `Payload` that comes back changed.
    ReturnedPayload,
    /// How many mesh shader groups to start along each axis.
    GroupsX,
    GroupsY,
    GroupsZ,
    /// Only in the typed program: the string that `printf` takes.
    Format,
    /// Only in the typed program: an `out` argument.
    Result,
}

/// What is known of one operation.
pub(crate) struct Row {
    pub name: &'static str,
    pub effect: Effect,
    pub componentwise: bool,
    pub slots: &'static [Slot],
    pub model: u8,
    pub stages: Stages,
}

impl Row {
    /// Works on each component alone, of those operands that have the result's form.
    pub const fn each(self) -> Row {
        Row { componentwise: true, ..self }
    }

    pub const fn slots(self, slots: &'static [Slot]) -> Row {
        Row { slots, ..self }
    }

    pub const fn since(self, model: u8) -> Row {
        Row { model, ..self }
    }

    pub const fn only(self, stages: Stages) -> Row {
        Row { stages, ..self }
    }
}

pub(crate) const fn row(name: &'static str, effect: Effect) -> Row {
    Row { name, effect, componentwise: false, slots: &[], model: 0, stages: Stages::all() }
}

pub(crate) const fn pure(name: &'static str) -> Row {
    row(name, Effect::Pure)
}

pub(crate) const fn each(name: &'static str) -> Row {
    pure(name).each()
}

pub(crate) const fn reads(name: &'static str, slots: &'static [Slot]) -> Row {
    row(name, Effect::Reads).slots(slots)
}

pub(crate) const fn writes(name: &'static str) -> Row {
    row(name, Effect::Writes)
}

pub(crate) const fn derivative(name: &'static str) -> Row {
    row(name, Effect::Derivative).only(Stages::QUADS)
}

pub(crate) const fn wave(name: &'static str) -> Row {
    row(name, Effect::Convergent)
}

pub(crate) const fn atomic(name: &'static str) -> Row {
    writes(name).slots(&[Pointer, Value])
}

/// The row of an operation that reads a value which the ray-tracing pipeline gives to these stages.
pub(crate) const fn of_ray(name: &'static str, stages: Stages) -> Row {
    pure(name).only(stages).since(3)
}

/// The row of an operation that advances or changes a ray query.
pub(crate) const fn query_step(name: &'static str) -> Row {
    writes(name).slots(&[Query]).since(5)
}

/// The row of an operation that reads a ray query's current state.
pub(crate) const fn of_query(name: &'static str) -> Row {
    reads(name, &[Query]).since(5)
}

/// The row of an operation that reads a ray query's candidate or its committed hit.
pub(crate) const fn of_hit(name: &'static str) -> Row {
    of_query(name).slots(&[Query, Committed])
}

/// The row of an operation that makes or takes a hit object.
pub(crate) const fn with_hit(name: &'static str, effect: Effect, slots: &'static [Slot]) -> Row {
    row(name, effect).slots(slots).only(Stages::TRACING).since(9)
}

/// The row of an operation that reads what a hit object holds.
pub(crate) const fn of_hit_object(name: &'static str) -> Row {
    with_hit(name, Effect::Pure, &[Hit])
}

/// The stages that run on behalf of one ray.
pub(crate) const ON_RAY: Stages = Stages::HITS.union(Stages::MISS);

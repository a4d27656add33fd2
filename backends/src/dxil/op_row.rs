//! [`Definition`], the row that describes one of DXIL's operations, and shorthands for writing rows.

use stdlib::{ShaderModel, Stages};

use crate::llvm::{Effect, Type};

/// What the validator knows about an operation.
pub struct Definition {
    /// The name of the `dx.op` function, which operations of one signature share.
    pub class: &'static str,
    /// The types that the operation is defined for. Empty if it has one form only.
    pub overloads: &'static [Type],
    pub effect: Effect,
    pub returns: Returns,
    pub model: ShaderModel,
    /// The kinds of function that may call the operation: stages, [`EXPORTED`] and [`NODE`].
    pub callers: Stages,
    /// Whether the operation works across the lanes of a wave.
    pub is_wave: bool,
    /// Whether the operation is overloaded on any struct, or any pointer to one.
    pub takes_struct: bool,
}

/// A library's function that is no entry point. DXIL numbers it among the stages.
pub const EXPORTED: Stages = Stages::from_bits_retain(1 << 6);
/// A work graph's shader, which may call what we export.
pub const NODE: Stages = Stages::from_bits_retain(1 << 15);
pub const ANY_CALLER: Stages = Stages::from_bits_retain(u16::MAX);
pub const IN_GROUPS: Stages = Stages::GROUPS.union(NODE);
pub const ON_RAY: Stages = Stages::HITS.union(Stages::MISS);
pub const IN_QUADS: Stages = Stages::QUADS.union(NODE).union(EXPORTED);

/// The type of an operation's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    Overload,
    Plain(Type),
    Handle,
    Hit,
    /// A struct of four values of the overload's type, and a status.
    Texel,
    /// A struct of as many values of the overload's type as fill sixteen bytes.
    Row,
    /// A struct of four values of the overload's type.
    Four,
    /// One component of the overload, which is a vector.
    Lane,
    /// The overload, which is a vector, and a status.
    Vector,
    Struct(&'static str, &'static [Type]),
}

use Returns::*;

pub const NONE: &[Type] = &[];
pub const BOOL: &[Type] = &[Type::I1];
pub const I32: &[Type] = &[Type::I32];
pub const F32: &[Type] = &[Type::F32];
pub const F64: &[Type] = &[Type::F64];
pub const SHORT_FLOATS: &[Type] = &[Type::F16, Type::F32];
pub const SHORT_INTS: &[Type] = &[Type::I16, Type::I32];
pub const LONG_INTS: &[Type] = &[Type::I32, Type::I64];
pub const SHORT: &[Type] = &[Type::F16, Type::F32, Type::I16, Type::I32];
pub const FLOATS: &[Type] = &[Type::F16, Type::F32, Type::F64];
pub const INTS: &[Type] = &[Type::I16, Type::I32, Type::I64];
pub const NUMBERS: &[Type] = &[Type::F16, Type::F32, Type::F64, Type::I16, Type::I32, Type::I64];
pub const ANY: &[Type] = &[Type::F16, Type::F32, Type::F64, Type::I1, Type::I16, Type::I32, Type::I64];

pub const FOUR_INTS: Returns = Struct("dx.types.fouri32", &[Type::I32; 4]);
pub const DIMENSIONS: Returns = Struct("dx.types.Dimensions", &[Type::I32; 4]);
pub const POSITION: Returns = Struct("dx.types.SamplePos", &[Type::F32; 2]);
pub const WORDS: Returns = Struct("dx.types.splitdouble", &[Type::I32; 2]);

pub const fn pure(class: &'static str, overloads: &'static [Type]) -> Definition {
    Definition {
        class,
        overloads,
        effect: Effect::ReadNone,
        returns: Overload,
        model: ShaderModel(0),
        callers: ANY_CALLER,
        is_wave: false,
        takes_struct: false,
    }
}

pub const fn reads(class: &'static str, overloads: &'static [Type]) -> Definition {
    Definition { effect: Effect::ReadOnly, ..pure(class, overloads) }
}

pub const fn texel(class: &'static str, overloads: &'static [Type]) -> Definition {
    reads(class, overloads).returns(Texel)
}

pub const fn writes(class: &'static str, overloads: &'static [Type]) -> Definition {
    Definition { effect: Effect::Writes, ..pure(class, overloads) }
}

/// The row of a wave operation. It counts as writing, so that it is never moved.
pub const fn wave(class: &'static str, overloads: &'static [Type]) -> Definition {
    writes(class, overloads).of_wave()
}

pub const fn command(class: &'static str, overloads: &'static [Type]) -> Definition {
    writes(class, overloads).gives(Type::VOID)
}

/// The row of an operation that ends an any-hit shader.
pub const fn ending(class: &'static str) -> Definition {
    Definition { effect: Effect::NoReturn, ..command(class, NONE) }.only(Stages::ANY_HIT).since(3)
}

/// The row of an operation that reads a value of the current ray, in these stages.
pub const fn of_ray(class: &'static str, overloads: &'static [Type], stages: Stages) -> Definition {
    pure(class, overloads).for_rays(stages)
}

/// The row of a step of a ray query that has no result.
pub const fn query_step(class: &'static str) -> Definition {
    command(class, NONE).since(5)
}

pub const fn query_scalar(overloads: &'static [Type]) -> Definition {
    reads("rayQuery_StateScalar", overloads).since(5)
}

pub const QUERY_VECTOR: Definition = reads("rayQuery_StateVector", F32).since(5);
pub const QUERY_MATRIX: Definition = reads("rayQuery_StateMatrix", F32).since(5);

pub const fn hit_scalar(overloads: &'static [Type]) -> Definition {
    pure("hitObject_StateScalar", overloads).for_hits()
}

pub const HIT_VECTOR: Definition = pure("hitObject_StateVector", F32).for_hits();
pub const HIT_MATRIX: Definition = pure("hitObject_StateMatrix", F32).for_hits();

pub const fn barrier(class: &'static str, overloads: &'static [Type]) -> Definition {
    Definition { effect: Effect::NoDuplicate, ..command(class, overloads) }
}

impl Definition {
    pub const fn returns(self, returns: Returns) -> Definition {
        Definition { returns, ..self }
    }

    pub const fn gives(self, ty: Type) -> Definition {
        self.returns(Plain(ty))
    }

    pub const fn only(self, callers: Stages) -> Definition {
        Definition { callers, ..self }
    }

    /// Limits an operation of ray-tracing pipelines to these stages and to exported functions.
    pub const fn for_rays(self, stages: Stages) -> Definition {
        self.only(stages.union(EXPORTED)).since(3)
    }

    pub const fn for_hits(self) -> Definition {
        self.for_rays(Stages::TRACING).since(9)
    }

    pub const fn for_meshes(self) -> Definition {
        self.only(Stages::MESH).since(5)
    }

    pub const fn of_wave(self) -> Definition {
        Definition { is_wave: true, ..self }
    }

    pub const fn for_structs(self) -> Definition {
        Definition { takes_struct: true, ..self }
    }

    pub const fn since(self, model: u8) -> Definition {
        Definition { model: ShaderModel(model), ..self }
    }
}

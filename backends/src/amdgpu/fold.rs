//! Makes an image load or store cheaper where part of its address is known.
//!
//! Each part of an address takes a register. Slice 0 of an array is where the descriptor points anyway, and
//! so is level 0, so the form of the instruction without that part reads the same texel. This holds only
//! here: in SPIR-V and DXIL the shape is part of the binding's type. It is not applied to sampling, atomics or
//! size queries, and neither cubes nor 3D textures have a slice to drop.

use stdlib::{Dimension, Shape};

use crate::llvm::{CastOp, Module, Op, Scalars, Type, Value};

/// The operands of an image instruction that say which texel it works on.
pub struct Address {
    pub shape: Shape,
    /// The texel's coordinates, with the array slice last.
    pub coordinates: Scalars,
    pub sample: Option<Value>,
    pub level: Option<Value>,
}

/// The dimension as the names of LLVM's image intrinsics spell it.
pub fn dimension(shape: Shape) -> String {
    let name = match shape.dimension {
        Dimension::D1 => "1d",
        Dimension::D2 => "2d",
        Dimension::D3 => "3d",
        Dimension::Cube => return "cube".into(),
    };
    format!(
        "{name}{}{}",
        if shape.arrayed { "array" } else { "" },
        if shape.multisampled { "msaa" } else { "" }
    )
}

impl Address {
    pub fn dimension(&self) -> String {
        dimension(self.shape)
    }

    pub fn parts(&self) -> impl Iterator<Item = Value> {
        self.coordinates.iter().copied().chain(self.sample).chain(self.level)
    }

    /// Drops the parts of the address that are known to be zero. Returns a note for the listing on each such fold.
    pub fn fold(&mut self, module: &Module) -> Vec<String> {
        let mut folds = Vec::new();
        if self.shape.arrayed
            && self.coordinates.last().is_some_and(|&slice| module.as_bits(slice) == Some(0))
        {
            let arrayed = self.dimension();
            self.coordinates.pop();
            self.shape.arrayed = false;
            folds.push(format!("the slice is 0, so {arrayed} became {}", self.dimension()));
        }
        if self.level.take_if(|level| module.as_bits(*level) == Some(0)).is_some() {
            folds.push("the level is 0, so it is left out".into());
        }
        folds
    }

    /// Uses 16-bit parts, two to a register, if some were widened from that and the rest are small constants.
    /// A negative one is out of bounds either way.
    pub fn narrow(&mut self, module: &mut Module) {
        let before_widening = |module: &Module, part: Value| {
            let made = module
                .as_instruction(part)
                .filter(|made| matches!(made.op, Op::Cast(CastOp::ZExt | CastOp::SExt)))?;
            Some(made.operands[0]).filter(|&source| module.type_of(source) == Type::I16)
        };
        let is_small = |part| module.as_bits(part).is_some_and(|bits| bits <= u16::MAX.into());
        if self.parts().all(is_small)
            || !self.parts().all(|part| is_small(part) || before_widening(module, part).is_some())
        {
            return;
        }
        for part in self.coordinates.iter_mut().chain(&mut self.sample).chain(&mut self.level) {
            *part = before_widening(module, *part)
                .unwrap_or_else(|| module.scalar(Type::I16, module.as_bits(*part).unwrap_or(0)));
        }
    }
}

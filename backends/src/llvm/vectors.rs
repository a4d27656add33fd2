//! Vectors as values: DXIL's long vectors, and what a library's functions pass to each other.

use super::{Builder, Module, Op, Scalars, Type, TypeKind, Value};

impl Module {
    /// The number of components, if `ty` is a vector.
    pub fn width(&self, ty: Type) -> Option<u32> {
        if let TypeKind::Vector(_, width) = self[ty] { Some(width) } else { None }
    }

    /// A vector's element, or any other type as it is.
    pub fn lane(&self, ty: Type) -> Type {
        if let TypeKind::Vector(element, _) = self[ty] { element } else { ty }
    }

    /// The scalar type `lane`, or a vector of it if `like` is a vector.
    pub fn shaped(&mut self, lane: Type, like: Type) -> Type {
        self.width(like).map_or(lane, |width| self.intern_type(TypeKind::Vector(lane, width)))
    }
}

impl Builder<'_> {
    /// A vector of these scalars. It takes a shuffle if they are all one scalar, or all from one vector.
    pub fn long_vector(&mut self, scalars: &[Value]) -> Value {
        let source = |&scalar: &Value| {
            let made = self.as_instruction(scalar).filter(|made| made.op == Op::ExtractElement)?;
            self.as_bits(made.operands[1]).map(|_| (made.operands[0], made.operands[1]))
        };
        let sources: Option<Vec<(Value, Value)>> = scalars.iter().map(source).collect();
        if let Some(sources) = sources.filter(|sources| sources.iter().all(|it| it.0 == sources[0].0)) {
            return self.shuffle(sources[0].0, &sources.iter().map(|source| source.1).collect::<Scalars>());
        }
        if self.as_constant(scalars[0]).is_some() || scalars.iter().any(|&scalar| scalar != scalars[0]) {
            return self.vector(scalars);
        }
        let (lane, zero) = (self.type_of(scalars[0]), self.i32(0));
        let ty = self.intern_type(TypeKind::Vector(lane, scalars.len() as u32));
        let nothing = self.undef(ty);
        let first = self.push(Op::InsertElement, ty, &[nothing, scalars[0], zero]);
        self.shuffle(first, &vec![zero; scalars.len()])
    }

    /// The components of `vector` at these constant `indices`.
    fn shuffle(&mut self, vector: Value, indices: &[Value]) -> Value {
        let (from, mask) = (self.type_of(vector), self.vector(indices));
        let (lane, like) = (self.lane(from), self.type_of(mask));
        let (ty, nothing) = (self.shaped(lane, like), self.undef(from));
        self.push(Op::ShuffleVector, ty, &[vector, nothing, mask])
    }

    /// `operands`, with the component `index` in the place of each vector.
    pub fn lane_operands(&mut self, operands: &[Value], index: u32) -> Scalars {
        let index = self.i32(index);
        let pick =
            |&it: &Value| if self.width(self.type_of(it)).is_some() { self.component(it, index) } else { it };
        operands.iter().map(pick).collect()
    }
}

//! The types, the variables and their values in `NonSemantic.Shader.DebugInfo.100`.

use codegen::ir::Type;
use codegen::ir::debug::{SourceShape, SourceTypeId, SourceVariableId};
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as Info, Word};
use stdlib::Scalar;

use super::frames::{InfoWriter, PUBLIC};
use super::notes::{Holder, NotedObject};
use crate::spirv::writer::{Ids, Provenance};

/// `FlagIsLocal`
const LOCAL: u32 = 4;

/// The instruction set's numbers for the kinds of scalar.
enum BasicEncoding {
    Boolean = 2,
    Float = 3,
    Signed = 4,
    Unsigned = 6,
}

enum CompositeTag {
    Class = 0,
    Structure = 1,
}

impl InfoWriter<'_, '_> {
    pub(super) fn ty(&mut self, id: SourceTypeId) -> Word {
        if let Some(&known) = self.types.get(&id) {
            return known;
        }
        let tables = &self.emitter.module.debug;
        let ty = &tables.types[id];
        let node = match ty.shape {
            SourceShape::Scalar(scalar) => {
                let encoding = match scalar {
                    Scalar::Bool => BasicEncoding::Boolean,
                    _ if scalar.is_float() => BasicEncoding::Float,
                    _ if scalar.is_signed() => BasicEncoding::Signed,
                    _ => BasicEncoding::Unsigned,
                };
                let (name, [size, encoding, flags]) =
                    (self.emitter.w.string(&ty.name), self.numbers([ty.bits, encoding as u32, 0]));
                self.declare(Info::DebugTypeBasic, &[name, size, encoding, flags])
            }
            SourceShape::Vector(scalar, count) => {
                let ids = [self.ty(scalar), self.emitter.uint(count)];
                self.declare(Info::DebugTypeVector, &ids)
            }
            SourceShape::Matrix(row, count) => {
                let is_of_columns = self.emitter.constant(Type::BOOL, 1);
                let ids = [self.ty(row), self.emitter.uint(count), is_of_columns];
                self.declare(Info::DebugTypeMatrix, &ids)
            }
            SourceShape::Array(element, count) => {
                let ids = [self.ty(element), self.emitter.uint(count)];
                self.declare(Info::DebugTypeArray, &ids)
            }
            SourceShape::Struct(ref members) => {
                let members: Vec<Word> = (members.iter())
                    .map(|member| {
                        let (name, ty) = (self.emitter.w.string(&member.name), self.ty(member.part.ty));
                        let bits = tables.types[member.part.ty].bits;
                        let rest =
                            [self.place(member.span), self.numbers([member.part.first_bit, bits, PUBLIC])];
                        self.declare(Info::DebugTypeMember, &[&[name, ty], rest.as_flattened()].concat())
                    })
                    .collect();
                self.composite(id, CompositeTag::Structure, &members)
            }
            SourceShape::Opaque => self.composite(id, CompositeTag::Class, &[]),
        };
        *self.types.entry(id).or_insert(node)
    }

    fn composite(&mut self, id: SourceTypeId, tag: CompositeTag, members: &[Word]) -> Word {
        let ty = &self.emitter.module.debug.types[id];
        let (name, [source, line, column]) = (self.emitter.w.string(&ty.name), self.place(ty.span));
        let [tag, size, flags] = self.numbers([tag as u32, ty.bits, PUBLIC]);
        let head = [name, tag, source, line, column, self.unit, name, size, flags];
        self.declare(Info::DebugTypeComposite, &[&head, members].concat())
    }

    /// The `DebugLocalVariable` of `id`, which the function or block `scope` declares.
    fn variable(&mut self, id: SourceVariableId, scope: Word) -> Word {
        if let Some(&known) = self.variables.get(&(id, scope)) {
            return known;
        }
        let variable = &self.emitter.module.debug.variables[id];
        let (name, ty) = (self.emitter.w.string(&variable.name), self.ty(variable.ty));
        let [source, line, column] = self.place(variable.span);
        let mut ids = vec![name, ty, source, line, column, scope, self.emitter.uint(LOCAL)];
        ids.extend(variable.argument.map(|position| self.emitter.uint(position)));
        let node = self.declare(Info::DebugLocalVariable, &ids);
        *self.variables.entry((id, scope)).or_insert(node)
    }

    /// Appends what is left of a note, whose variable `scope` declares.
    pub(super) fn append_note(&mut self, noted: &NotedObject, scope: Word, provenance: Provenance) {
        let variable = self.variable(noted.part.variable, scope);
        let mut pending = vec![(noted.path.clone(), noted.ty, noted.holder)];
        while let Some((path, ty, holder)) = pending.pop() {
            let Some((op, id)) = self.holding_id(ty, holder) else {
                pending.extend(self.split(&path, ty, holder).into_iter().rev());
                continue;
            };
            let expression = self.empty_expression();
            let indices = path.iter().map(|&index| self.emitter.uint(index));
            let ids: Vec<Word> = [variable, id, expression].into_iter().chain(indices).collect();
            self.append(op, &ids, provenance);
        }
    }

    /// The instruction and the id by which `holder` gives a value to a `ty`. `None` if its parts must get theirs.
    fn holding_id(&mut self, ty: SourceTypeId, holder: Holder) -> Option<(Info, Word)> {
        let lowered = self.emitter.module.debug.types[ty].lowered;
        let is_free = self.needs_no_capability(lowered);
        let emitter = &mut *self.emitter;
        let id = match holder {
            Holder::Variable(id) if emitter.w.is_needed(id) => return Some((Info::DebugDeclare, id)),
            Holder::Value(id) if emitter.w.is_needed(id) || is_free && emitter.w.is_constant(id) => id,
            Holder::Value(id) if emitter.known_part(id, 0).is_some() => return None,
            Holder::Constant(bits) if is_free => emitter.constant(lowered, bits),
            _ if lowered.numeric().is_none() => return None,
            _ => emitter.undefined(if is_free { lowered } else { Type::UINT }),
        };
        Some((Info::DebugValue, id))
    }

    /// Whether `ty` is numeric, and a constant of it asks no more of the device than the code does.
    fn needs_no_capability(&mut self, ty: Type) -> bool {
        ty.numeric().is_some_and(|numeric| {
            let scalar = self.emitter.type_id(Type::scalar(numeric.scalar));
            numeric.scalar.bits() == u32::BITS
                || self.emitter.module.debug.keeps_dead_code
                || self.emitter.w.is_needed(scalar)
        })
    }

    /// The parts of the `ty` at `path`, each with its own path and holder.
    fn split(&self, path: &[Word], ty: SourceTypeId, holder: Holder) -> Vec<(Ids, SourceTypeId, Holder)> {
        let tables = &self.emitter.module.debug;
        let (mut parts, mut first) = (Vec::new(), 0);
        while let Some(part) = tables.part_holding(ty, first).filter(|_| first < tables.types[ty].scalars) {
            let id =
                if let Holder::Value(id) = holder { self.emitter.known_part(id, part.index) } else { None };
            let path = path.iter().copied().chain([part.index]).collect();
            let inner = &tables.types[part.ty];
            parts
                .extend((inner.bits > 0).then(|| (path, part.ty, id.map_or(Holder::Nothing, Holder::Value))));
            first += inner.scalars.max(1);
        }
        parts
    }

    fn empty_expression(&mut self) -> Word {
        let id = self.expression.unwrap_or_else(|| self.declare(Info::DebugExpression, &[]));
        *self.expression.insert(id)
    }
}

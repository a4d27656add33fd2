//! Places: what can be read, written, or have a part named.
//!
//! Making a place evaluates its indices, once. A store to a part of memory touches only that part,
//! because other lanes may own the rest. A texel has no parts in memory, so it is loaded, changed and stored.

use sema::{ExprId, ExprKind};
use stdlib::{Form, Op, Scalar};

use super::Lowerer;
use crate::ir::{BufferAddress, Pointer, Type, Value, Values};

#[derive(Clone)]
pub(super) enum Place {
    /// A value that has no address, and so cannot be written.
    Value(Value),
    /// What a pointer points to.
    Memory(Value),
    Texel(Texel),
    Bytes(RawValue),
    /// A part, by its index, of something that has no address.
    Part(Box<Place>, Value),
    /// Two or more components, as a vector of type `ty`.
    Swizzle {
        whole: Box<Place>,
        whole_type: Type,
        lanes: [u8; 4],
        ty: Type,
    },
    /// Scalars of `whole`, grouped as another type.
    Cast {
        whole: Box<Place>,
        from: sema::Type,
        to: sema::Type,
    },
    Bits {
        storage: Box<Place>,
        offset: u8,
        width: u8,
        /// The type that says whether the top bit is a sign.
        stored: Type,
        ty: Type,
    },
}

/// An element of a texture or typed buffer.
#[derive(Clone, Copy)]
pub(super) struct Texel {
    pub handle: Value,
    pub coord: Value,
    /// The mip level or the sample.
    pub layer: Option<Value>,
    pub ty: Type,
}

/// A value of any type in a raw buffer.
#[derive(Clone, Copy)]
pub(super) struct RawValue {
    pub address: BufferAddress,
    pub ty: Type,
}

impl Lowerer<'_> {
    /// Any expression as a place; one that is none gives its value.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let expr = &self.body.exprs[id];
        match expr.kind {
            ExprKind::Local(local) => self.frame.locals[&local].clone(),
            ExprKind::Global(global) => self.global(global),
            ExprKind::This => Place::Memory(self.frame.this.expect("sema allows `this` only in a method")),
            ExprKind::Field(whole, index) => {
                if let Some(part) = self.uniform_part(id) {
                    return Place::Value(part);
                }
                let whole = self.place(whole);
                self.nth(whole, index)
            }
            ExprKind::BitField { storage, offset, width } => {
                let (stored, ty) = (self.ty(self.program.types.as_stored(expr.ty)), self.ty(expr.ty));
                Place::Bits { storage: Box::new(self.place(storage)), offset, width, stored, ty }
            }
            ExprKind::Index(whole, index) => {
                let form = self.body.exprs[whole].ty.numeric().map(|numeric| numeric.form);
                let (whole, index) = (self.place(whole), self.expr(index));
                match form {
                    // The IR's type for these is already that of their only part.
                    Some(Form::Scalar | Form::Vector(1) | Form::Matrix(1, _)) => whole,
                    _ => self.part(whole, index),
                }
            }
            ExprKind::Swizzle(whole, lanes) => {
                let (whole_type, ty) = (self.ty(self.body.exprs[whole].ty), self.ty(expr.ty));
                let whole = self.place(whole);
                self.swizzle(whole, whole_type, lanes, ty)
            }
            ExprKind::Contents(resource) => {
                if let Some(place) = self.dereference(resource) {
                    return place;
                }
                let (resource, ty) = (self.place(resource), self.ty(expr.ty));
                let handle = self.load_nth(resource, 0);
                Place::Memory(self.contents(handle, ty))
            }
            ExprKind::Element { resource, index } => self.element(resource, index, expr.ty),
            ExprKind::Reference(inner) => self.referent(inner),
            _ => Place::Value(self.expr(id)),
        }
    }

    fn nth(&mut self, whole: Place, index: u32) -> Place {
        let index = self.b.uint(index);
        self.part(whole, index)
    }

    pub(super) fn load_nth(&mut self, whole: Place, index: u32) -> Value {
        let part = self.nth(whole, index);
        self.load(&part)
    }

    fn part(&mut self, whole: Place, index: Value) -> Place {
        match whole {
            Place::Value(value) => Place::Value(self.b.extract(value, index)),
            Place::Memory(pointer) => Place::Memory(self.b.access(pointer, index)),
            Place::Swizzle { whole, whole_type, lanes, ty } if is_vector(whole_type) => {
                let lanes: Values = used(&lanes, ty).iter().map(|&lane| self.b.uint(lane.into())).collect();
                let lanes = self.b.construct(Type::vector(Scalar::Uint, lanes.len() as u8), &lanes);
                let lane = self.b.extract(lanes, index);
                self.part(*whole, lane)
            }
            whole => Place::Part(Box::new(whole), index),
        }
    }

    fn swizzle(&mut self, whole: Place, whole_type: Type, lanes: [u8; 4], ty: Type) -> Place {
        match (whole, used(&lanes, ty)) {
            (Place::Swizzle { whole, whole_type, lanes: inner, .. }, _) => {
                self.swizzle(*whole, whole_type, lanes.map(|lane| inner[usize::from(lane) % 4]), ty)
            }
            (whole, &[lane]) => self.component(whole, whole_type, lane),
            (whole, used) if ty == whole_type && used.iter().copied().eq(0..used.len() as u8) => whole,
            (whole, _) => Place::Swizzle { whole: Box::new(whole), whole_type, lanes, ty },
        }
    }

    /// One scalar of a place of the numeric type `ty`, counting row by row.
    fn component(&mut self, whole: Place, ty: Type, lane: u8) -> Place {
        match ty.numeric().map(|numeric| numeric.form) {
            Some(Form::Matrix(_, columns)) => {
                let row = self.nth(whole, (lane / columns).into());
                self.nth(row, (lane % columns).into())
            }
            Some(Form::Vector(_)) => self.nth(whole, lane.into()),
            _ => whole,
        }
    }

    /// The scalars of `value` at `lanes`, counting row by row.
    pub(super) fn components(&mut self, value: Value, lanes: impl IntoIterator<Item = u8>) -> Values {
        let component = |lane| {
            let place = self.component(Place::Value(value), self.b.ty(value), lane);
            self.load(&place)
        };
        lanes.into_iter().map(component).collect()
    }

    pub(super) fn load(&mut self, place: &Place) -> Value {
        match *place {
            Place::Value(value) => value,
            Place::Memory(pointer) => self.b.load(pointer),
            Place::Texel(texel) => self.load_texel(texel, None),
            Place::Bytes(bytes) => self.load_bytes(bytes, None),
            Place::Part(ref whole, index) => {
                let whole = self.load(whole);
                self.b.extract(whole, index)
            }
            Place::Swizzle { ref whole, lanes, ty, .. } => {
                let whole = self.load(whole);
                let components = self.components(whole, used(&lanes, ty).iter().copied());
                self.b.construct(ty, &components)
            }
            Place::Cast { ref whole, from, to } => {
                let whole = self.load(whole);
                self.convert(whole, from, to)
            }
            Place::Bits { ref storage, offset, width, stored, ty } => {
                let storage = self.load(storage);
                let field = self.extract_bits(storage, offset, width, stored);
                self.b.convert(ty, field)
            }
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) {
        match *place {
            Place::Memory(pointer) if !self.pointer(pointer).space.is_immutable() => {
                self.b.store(pointer, value)
            }
            Place::Value(_) | Place::Memory(_) => {
                self.error(self.b.span, "this is read-only and cannot be written")
            }
            Place::Texel(texel) => self.store_texel(texel, value),
            Place::Bytes(bytes) => bytes.address.store(&mut self.b, value),
            Place::Part(ref whole, index) => {
                let old = self.load(whole);
                let new = self.b.insert(old, index, value);
                self.store(whole, new);
            }
            Place::Swizzle { ref whole, whole_type, lanes, ty } => {
                self.store_components(whole, whole_type, used(&lanes, ty), value);
            }
            Place::Cast { ref whole, from, to } => self.store_cast(whole, from, to, value),
            Place::Bits { ref storage, offset, width, .. } => {
                let old = self.load(storage);
                let new = self.insert_bits(old, offset, width, value);
                self.store(storage, new);
            }
        }
    }

    fn store_components(&mut self, whole: &Place, whole_type: Type, lanes: &[u8], value: Value) {
        let count = component_count(whole_type);
        let new = self.components(value, 0..lanes.len() as u8);
        let covers_all = lanes.len() == usize::from(count);
        if matches!(whole, Place::Memory(_)) && !covers_all {
            for (&lane, value) in lanes.iter().zip(new) {
                let component = self.component(whole.clone(), whole_type, lane);
                self.store(&component, value);
            }
            return;
        }
        let old = if covers_all { self.b.undefined(whole_type) } else { self.load(whole) };
        let mut all = self.components(old, 0..count);
        lanes.iter().zip(new).for_each(|(&lane, value)| all[usize::from(lane)] = value);
        let merged = self.compose(&all, whole_type);
        self.store(whole, merged);
    }

    fn store_cast(&mut self, whole: &Place, from: sema::Type, to: sema::Type, value: Value) {
        let (whole_type, mut targets, mut sources) = (self.ty(from), Vec::new(), Vec::new());
        self.scalar_places(whole.clone(), whole_type, &mut targets);
        self.scalar_places(Place::Value(value), self.b.ty(value), &mut sources);
        // A matrix is the upper left corner of a larger one.
        let (pitch, width) = match [from, to].map(|ty| ty.numeric().map(|numeric| numeric.form)) {
            [Some(Form::Matrix(_, had)), Some(Form::Matrix(_, has))] => (usize::from(had), usize::from(has)),
            _ => (1, 1),
        };
        for (position, source) in sources.iter().enumerate() {
            let scalar = self.load(source);
            self.store(&targets[position / width * pitch + position % width], scalar);
        }
    }

    /// Appends the place of each scalar of `place`, which holds a `ty`.
    pub(super) fn scalar_places(&mut self, place: Place, ty: Type, scalars: &mut Vec<Place>) {
        let Some(count) = self.b.types.part_count(ty) else { return scalars.push(place) };
        for index in 0..count {
            let part = self.nth(place.clone(), index);
            self.scalar_places(part, self.b.types.part(ty, index), scalars);
        }
    }

    pub(super) fn pointer(&self, pointer: Value) -> Pointer {
        self.b.types.pointer(self.b.ty(pointer)).expect("a place in memory is reached by a pointer")
    }

    /// The field of type `ty` in `storage`, extended by its sign if `ty` has one.
    pub(super) fn extract_bits(&mut self, storage: Value, offset: u8, width: u8, ty: Type) -> Value {
        let storage_type = self.b.ty(storage);
        let (bits, is_signed) = ty.numeric().map_or((0, false), |n| (n.scalar.bits(), n.scalar.is_signed()));
        let (offset, width) = (u64::from(offset), u64::from(width));
        if is_signed && storage_type.numeric().is_some_and(|numeric| numeric.scalar.bits() == bits) {
            let spare = u64::from(bits) - width;
            let signed = self.b.convert(ty, storage);
            let raised = self.with_constant(Op::Shl, signed, spare - offset);
            return self.with_constant(Op::Shr, raised, spare);
        }
        let lowered = self.with_constant(Op::Shr, storage, offset);
        let field = self.with_constant(Op::And, lowered, u64::MAX >> (64 - width));
        self.b.convert(ty, field)
    }

    fn insert_bits(&mut self, storage: Value, offset: u8, width: u8, field: Value) -> Value {
        let (ty, mask) = (self.b.ty(storage), u64::MAX >> (64 - width));
        let field = self.b.convert(ty, field);
        let field = self.with_constant(Op::And, field, mask);
        let field = self.with_constant(Op::Shl, field, offset.into());
        let rest = self.with_constant(Op::And, storage, !(mask << offset));
        self.b.op(Op::Or, ty, &[rest, field])
    }
}

pub(super) fn component_count(ty: Type) -> u8 {
    ty.numeric().map_or(1, |numeric| numeric.form.count())
}

/// The lanes that a swizzle of type `ty` has.
fn used(lanes: &[u8; 4], ty: Type) -> &[u8] {
    &lanes[..component_count(ty).into()]
}

fn is_vector(ty: Type) -> bool {
    ty.numeric().is_some_and(|numeric| matches!(numeric.form, Form::Vector(_)))
}

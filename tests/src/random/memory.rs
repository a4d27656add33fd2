//! Memory that is reached in a special way: a raw buffer's bytes, the words of atomic operations, and bit-fields.

use super::generator::{Generator, Storage, Variable};
use super::layout::Packing;
use super::machine::{Place, Statement};
use super::types::{Numeric, Scalar, Type};

/// Gives the number that an atomic operation leaves, from the old one and the operand.
type Combine = fn(i64, i64) -> i64;

const ATOMICS: [(&str, Combine); 7] = [
    ("Add", |old, operand| old + operand),
    ("And", |old, operand| old & operand),
    ("Or", |old, operand| old | operand),
    ("Xor", |old, operand| old ^ operand),
    ("Min", i64::min),
    ("Max", i64::max),
    ("Exchange", |_, operand| operand),
];

/// The layout of a raw buffer's contents. They have no matrices, which targets store in different orders.
pub const RAW: Packing = Packing { has_rows: false, is_row_major: false };

/// A part of the raw buffer.
struct RawPart {
    ty: Type,
    /// Its text is the byte address.
    place: Place,
}

impl Generator<'_> {
    /// A member, element, vector or scalar at any depth.
    fn raw_part(&mut self) -> Option<RawPart> {
        let raw = self.raw.clone()?;
        let (mut ty, mut first) = (raw.ty.clone(), 0);
        while !ty.parts().is_empty() && self.below(4) > 0 {
            let parts = ty.parts();
            let index = self.below(parts.len());
            first += parts[..index].iter().map(Type::size).sum::<usize>();
            ty = parts[index].clone();
        }
        // The name of an array's type cannot be a template argument everywhere.
        while let Type::Array(element, _) = ty.clone() {
            ty = Type::clone(&element);
        }
        if let Type::Numeric(whole) = ty {
            let skipped = self.below(whole.columns);
            first += skipped;
            ty = Numeric::vector(whole.scalar, 1 + self.below(whole.columns - skipped)).into();
        }
        self.cost += 4 * ty.size();
        let layout = RAW.layout(&raw.ty);
        let address = format!("group * {} + {}", layout.size, layout.offsets[first]);
        Some(RawPart { place: Place::constant(address, raw.addresses()[first..][..ty.size()].into()), ty })
    }

    /// Declares a local with what a load from the raw buffer gives.
    pub fn raw_load(&mut self) -> Option<Statement> {
        let RawPart { ty, place } = self.raw_part()?;
        let value = place.read().within(&format!("Raw.Load<{}>($)", ty.declare("")));
        let variable = self.allocate("v#", ty, Storage::Local);
        self.variables.push(variable.clone());
        Some(variable.define(value))
    }

    pub fn raw_store(&mut self) -> Option<Statement> {
        let RawPart { ty, place } = self.raw_part().filter(|_| !self.context.is_pure)?;
        let value = self.value(&ty, 1);
        let text = format!("Raw.Store<{}>({}, {});", ty.declare(""), place.text, value.text);
        Some(Statement::of(place.assign(value)).within(&text))
    }

    /// An atomic operation, and the local that gets the old value.
    pub fn atomic(&mut self) -> Option<Statement> {
        let (call, scalar, place) = if self.one_in(3) { self.raw_word()? } else { self.memory_word()? };
        let ty = Numeric::vector(scalar, 1);
        let operand = self.number(ty, 1).within(&format!("{ty}($)"));
        let (name, combine) = self.one_of(&ATOMICS);
        let expected = self.one_in(6).then(|| self.below(3) as f64);
        let original = self.allocate("v#", ty.into(), Storage::Local);
        self.variables.push(original.clone());
        let (name, compared) =
            expected.map_or((name, String::new()), |it| ("CompareExchange", format!("{ty}({it}), ")));
        let (old, target) = (&original.name, &place.text);
        let text = format!("{ty} {old};\n{call}{name}({target}, {compared}{}, {old});", operand.text);
        Some(Statement::new(text, move |machine| {
            let (address, operand) = (place.run(machine)?, operand.run(machine)?[0]);
            let old = machine.memory[address[0]];
            let new = match expected {
                Some(expected) => {
                    if old == expected {
                        operand
                    } else {
                        old
                    }
                }
                None => scalar.wrap(combine(old as i64, operand as i64))?,
            };
            machine.write(&address, &[new]);
            machine.write(&original.addresses(), &[old]);
            Ok(())
        }))
    }

    /// How the name of an atomic operation starts, and a 32-bit integer in the raw buffer for it to work on.
    fn raw_word(&mut self) -> Option<(&'static str, Scalar, Place)> {
        let RawPart { ty, place } = self.raw_part().filter(|_| !self.context.is_pure)?;
        (ty == Numeric::UINT.into()).then_some(("Raw.Interlocked", Scalar::Uint, place))
    }

    /// The like in `groupshared` memory or a structured buffer.
    fn memory_word(&mut self) -> Option<(&'static str, Scalar, Place)> {
        let scalar = self.one_of(&[Scalar::Uint, Scalar::Uint, Scalar::Int]);
        let ty = Type::from(Numeric::vector(scalar, 1));
        // Atomics take no swizzles.
        let suits = |variable: &Variable| {
            variable.offers(&ty)
                && variable.ty.leaves().iter().all(|leaf| leaf.scalar != scalar || leaf.size() == 1)
        };
        let variable =
            self.find(|this, variable| this.may_write(variable) && variable.is_memory() && suits(variable))?;
        Some(("Interlocked", scalar, self.place(&variable, &ty, 1)))
    }

    /// Declares a struct of bit-fields and a `static` of it, whose fields are variables from then on.
    pub fn bit_fields(&mut self) -> Statement {
        let (mut members, mut values, mut starts) = (String::new(), Vec::new(), Vec::new());
        for index in 0..2 + self.below(4) {
            let (ty, width) = (self.one_of(&[Numeric::INT, Numeric::UINT]), 1 + self.below(31) as u32);
            let field = self.allocate(&format!("bits.b{index}"), ty.into(), Storage::BitField);
            self.machines.iter_mut().for_each(|machine| {
                _ = machine.bit_fields.insert(field.address, (ty == Numeric::INT, width))
            });
            members += &format!("{ty} b{index} : {width}; ");
            let value = self.literal(ty);
            values.push(value.text.clone());
            starts.push(Statement::of(field.whole().assign(value)));
            self.variables.push(field);
        }
        let text = format!("struct Bits {{ {members}}};\nstatic Bits bits = {{ {} }};", values.join(", "));
        Statement::sequence(starts).within(&text)
    }
}

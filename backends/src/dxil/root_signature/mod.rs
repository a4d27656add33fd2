//! Compiles the text of a root signature into the `RTS0` part, and checks it as Direct3D would.

mod grammar;
mod parse;
#[cfg(test)]
mod tests;

use stdlib::Class;

use super::container::Bytes;
use super::resources::Registers;
use grammar::{
    ANISOTROPY, ANY_DATA_FLAG, COMPARING_FILTER, COMPARISON, COUNT, DATA_STATIC, DESCRIPTORS_VOLATILE,
    FILTER, FLAGS, Field, Form, LOD_BIAS, OFFSET, REGISTER, ROOT_FLAGS, Role, SPACE, VISIBILITY,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    V1_0 = 1,
    V1_1 = 2,
}

const VISIBLE_TO_ALL: u32 = 0;
const UNBOUNDED: u32 = u32::MAX;
const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;

pub struct RootSignature<'a> {
    version: Version,
    clauses: Vec<Clause<'a>>,
}

/// Something of the form `Name(arguments)`.
struct Clause<'a> {
    text: &'a str,
    form: &'static Form,
    /// One for each of the form's fields.
    values: Vec<u32>,
    /// The ranges of a descriptor table.
    ranges: Vec<Clause<'a>>,
}

impl Role {
    fn class(self) -> Option<Class> {
        match self {
            Role::Flags | Role::Table => None,
            Role::Range(class) | Role::Descriptor(class) => Some(class),
            Role::Constants => Some(Class::Cbv),
            Role::StaticSampler => Some(Class::Sampler),
        }
    }

    fn parameter_code(self) -> Option<u32> {
        match self {
            Role::Table => Some(0),
            Role::Constants => Some(1),
            Role::Descriptor(Class::Cbv) => Some(2),
            Role::Descriptor(Class::Srv) => Some(3),
            Role::Descriptor(_) => Some(4),
            Role::Flags | Role::Range(_) | Role::StaticSampler => None,
        }
    }
}

impl Clause<'_> {
    /// The value of a field, or its default if this kind of clause lacks it.
    fn get(&self, wanted: Field) -> u32 {
        let index = self.form.fields.iter().position(|field| field.key == wanted.key);
        index.map_or(wanted.default.unwrap_or(0), |index| self.values[index])
    }

    fn registers(&self) -> Option<Registers> {
        let first = self.get(REGISTER);
        let last = if self.get(COUNT) == UNBOUNDED { u32::MAX } else { first + (self.get(COUNT) - 1) };
        Some(Registers { class: self.form.role.class()?, space: self.get(SPACE), first, last })
    }

    /// What is wrong with this clause on its own.
    fn fault(&self) -> Option<&'static str> {
        let (flags, count) = (self.get(FLAGS), self.get(COUNT));
        let is_sampler = |clause: &Clause| clause.form.role.class() == Some(Class::Sampler);
        let is_comparing = self.get(FILTER) & !0x7F == COMPARING_FILTER;
        let faults = [
            (self.get(SPACE) >= FIRST_RESERVED_SPACE, "its space is reserved for the system"),
            (count == 0, "it has no descriptors"),
            (
                count != UNBOUNDED && self.get(REGISTER).checked_add(count.saturating_sub(1)).is_none(),
                "its registers overflow",
            ),
            (is_sampler(self) && flags & ANY_DATA_FLAG != 0, "samplers have no data, so no `DATA_` flag"),
            ((flags & ANY_DATA_FLAG).count_ones() > 1, "it has more than one `DATA_` flag"),
            (
                flags & DATA_STATIC != 0 && flags & DESCRIPTORS_VOLATILE != 0,
                "`DATA_STATIC` excludes `DESCRIPTORS_VOLATILE`",
            ),
            (
                self.ranges.iter().any(is_sampler) && !self.ranges.iter().all(is_sampler),
                "a table cannot mix samplers with other descriptors",
            ),
            (
                self.table_overflows(),
                "a range lies past the table's end, or follows an unbounded one with no `offset`",
            ),
            (
                !(-16.0..=15.99).contains(&f32::from_bits(self.get(LOD_BIAS))),
                "`mipLODBias` is from -16 to 15.99",
            ),
            (self.get(ANISOTROPY) > 16, "`maxAnisotropy` is at most 16"),
            (is_comparing && self.get(COMPARISON) == 0, "a comparison filter needs a `comparisonFunc`"),
        ];
        faults.into_iter().find_map(|(is_wrong, fault)| is_wrong.then_some(fault))
    }

    fn table_overflows(&self) -> bool {
        const SLOTS: u64 = 1 << 32;
        let mut next = 0;
        self.ranges.iter().any(|range| {
            let start = if range.get(OFFSET) == u32::MAX { next } else { range.get(OFFSET).into() };
            next = if range.get(COUNT) == UNBOUNDED { SLOTS } else { start + u64::from(range.get(COUNT)) };
            start >= SLOTS || next > SLOTS
        })
    }

    /// The fields that are stored with the clause. A root parameter's visibility is in its header instead.
    fn stored_values(&self, version: Version) -> Vec<u32> {
        let is_stored = |field: &Field| match field.key {
            key if key == FLAGS.key => version == Version::V1_1,
            key if key == VISIBILITY.key => self.form.role == Role::StaticSampler,
            _ => true,
        };
        self.form
            .fields
            .iter()
            .zip(&self.values)
            .filter(|(field, _)| is_stored(field))
            .map(|(_, &value)| value)
            .collect()
    }
}

impl<'a> RootSignature<'a> {
    pub fn compile(text: &'a str, version: Version) -> Result<Self, String> {
        let signature = RootSignature { version, clauses: parse::parse(text, version)? };
        signature.check()?;
        Ok(signature)
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &Clause<'a>> {
        self.clauses.iter().filter(move |clause| clause.form.role == role)
    }

    fn flags(&self) -> u32 {
        self.with_role(Role::Flags).next().map_or(0, |clause| clause.get(ROOT_FLAGS))
    }

    /// Every clause, nested ones too, with its visibility.
    fn all_clauses(&self) -> impl Iterator<Item = (&Clause<'a>, u32)> {
        self.clauses
            .iter()
            .flat_map(|outer| outer.ranges.iter().chain([outer]).map(|it| (it, outer.get(VISIBILITY))))
    }

    fn bindings(&self) -> impl Iterator<Item = (&Clause<'a>, u32, Registers)> {
        self.all_clauses().filter_map(|(clause, visibility)| Some((clause, visibility, clause.registers()?)))
    }

    fn check(&self) -> Result<(), String> {
        if self.with_role(Role::Flags).count() > 1 {
            return Err("`RootFlags` appears more than once".into());
        }
        if let Some((text, fault)) =
            self.all_clauses().find_map(|(clause, _)| Some((clause.text, clause.fault()?)))
        {
            return Err(format!("`{text}` is invalid: {fault}"));
        }
        let bindings: Vec<_> = self.bindings().collect();
        for (index, &(clause, visibility, registers)) in bindings.iter().enumerate() {
            for &(earlier, other, taken) in &bindings[..index] {
                let share_a_stage = visibility == other || [visibility, other].contains(&VISIBLE_TO_ALL);
                if share_a_stage && registers.overlaps(taken) {
                    return Err(format!(
                        "the registers of `{}` overlap those of `{}`",
                        clause.text, earlier.text
                    ));
                }
            }
        }
        Ok(())
    }

    /// Checks that a shader of the given visibility can reach a resource. `needs_table` says that the
    /// resource is more than an address: it has a format or a counter.
    pub fn check_covers(&self, visibility: u32, wanted: Registers, needs_table: bool) -> Result<(), String> {
        if visibility != VISIBLE_TO_ALL && self.flags() & 1 << visibility != 0 {
            return Err("a `DENY_` flag keeps this stage from all resources".into());
        }
        // Of an unbounded array, only the start must be there.
        let wanted =
            Registers { last: if wanted.last == u32::MAX { wanted.first } else { wanted.last }, ..wanted };
        let covering = self.bindings().find(|&(_, seen_by, registers)| {
            [VISIBLE_TO_ALL, visibility].contains(&seen_by) && registers.contains(wanted)
        });
        match covering {
            None => Err("no one range that this stage can see holds all its registers".into()),
            Some((clause, ..)) if needs_table && matches!(clause.form.role, Role::Descriptor(_)) => {
                Err(format!(
                    "the root descriptor `{}` can only be a raw or structured buffer with no counter",
                    clause.text
                ))
            }
            Some(_) => Ok(()),
        }
    }

    /// The contents of the `RTS0` part: a header, the parameters' headers, their payloads, the samplers.
    pub fn serialize(&self) -> Bytes {
        const HEADER_SIZE: u32 = 24;
        let parameters: Vec<_> = self
            .clauses
            .iter()
            .filter_map(|clause| Some((clause.form.role.parameter_code()?, clause)))
            .collect();
        let payloads_at = HEADER_SIZE + 12 * parameters.len() as u32;
        let (mut headers, mut payloads) = (Bytes::default(), Bytes::default());
        for &(code, parameter) in &parameters {
            let offset = payloads_at + payloads.size();
            headers.words(&[code, parameter.get(VISIBILITY), offset]);
            payloads.words(&parameter.stored_values(self.version));
            if parameter.form.role == Role::Table {
                payloads.words(&[parameter.ranges.len() as u32, offset + 8]);
            }
            for range in &parameter.ranges {
                payloads.words(range.form.role.class().map(|class| class as u32).as_slice());
                payloads.words(&range.stored_values(self.version));
            }
        }

        let sampler_count = self.with_role(Role::StaticSampler).count() as u32;
        let mut part = Bytes::from_words(&[self.version as u32, parameters.len() as u32, HEADER_SIZE]);
        part.words(&[sampler_count, payloads_at + payloads.size(), self.flags()]);
        part.bytes(&headers.0);
        part.bytes(&payloads.0);
        self.with_role(Role::StaticSampler).for_each(|sampler| part.words(&sampler.values));
        part
    }
}

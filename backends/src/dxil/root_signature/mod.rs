//! Compiles the text of a root signature into the `RTS0` part, and checks it as Direct3D would.

mod describe;
mod grammar;
mod parse;
#[cfg(test)]
mod tests;

use codegen::ir::{Diagnostic, Span};
use config::Options;
pub use describe::describe;
use stdlib::Class;

use super::container::Bytes;
use super::resources::Registers;
use grammar::{
    ANISOTROPY, ANY_DATA_FLAG, COMPARING_FILTER, COMPARISON, COUNT, ClauseField, ClauseKind, ClauseRole,
    DATA_STATIC, DESCRIPTORS_VOLATILE, FILTER, FLAGS, LOCAL, LOD_BIAS, OFFSET, REGISTER, ROOT_FLAGS, SPACE,
    VISIBILITY, Version,
};

/// Whether a root signature is for a whole pipeline, or for one record of a shader table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootScope {
    Global,
    Local,
}

impl RootScope {
    pub fn of(is_local: bool) -> RootScope {
        if is_local { RootScope::Local } else { RootScope::Global }
    }
}

/// What is wrong with a root signature.
#[derive(Debug)]
pub struct Faults(Vec<String>);

impl Faults {
    /// The errors for a root signature that is written at `span`.
    pub fn at(self, span: Span) -> impl Iterator<Item = Diagnostic> {
        self.0
            .into_iter()
            .map(move |fault| Diagnostic::error(span, format!("in the root signature, {fault}")))
    }
}

const VISIBLE_TO_ALL: u32 = 0;
const UNBOUNDED: u32 = u32::MAX;
const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;

pub struct RootSignature<'a> {
    version: Version,
    scope: RootScope,
    clauses: Vec<Clause<'a>>,
}

/// Something of the form `Name(arguments)`.
struct Clause<'a> {
    text: &'a str,
    form: &'static ClauseKind,
    /// A value for each field of this kind of clause.
    values: Vec<u32>,
    /// The ranges of a descriptor table.
    ranges: Vec<Clause<'a>>,
}

impl Clause<'_> {
    /// The value of a field, or its default if this kind of clause lacks it.
    fn get(&self, wanted: ClauseField) -> u32 {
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

    fn stored_values(&self, version: Version) -> Vec<u32> {
        let fields = self.form.fields.iter().zip(&self.values);
        fields.filter(|(field, _)| self.form.stores(field, version)).map(|(_, &value)| value).collect()
    }
}

impl<'a> RootSignature<'a> {
    pub fn compile(text: &'a str, options: &Options, scope: RootScope) -> Result<Self, Faults> {
        let version = if options.root_signature_1_0 { Version::V1_0 } else { Version::V1_1 };
        let clauses = parse::parse(text, version).map_err(|fault| Faults(vec![fault]))?;
        let signature = RootSignature { version, scope, clauses };
        let faults = signature.faults();
        if faults.is_empty() { Ok(signature) } else { Err(Faults(faults)) }
    }

    fn with_role(&self, role: ClauseRole) -> impl Iterator<Item = &Clause<'a>> {
        self.clauses.iter().filter(move |clause| clause.form.role == role)
    }

    fn flags(&self) -> u32 {
        let written = self.with_role(ClauseRole::Flags).next().map_or(0, |clause| clause.get(ROOT_FLAGS));
        if self.scope == RootScope::Local { written | LOCAL } else { written }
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

    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        if self.with_role(ClauseRole::Flags).count() > 1 {
            faults.push("`RootFlags` appears more than once".into());
        }
        if self.scope == RootScope::Global && self.flags() & LOCAL != 0 {
            faults.push("only a `LocalRootSignature` can have the flag `LOCAL_ROOT_SIGNATURE`".into());
        }
        let invalid =
            |(clause, _): (&Clause, _)| Some(format!("`{}` is invalid: {}", clause.text, clause.fault()?));
        faults.extend(self.all_clauses().filter_map(invalid));
        // An invalid clause may have no registers to compare.
        if faults.is_empty() { self.overlaps() } else { faults }
    }

    fn overlaps(&self) -> Vec<String> {
        let bindings: Vec<_> = self.bindings().collect();
        let overlap = |(index, &(clause, visibility, registers)): (usize, &(&Clause, u32, Registers))| {
            let (earlier, ..) = bindings[..index].iter().find(|&&(_, other, taken)| {
                let share_a_stage = visibility == other || [visibility, other].contains(&VISIBLE_TO_ALL);
                share_a_stage && registers.overlaps(taken)
            })?;
            Some(format!("the registers of `{}` overlap those of `{}`", clause.text, earlier.text))
        };
        bindings.iter().enumerate().filter_map(overlap).collect()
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
            Some((clause, ..)) if needs_table && matches!(clause.form.role, ClauseRole::Descriptor(_)) => {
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
            if parameter.form.role == ClauseRole::Table {
                payloads.words(&[parameter.ranges.len() as u32, offset + 8]);
            }
            for range in &parameter.ranges {
                payloads.words(range.form.role.class().map(|class| class as u32).as_slice());
                payloads.words(&range.stored_values(self.version));
            }
        }

        let sampler_count = self.with_role(ClauseRole::StaticSampler).count() as u32;
        let mut part = Bytes::from_words(&[self.version as u32, parameters.len() as u32, HEADER_SIZE]);
        part.words(&[sampler_count, payloads_at + payloads.size(), self.flags()]);
        part.bytes(&headers.0);
        part.bytes(&payloads.0);
        self.with_role(ClauseRole::StaticSampler).for_each(|sampler| part.words(&sampler.values));
        part
    }
}

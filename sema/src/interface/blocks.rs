//! Lays out the members of a `cbuffer`, a `tbuffer` or `$Globals`.

use frontend::Diagnostic;
use frontend::ast::{Annotation, Register};
use stdlib::{Class, Form, Numeric, Scalar};

use super::entry::Describer;
use super::packing::{Packed, Packer, ROW, Rules, align};
use super::{LayoutId, Member};
use crate::{GlobalId, Options, Program, Type, TypeKind, Variable};

/// A member on its way to an offset.
struct Item<'a> {
    variable: &'a Variable,
    packed: Packed,
    /// The one that it asked for, until all have one.
    offset: Option<u32>,
}

impl Item<'_> {
    fn end(&self) -> Option<u32> {
        self.offset.map(|offset| offset.saturating_add(self.packed.size))
    }
}

impl Describer<'_> {
    /// The layout of a buffer's members, or of `$Globals` if `buffer` is `None`.
    pub(super) fn block(&mut self, buffer: Option<&str>, class: Class, globals: &[GlobalId]) -> LayoutId {
        let (program, rules) = (self.program, Rules::constant(self.options, class));
        let mut items = Vec::with_capacity(globals.len());
        for &global in globals {
            let variable = &program.globals[global].variable;
            let register = if buffer.is_none() { self.constant_register(variable) } else { None };
            let mut packer = Packer { program, layouts: &mut self.interface.layouts, rules };
            let offset = register.or(packer.requested_offset(variable));
            items.push(Item { variable, packed: packer.pack(variable.ty, variable.order), offset });
        }
        let has_requests = items.iter().any(|item| item.offset.is_some());
        let mut packer = Packer { program, layouts: &mut self.interface.layouts, rules };
        if has_requests {
            self.diagnostics.extend(misaligned(&packer, &items));
        }
        place(&packer, self.options, &mut items, !rules.is_for_vulkan() || buffer.is_none());
        let member = |item: &Item| Member {
            name: program.symbols.text(item.variable.name).into(),
            offset: item.offset.unwrap_or(0),
            layout: item.packed.layout,
        };
        let end = items.iter().filter_map(Item::end).max().unwrap_or(0);
        let name = buffer.unwrap_or("$Globals").into();
        let layout = packer.close(name, items.iter().map(member).collect(), end, 1).layout;
        if has_requests {
            self.diagnostics.extend(overlap(program, items));
        }
        layout
    }

    /// The offset that `register(cN)` gives a member of `$Globals`.
    fn constant_register(&mut self, variable: &Variable) -> Option<u32> {
        for annotation in &self.program.annotations[variable.annotations] {
            if let Annotation::PackOffset { span, .. } = *annotation {
                self.error(span, "packoffset is only allowed in a cbuffer: use register(cN) here");
            }
        }
        let is_for_numbers = |register: &Register| matches!(register.slot, Some(('b' | 'c' | 'i', _)));
        let Some(register) = self.registers(variable).find(is_for_numbers) else {
            let stray = self.registers(variable).find(|register| register.slot.is_some());
            if let Some(register) = stray.filter(|_| !self.program.types.holds_resources(variable.ty)) {
                self.error(register.span, "a constant in $Globals needs a 'c' register");
            }
            return None;
        };
        if register.space.is_some() && !self.is_vulkan() {
            self.error(register.span, "a constant in $Globals cannot have a register space");
        }
        register.slot.map(|(_, number)| number.saturating_mul(ROW))
    }
}

/// Gives an offset to each item that asked for none: after all that did if `requests_first`, and
/// otherwise after the item before it.
fn place(packer: &Packer, options: &Options, items: &mut [Item], requests_first: bool) {
    let mut end = items.iter().filter_map(Item::end).max().filter(|_| requests_first).unwrap_or(0);
    let mut is_narrow_row = false;
    for item in items {
        match item.offset {
            Some(_) if requests_first => continue,
            Some(_) => {}
            None if packer.rules != Rules::Rows => item.offset = Some(packer.next_offset(end, item.packed)),
            None if item.packed.size == 0 => item.offset = Some(end),
            None => {
                // In Direct3D, minimum precision shares no row with full precision.
                let is_narrow = is_narrow(packer.program, options, item.variable.ty).unwrap_or(is_narrow_row);
                let start = if is_narrow == is_narrow_row { end } else { align(end, ROW) };
                is_narrow_row = is_narrow;
                item.offset = Some(packer.next_offset(start, item.packed));
            }
        }
        end = item.end().unwrap_or(end);
    }
}

/// Whether a member counts as minimum precision, unless it is an array, which DXC passes over.
/// Without 16-bit types, DXC also takes a matrix of `bool` to be narrow.
fn is_narrow(program: &Program, options: &Options, ty: Type) -> Option<bool> {
    match program.types.kind(ty) {
        TypeKind::Numeric(Numeric { scalar: Scalar::Bool, form: Form::Matrix(..) }) => {
            Some(!options.native_16_bit)
        }
        TypeKind::Numeric(numeric) => Some(numeric.scalar.is_min_precision()),
        TypeKind::Array(..) => None,
        _ => Some(false),
    }
}

fn misaligned(packer: &Packer, items: &[Item]) -> Option<Diagnostic> {
    let is_misaligned =
        |item: &&Item| item.offset.is_some_and(|at| packer.next_offset(at, item.packed) != at);
    let variable = items.iter().find(is_misaligned)?.variable;
    let name = packer.program.symbols.text(variable.name);
    Some(Diagnostic::error(
        variable.span,
        format!("at the offset that it asks for, '{name}' would straddle a row or be misaligned"),
    ))
}

fn overlap(program: &Program, mut items: Vec<Item>) -> Option<Diagnostic> {
    items.retain(|item| item.packed.size > 0);
    items.sort_by_key(|item| item.offset);
    let pair = items.windows(2).find(|pair| pair[0].end() > pair[1].offset)?;
    let [first, second] = [0, 1].map(|index| program.symbols.text(pair[index].variable.name));
    let error =
        Diagnostic::error(pair[1].variable.span, format!("'{second}' overlaps '{first}' in its buffer"));
    Some(error.note(pair[0].variable.span, format!("'{first}' is declared here")))
}

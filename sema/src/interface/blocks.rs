//! Lays out the members of a `cbuffer`, a `tbuffer` or `$Globals`.

use config::Options;
use frontend::ast::{Annotation, Register};
use stdlib::{Form, Numeric, Scalar};

use super::LayoutId;
use super::describer::Describer;
use super::packing::{Packer, PendingMember, ROW, Rules, align};
use crate::{GlobalId, Program, Type, TypeKind, Variable};

impl Describer<'_> {
    /// The layout of a buffer's members, or of `$Globals` if `buffer` is `None`.
    pub(super) fn block(&mut self, buffer: Option<&str>, rules: Rules, globals: &[GlobalId]) -> LayoutId {
        let program = self.program;
        let mut items = Vec::with_capacity(globals.len());
        for &global in globals {
            let variable = &program.globals[global].variable;
            let register = if buffer.is_none() { self.constant_register(variable) } else { None };
            let mut packer = Packer { program, layouts: &mut self.interface.layouts, rules };
            let offset = register.or(packer.requested_offset(variable));
            items.push(PendingMember {
                variable,
                packed: packer.pack(variable.ty, variable.order),
                offset,
                bit_fields: &[],
            });
        }
        let has_requests = items.iter().any(|item| item.offset.is_some());
        let mut packer = Packer { program, layouts: &mut self.interface.layouts, rules };
        place(&packer, self.options, &mut items, !rules.is_for_vulkan() || buffer.is_none());
        packer.close("", buffer.unwrap_or("$Globals"), items, has_requests).layout
    }

    /// The offset that `register(cN)` gives a member of `$Globals`.
    fn constant_register(&mut self, variable: &Variable) -> Option<u32> {
        for annotation in &self.program.annotations[variable.annotations] {
            if let Annotation::PackOffset { span, .. } = *annotation {
                self.error(span, "packoffset is only allowed in a cbuffer: use register(cN) here");
            }
        }
        let has_letter = |letters: &'static str| {
            move |register: &Register| register.slot.is_some_and(|slot| letters.contains(slot.0))
        };
        let Some(register) = self.registers(variable).find(has_letter("c")) else {
            // Direct3D 9 kept `bool` and `int` constants in `b` and `i` registers. Those give no offset.
            let stray = self.registers(variable).find(has_letter("tus"));
            if let Some(register) = stray.filter(|_| !self.program.types.holds_resources(variable.ty)) {
                self.error(register.span, "a constant in $Globals needs a `c` register");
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
fn place(packer: &Packer, options: &Options, items: &mut [PendingMember], requests_first: bool) {
    let mut end = items.iter().filter_map(PendingMember::end).max().filter(|_| requests_first).unwrap_or(0);
    let mut is_narrow_row = false;
    for item in items {
        match item.offset {
            Some(_) if requests_first => continue,
            Some(_) => {}
            None if !packer.rules.is_direct3d_rows() => {
                item.offset = Some(packer.next_offset(end, item.packed))
            }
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

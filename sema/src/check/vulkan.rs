//! The templates of the `vk` namespace: buffer pointers, and the types of inline SPIR-V.
//!
//! `vk::RawBufferLoad` and `vk::RawBufferStore` come down to a buffer pointer's `Get()`.

use frontend::Span;
use frontend::arena::List;
use frontend::ast::{self, Name, TemplateArgument};
use stdlib::{PointerAction, Scalar, VulkanTemplate};

use super::Checker;
use super::calls::Call;
use super::entities::{Actual, Actuals, Entity};
use crate::{ExprId, ExprKind, Role, SpirvType, Type, VulkanType, constant};

const ADDRESS: Type = Type::scalar(Scalar::Uint64);

/// For each of a template's parameters, whether it takes a value; how many must be given; and how it is written.
/// A SPIR-V type takes any number of types after these.
fn parameters(template: VulkanTemplate) -> (&'static [bool], usize, &'static str) {
    match template {
        VulkanTemplate::BufferPointer => (&[false, true], 1, "<T> or <T, alignment>"),
        VulkanTemplate::SpirvType => (&[true, true, true], 3, "<opcode, size, alignment, operands…>"),
        VulkanTemplate::SpirvOpaqueType => (&[true], 1, "<opcode, operands…>"),
        VulkanTemplate::IntegralConstant => (&[false, true], 2, "<T, value>"),
        VulkanTemplate::Literal => (&[false], 1, "<vk::integral_constant<T, value> >"),
        VulkanTemplate::NumberedType => (&[true], 1, "<number>"),
    }
}

impl Checker<'_> {
    pub(super) fn vulkan_type(
        &mut self,
        Name { symbol, span }: Name,
        arguments: &[TemplateArgument],
    ) -> Option<Type> {
        let Some(template) = VulkanTemplate::named(self.text(symbol)) else {
            return self.fail(span, format!("`{}` is not a type", self.text(symbol)));
        };
        let (are_values, required, form) = parameters(template);
        let takes_more = matches!(template, VulkanTemplate::SpirvType | VulkanTemplate::SpirvOpaqueType);
        if arguments.len() < required || (arguments.len() > are_values.len() && !takes_more) {
            return self.fail(span, format!("`{}` takes {form}", template.name()));
        }
        let actual = |(index, &argument): (usize, &TemplateArgument)| match are_values.get(index) {
            Some(true) => self.value_argument(argument).map(Actual::Value),
            _ => self.type_argument(argument).map(|declared| Actual::Type(declared.ty.into())),
        };
        let actuals = arguments.iter().enumerate().map(actual).collect::<Option<Actuals>>()?;
        self.vulkan_instance(template, actuals, span)
    }

    fn vulkan_instance(&mut self, template: VulkanTemplate, actuals: Actuals, span: Span) -> Option<Type> {
        let key = (template, actuals);
        if let Some(&known) = self.tables.vulkan_instances.get(&key) {
            return Some(known);
        }
        let meaning = match self.meaning(template, &key.1) {
            Ok(meaning) => meaning,
            Err(fault) => return self.fail(span, fault),
        };
        let name = format!("{}<{}>", template.name(), self.actuals_text(&key.1));
        let address = [("__address", ADDRESS)];
        let fields = if template == VulkanTemplate::BufferPointer { &address[..] } else { &[] };
        let ty = self.builtin_record(name, Role::Struct, fields);
        let id = self.program.types.record_id(ty)?;
        match meaning {
            VulkanType::Spirv(_) | VulkanType::Numbered(_) => {
                (self.tables.records[id].leaves, self.program.types.records[id].holds_data) = (1, true)
            }
            VulkanType::Constant { ty, bits, is_literal: false } => {
                let value = Name { symbol: self.program.symbols.intern("value"), span: Span::NONE };
                self.names.insert(self.tables.records[id].scope, value, Entity::Constant(ty, bits));
            }
            _ => {}
        }
        self.program.types.vulkan.insert(ty, meaning);
        self.tables.vulkan_arguments.insert(ty, key.clone());
        self.tables.vulkan_instances.insert(key, ty);
        Some(ty)
    }

    /// What an instance stands for, or what is wrong with its arguments.
    fn meaning(&self, template: VulkanTemplate, actuals: &[Actual]) -> Result<VulkanType, &'static str> {
        let types = actuals
            .iter()
            .filter_map(|actual| if let Actual::Type(declared) = actual { Some(declared.ty) } else { None });
        let values = actuals
            .iter()
            .filter_map(|actual| if let Actual::Value(value) = *actual { Some(value) } else { None });
        let (types, values): (Vec<Type>, Vec<i64>) = (types.collect(), values.collect());
        let word = |value: i64| {
            u32::try_from(value).map_err(|_| "a size must be neither negative nor wider than 32 bits")
        };
        let alignment = |value: i64| {
            word(value).ok().filter(|it| it.is_power_of_two()).ok_or("an alignment must be a power of two")
        };
        Ok(match template {
            VulkanTemplate::BufferPointer => VulkanType::BufferPointer {
                pointee: types[0],
                alignment: values.first().copied().map(alignment).transpose()?,
            },
            VulkanTemplate::SpirvType | VulkanTemplate::SpirvOpaqueType => VulkanType::Spirv(SpirvType {
                opcode: u16::try_from(values[0]).map_err(|_| "an opcode has 16 bits")?.into(),
                room: if let [_, size, align] = values[..] {
                    Some((word(size)?, alignment(align)?))
                } else {
                    None
                },
                operands: types,
                attributes: Vec::new(),
            }),
            VulkanTemplate::IntegralConstant => {
                let numeric =
                    types[0].numeric().filter(|it| it.form == stdlib::Form::Scalar && !it.scalar.is_float());
                let scalar =
                    numeric.ok_or("`vk::integral_constant` takes an integer, an enum or a `bool`")?.scalar;
                VulkanType::Constant {
                    ty: types[0],
                    bits: constant::convert(Scalar::Int64, scalar, values[0] as u64),
                    is_literal: false,
                }
            }
            VulkanTemplate::NumberedType => VulkanType::Numbered(
                u32::try_from(values[0]).map_err(|_| "a type's number has 32 bits, and no sign")?,
            ),
            VulkanTemplate::Literal => match self.program.types.vulkan.get(&types[0]) {
                Some(&VulkanType::Constant { ty, bits, is_literal: false }) => {
                    VulkanType::Constant { ty, bits, is_literal: true }
                }
                _ => return Err("`vk::Literal` takes a `vk::integral_constant`"),
            },
        })
    }

    /// Gives a SPIR-V type the attributes that are written on an alias of it.
    pub(super) fn note_alias_attributes(&mut self, ty: Type, written: List<ast::Attribute>) {
        if !written.is_empty() && self.program.types.vulkan.contains_key(&ty) {
            let attributes = self.attributes(written);
            if let Some(VulkanType::Spirv(spirv)) = self.program.types.vulkan.get_mut(&ty) {
                spirv.attributes.push(attributes);
            }
        }
    }

    /// Checks a call of `pointer.Get()`. `None` if `call` is anything else.
    pub(super) fn pointer_method(&mut self, pointer: ExprId, call: Call) -> Option<ExprId> {
        let (pointee, _) = self.program.types.buffer_pointer(self.ty(pointer))?;
        (self.text(call.name.name.symbol) == "Get" && call.arguments.is_empty())
            .then(|| self.dereference(pointer, pointee, call.span).unwrap_or_else(|| self.mistake()))
    }

    fn dereference(&mut self, pointer: ExprId, pointee: Type, span: Span) -> Option<ExprId> {
        self.require_complete(pointee, span)?;
        if self.program.types.holds_resources(pointee) || pointee == Type::STRING {
            return self.fail(span, format!("a buffer cannot hold `{}`", self.type_name(pointee)));
        }
        Some(self.add(ExprKind::Contents(pointer), pointee, span))
    }

    /// `address` as a pointer to a `pointee`.
    fn buffer_pointer(
        &mut self,
        address: ExprId,
        pointee: Type,
        alignment: Option<i64>,
        span: Span,
    ) -> Option<ExprId> {
        let actuals =
            [Actual::Type(pointee.into())].into_iter().chain(alignment.map(Actual::Value)).collect();
        let ty = self.vulkan_instance(VulkanTemplate::BufferPointer, actuals, span)?;
        Some(self.explicit_cast(address, ty, span))
    }

    /// A call of one of the intrinsics for device addresses. `ty` is what it loads, stores or casts to.
    pub(super) fn pointer_intrinsic(
        &mut self,
        action: PointerAction,
        ty: Type,
        call: Call,
    ) -> Option<ExprId> {
        let required = match action {
            PointerAction::Load => 1,
            PointerAction::Store => 2,
            PointerAction::StaticCast | PointerAction::ReinterpretCast => {
                return self.pointer_cast(action, ty, call);
            }
        };
        let alignment = match call.arguments.get(required) {
            Some(&given) => Some(self.constant_alignment(given)?),
            None => None,
        };
        let address = self.coerce(call.arguments[0], ADDRESS);
        let pointer = self.buffer_pointer(address, ty, alignment, call.span)?;
        let place = self.dereference(pointer, ty, call.span)?;
        if action == PointerAction::Load {
            return Some(self.add(ExprKind::Convert(place), ty, call.span));
        }
        let value = self.coerce(call.arguments[1], ty);
        let store = self.add(ExprKind::Assign { place, value }, ty, call.span);
        Some(self.explicit_cast(store, Type::VOID, call.span))
    }

    fn constant_alignment(&mut self, given: ExprId) -> Option<i64> {
        let given = self.coerce(given, Type::UINT);
        match self.body.exprs[given].kind {
            ExprKind::Constant(bits) => Some(bits as i64),
            _ => self.fail(self.span(given), "an alignment must be a constant"),
        }
    }

    fn pointer_cast(&mut self, action: PointerAction, to: Type, call: Call) -> Option<ExprId> {
        let (pointer, written) = (call.arguments[0], &self.ast[call.name.arguments.unwrap_or_default()]);
        let Some((from, had)) =
            self.program.types.buffer_pointer(self.ty(pointer)).filter(|_| !written.is_empty())
        else {
            return self.fail(
                call.span,
                "a pointer cast takes the new pointee as a template argument, and a `vk::BufferPointer`",
            );
        };
        let alignment = match written.get(1) {
            Some(&argument) => Some(self.value_argument(argument)?),
            None => None,
        };
        if had.zip(alignment).is_some_and(|(had, wanted)| wanted > had.into()) {
            return self.fail(call.span, "a cast cannot raise a pointer's alignment");
        }
        // Only a first base lies at the same address.
        let is_first_base = |path: Vec<(u32, Type)>| path.iter().all(|step| step.0 == 0);
        if action == PointerAction::StaticCast && !self.base_path(from, to).is_some_and(is_first_base) {
            let message =
                format!("`{}` is not a first base of `{}`", self.type_name(to), self.type_name(from));
            return self.fail(call.span, message);
        }
        self.buffer_pointer(pointer, to, alignment, call.span)
    }
}

//! What a library tells Direct3D about its ray-tracing pipeline: subobjects, and who may touch a payload's members.

use frontend::ast::{Annotation, MatrixOrder};
use frontend::{Diagnostic, Symbol};
use stdlib::{ShaderModel, Stages};

use super::describer::Describer;
use super::{PayloadAccess, QualifiedPayload, Subobject, SubobjectKind};
use crate::{Attribute, AttributeValue, Type, Variable};

/// The first shader model that has payload access qualifiers, and the first in which they are the default.
const QUALIFIERS: (ShaderModel, ShaderModel) = (ShaderModel(6), ShaderModel(7));

impl Describer<'_> {
    pub(super) fn subobjects(&mut self) {
        for (name, declared) in &self.program.subobjects {
            let subobject = self.subobject(*name, declared);
            if let Some(earlier) = self.interface.subobjects.iter().find(|it| it.name == subobject.name) {
                let error = Diagnostic::error(declared.span, format!("redefinition of `{}`", subobject.name));
                self.diagnostics.push(error.note(earlier.span, "it was defined here"));
            }
            self.interface.subobjects.push(subobject);
        }
    }

    fn subobject(&mut self, name: Symbol, declared: &Attribute) -> Subobject {
        use SubobjectKind::*;
        let (program, span) = (self.program, declared.span);
        let values = &program.attribute_values[declared.values];
        let number = |index: usize| match values.get(index) {
            Some(&AttributeValue::Int(number)) => Some(number as u32),
            _ => None,
        };
        let text = |index: usize| match values.get(index) {
            Some(&AttributeValue::Text(text)) => Some(program.symbols.text(text).to_owned()),
            _ => None,
        };
        let ([first, second], [one, other]) = (
            [0, 1].map(|index| number(index).unwrap_or(0)),
            [0, 1].map(|index| text(index).unwrap_or_default()),
        );
        let kind = match declared.name {
            "StateObjectConfig" => StateObjectConfig { flags: first },
            "GlobalRootSignature" => RootSignature { is_local: false, text: one },
            "LocalRootSignature" => RootSignature { is_local: true, text: one },
            "SubobjectToExportsAssociation" => {
                let exports =
                    other.split(';').map(str::trim).filter(|name| !name.is_empty()).map(String::from);
                Association { subobject: one, exports: exports.collect() }
            }
            "RaytracingShaderConfig" => ShaderConfig { payload_bytes: first, attribute_bytes: second },
            "TriangleHitGroup" | "ProceduralPrimitiveHitGroup" => {
                HitGroup { any_hit: one, closest_hit: other, intersection: text(2) }
            }
            _ => PipelineConfig { recursion_depth: first, flags: number(1) },
        };
        if let RootSignature { text, .. }
        | Association { subobject: text, .. }
        | HitGroup { intersection: Some(text), .. } = &kind
            && text.is_empty()
        {
            self.error(span, format!("this `{}` cannot take an empty string", declared.name));
        }
        Subobject { name: program.symbols.text(name).into(), kind, span }
    }

    /// Lists the `[raypayload]` structs whose members have `read` and `write` qualifiers, if those are in force.
    pub(super) fn qualified_payloads(&mut self) {
        let (program, model) = (self.program, self.options.model);
        if !self
            .options
            .library
            .payload_qualifiers
            .map_or(model >= QUALIFIERS.1, |is_on| is_on && model >= QUALIFIERS.0)
        {
            return;
        }
        let mut payloads: Vec<Type> = Vec::new();
        for (ty, record) in program.types.all_records().filter(|(_, record)| record.is_ray_payload) {
            let members: Vec<_> =
                record.fields.iter().map(|field| self.access(field, payloads.contains(&field.ty))).collect();
            if members.iter().all(Option::is_none) || record.holds_resources {
                continue;
            }
            match members.iter().position(Option::is_none) {
                Some(index) => self.error(
                    record.fields[index].span,
                    "this member needs `read` and `write` qualifiers, as the others have",
                ),
                None => {
                    payloads.push(ty);
                    let layout = self.interface.layouts.passed(program, ty, MatrixOrder::RowMajor);
                    let members = members.into_iter().flatten().collect();
                    self.interface.qualified_payloads.push(QualifiedPayload { layout, members });
                }
            }
        }
    }

    /// What the qualifiers of `field` say. `None` if it has none, unless it `is_payload` itself.
    fn access(&self, field: &Variable, is_payload: bool) -> Option<PayloadAccess> {
        let nobody = PayloadAccess { readers: Stages::empty(), writers: Stages::empty() };
        let mut access = is_payload.then_some(nobody);
        for annotation in &self.program.annotations[field.annotations] {
            if let Annotation::Access { is_write, stages, .. } = *annotation {
                let access = access.get_or_insert(nobody);
                *(if is_write { &mut access.writers } else { &mut access.readers }) |= stages;
            }
        }
        access
    }
}

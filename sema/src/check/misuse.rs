//! Errors about resources and members, each with the form that would work.

use frontend::Diagnostic;
use frontend::ast::Name;
use stdlib::{Family, Receivers, ResourceKind, Shape};

use super::Checker;
use crate::{ExprId, ResourceType, Type};

/// How to write a shape's integer coordinates, for a message: `uint3(x, y, slice)`.
pub fn coordinates(shape: Shape, scalar: &str, extra: Option<&str>) -> String {
    let axes = if scalar == "float" { ["u", "v", "w"] } else { ["x", "y", "z"] };
    let axes = if shape.is_cube() { ["x", "y", "z"] } else { axes };
    let names: Vec<&str> = axes[..shape.axes().into()]
        .iter()
        .copied()
        .chain(shape.arrayed.then_some("slice"))
        .chain(extra)
        .collect();
    match names[..] {
        [name] => name.into(),
        _ => format!("{scalar}{}({})", names.len(), names.join(", ")),
    }
}

/// How one texel or element of such a resource is read.
fn how_to_read(kind: &ResourceKind) -> Option<String> {
    Some(match (kind.family, kind.levels_field()) {
        (Family::Texture(shape), Some(field)) => {
            let (at, first) =
                (coordinates(shape, "uint", None), if shape.multisampled { "sample" } else { "level" });
            format!("a texel of a `{}` is `t.{field}[{first}][{at}]`, or `t[{at}]` for {first} 0", kind.name)
        }
        (Family::Texture(shape), None) if shape.is_cube() => {
            format!(
                "a cube is read by direction: `t.SampleLevel(sampler, {}, level)`",
                coordinates(shape, "float", None)
            )
        }
        (Family::Texture(shape), None) => {
            format!(
                "a `{}` is a view of one mip level, whose texel is `t[{}]`",
                kind.name,
                coordinates(shape, "uint", None)
            )
        }
        (Family::TypedBuffer | Family::Structured, _) => {
            "a buffer has no levels; its element is `b[index]`".into()
        }
        (Family::Raw, _) => {
            "a raw buffer is read at a byte offset: `b.Load(offset)` or `b.Load<T>(offset)`".into()
        }
        _ => return None,
    })
}

impl Checker<'_> {
    /// The resource that a synthesised record belongs to.
    pub(super) fn resource_behind(&self, ty: Type) -> Option<(ResourceType, Receivers)> {
        self.program.types.record(ty)?.receiver()
    }

    pub(super) fn help_to_read(&self, ty: Type) -> Option<String> {
        how_to_read(self.resource_behind(ty)?.0.kind)
    }

    /// The error for `t.mips` or `t.mips[level]` where a value is needed.
    pub(super) fn unfinished_access(&self, value: ExprId) -> Option<Diagnostic> {
        let (resource, receivers) = self.resource_behind(self.ty(value))?;
        let field = resource.kind.levels_field()?;
        let message = match receivers {
            Receivers::LEVELS => format!("`{field}` is not a texel: it needs two subscripts"),
            Receivers::SLICE => {
                format!("`{field}[…]` is not a texel: it needs a second subscript, the coordinate")
            }
            _ => return None,
        };
        Some(Diagnostic { help: how_to_read(resource.kind), ..Diagnostic::error(self.span(value), message) })
    }

    #[cold]
    pub(super) fn no_such_member(&self, object: ExprId, name: Name) -> Diagnostic {
        let (ty, text) = (self.ty(object), self.text(name.symbol));
        let receivers = self.resource_behind(ty).map_or(Receivers::empty(), |(_, receivers)| receivers);
        let methods =
            || stdlib::METHODS.iter().filter(|row| row.receivers.intersects(receivers)).map(|row| row.name);
        if methods().any(|method| method == text) {
            return Diagnostic::error(name.span, format!("`{text}` is a method and must be called"));
        }
        let is_an_access = matches!(text, "mips" | "sample") || !stdlib::methods_named(text).is_empty();
        let scopes: Vec<_> = self.facts(ty).map(|facts| facts.scope).into_iter().collect();
        let help = self
            .help_to_read(ty)
            .filter(|_| is_an_access)
            .or_else(|| self.suggestion(text, self.names_in(&scopes).chain(methods())));
        let missing = Diagnostic {
            help,
            ..Diagnostic::error(name.span, format!("`{}` has no member `{text}`", self.type_name(ty)))
        };
        self.unfinished_access(object).unwrap_or(missing)
    }

    #[cold]
    pub(super) fn no_subscript(&self, base: ExprId) -> Diagnostic {
        let message = format!("`{}` cannot be subscripted", self.type_name(self.ty(base)));
        Diagnostic { help: self.help_to_read(self.ty(base)), ..Diagnostic::error(self.span(base), message) }
    }

    /// The error for a store into `resource`, unless it is writable.
    pub(super) fn read_only_resource(&self, resource: ExprId) -> Option<Diagnostic> {
        let kind = self.resource_behind(self.ty(resource))?.0.kind;
        if kind.is_writable() {
            return None;
        }
        let writable =
            stdlib::RESOURCES.iter().find(|other| other.family == kind.family && other.is_writable());
        let help = writable.map(|other| match other.shape() {
            Some(shape) => format!(
                "bind the level as a `{}` and assign to `t[{}]`",
                other.name,
                coordinates(shape, "uint", None)
            ),
            None => format!("a `{}` can be written", other.name),
        });
        Some(Diagnostic {
            help,
            ..Diagnostic::error(self.span(resource), format!("a `{}` is read-only", kind.name))
        })
    }
}

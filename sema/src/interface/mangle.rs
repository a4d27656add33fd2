//! The names that DXC gives functions in DXIL, by which libraries from either compiler link.
//!
//! The scheme is that of Microsoft's C++ compiler. Direct3D takes either such a name or the plain one.

use frontend::ast::Modifiers;
use stdlib::{Form, Numeric, Scalar};

use crate::{FunctionId, Home, Program, ResourceType, Type, TypeKind, Variable};

/// How many names, and how many parameter types, are remembered. One that comes again is written as a single digit.
const REMEMBERED: usize = 10;

/// The symbol of `function`, were it called `name`.
pub(super) fn mangle(program: &Program, function: FunctionId, name: &str) -> String {
    let function = &program.functions[function];
    let mut mangler = Mangler::new(program);
    let name = mangler.qualified(name, function.home);
    let convention = if matches!(function.home, Home::Type(_)) { "SA" } else { "YA" };
    let result = mangler.result(function.result.ty);
    let parameters: String = function.parameters.iter().map(|it| mangler.parameter(it)).collect();
    let end = if parameters.is_empty() { "X" } else { "@" };
    format!("\x01?{name}{convention}{result}{parameters}{end}Z")
}

struct Mangler<'a> {
    program: &'a Program,
    names: Vec<String>,
    /// The parameter types so far, each with whether the function writes it.
    parameters: Vec<(Type, bool)>,
}

impl<'a> Mangler<'a> {
    fn new(program: &'a Program) -> Mangler<'a> {
        Mangler { program, names: Vec::new(), parameters: Vec::new() }
    }

    fn name(&mut self, name: &str) -> String {
        if let Some(digit) = self.names.iter().take(REMEMBERED).position(|known| known == name) {
            return digit.to_string();
        }
        self.names.push(name.into());
        format!("{name}@")
    }

    /// A name, then the names of the scopes around it from the inside out.
    fn qualified(&mut self, name: &str, home: Home) -> String {
        let (qualifier, mut text) = (self.program.qualifier(home), self.name(name));
        text.extend(qualifier.rsplit("::").skip(1).map(|scope| self.name(scope)));
        text + "@"
    }

    fn result(&mut self, ty: Type) -> String {
        let is_scalar = ty.numeric().is_some_and(|it| it.form == Form::Scalar) && ty.enumeration().is_none();
        match self.program.types.kind(ty) {
            TypeKind::Array(..) => format!("$$B{}", self.ty(ty)),
            _ if is_scalar || ty == Type::VOID => self.ty(ty),
            _ => format!("?A{}", self.ty(ty)),
        }
    }

    fn parameter(&mut self, &Variable { ty, modifiers, .. }: &Variable) -> String {
        let kind = self.program.types.kind(ty);
        let is_written = modifiers.contains(Modifiers::OUT) && !matches!(kind, TypeKind::Record(_));
        if let Some(digit) = self.parameters.iter().take(REMEMBERED).position(|&it| it == (ty, is_written)) {
            return digit.to_string();
        }
        let text = match kind {
            TypeKind::Array(..) if is_written => self.array(ty, "$$CA"),
            _ if is_written => format!("AIA{}", self.ty(ty)),
            _ => self.ty(ty),
        };
        self.parameters.extend((text.len() > 1).then_some((ty, is_written)));
        text
    }

    fn ty(&mut self, ty: Type) -> String {
        let types = &self.program.types;
        if let Some(enumeration) = ty.enumeration().map(|id| &types.enums[id]) {
            let name = enumeration.name.rsplit("::").next().unwrap_or_default();
            return format!("W4{}", self.qualified(name, enumeration.home));
        }
        match (types.kind(ty), types.resource(ty)) {
            (_, Some(resource)) | (TypeKind::Handle(resource), _) => self.resource(resource),
            (TypeKind::Numeric(numeric), _) => self.numeric(numeric),
            (TypeKind::Array(..), _) => self.array(ty, ""),
            (TypeKind::Record(id), _) => {
                format!("U{}", self.qualified(&types.records[id].name, types.records[id].home))
            }
            (TypeKind::Void | TypeKind::String | TypeKind::Error, _) => "X".into(),
        }
    }

    fn array(&mut self, mut ty: Type, element_qualifier: &str) -> String {
        let mut lengths = Vec::new();
        while let TypeKind::Array(element, length) = self.program.types.kind(ty) {
            lengths.push(number(length.unwrap_or(0)));
            ty = element;
        }
        format!("Y{}{}{element_qualifier}{}", number(lengths.len() as u32), lengths.concat(), self.ty(ty))
    }

    fn numeric(&mut self, Numeric { scalar, form }: Numeric) -> String {
        match form {
            Form::Scalar => scalar_code(scalar).into(),
            Form::Vector(width) => self.instance("vector", Type::scalar(scalar), &[width.into()]),
            Form::Matrix(rows, columns) => {
                self.instance("matrix", Type::scalar(scalar), &[rows.into(), columns.into()])
            }
        }
    }

    fn resource(&mut self, ResourceType { kind, element, count }: ResourceType) -> String {
        match (element, count) {
            (Type::VOID, _) => format!("U{}", self.qualified(kind.name, Home::File)),
            (_, 0) => self.instance(kind.name, element, &[]),
            _ => self.instance(kind.name, element, &[count]),
        }
    }

    /// A template with its arguments counts as one name, inside which names are remembered afresh.
    fn instance(&mut self, template: &str, element: Type, numbers: &[u32]) -> String {
        let mut inner = Mangler::new(self.program);
        let mut name = inner.name(&format!("?${template}")) + &inner.ty(element);
        name.extend(numbers.iter().map(|&it| format!("$0{}", number(it))));
        format!("V{}", self.qualified(&name, Home::File))
    }
}

fn scalar_code(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "_N",
        Scalar::Min16Int => "$min16i@",
        Scalar::Min16Uint => "$min16ui@",
        Scalar::Int16 => "F",
        Scalar::Uint16 => "G",
        Scalar::Int | Scalar::LiteralInt => "H",
        Scalar::Uint => "I",
        Scalar::Int64 => "_J",
        Scalar::Uint64 => "_K",
        Scalar::Min16Float => "$min16f@",
        Scalar::Float16 => "$f16@",
        Scalar::Half => "$halff@",
        Scalar::Float | Scalar::LiteralFloat => "M",
        Scalar::Double => "N",
    }
}

/// A number as mangled names spell it. 1 to 10 are the digits from `0`; any other is hexadecimal, with the digits `A`
/// to `P`.
fn number(number: u32) -> String {
    if let 1..=10 = number {
        return (number - 1).to_string();
    }
    let digits = format!("{number:x}");
    let letters = digits.chars().filter_map(|digit| char::from_u32(u32::from('A') + digit.to_digit(16)?));
    letters.chain(['@']).collect()
}

#[cfg(test)]
mod tests {
    use config::{Options, Profile, Target};
    use stdlib::ShaderModel;

    use crate::check::tests::analyse_with;

    #[test]
    fn names_are_those_of_dxc() {
        let options = Options::new(Target::Dxil, Profile::Library, ShaderModel(8));
        for (source, expected) in [
            ("void f() {}", "f@@YAXXZ"),
            ("float4 f(float4 a, float4 b) { return a; }", "f@@YA?AV?$vector@M$03@@V1@0@Z"),
            ("struct P { int i; }; void f(inout P p, out int i) { i = 0; }", "f@@YAXUP@@AIAH@Z"),
            ("void f(inout uint a[12]) {}", "f@@YAXY0M@$$CAI@Z"),
            ("namespace a { namespace b { bool f(int i) { return i; } } }", "f@b@a@@YA_NH@Z"),
            ("struct V { int i; }; void f(InputPatch<V, 3> p) {}", "f@@YAXV?$InputPatch@UV@@$02@@@Z"),
        ] {
            let (program, _) = analyse_with(source, &options);
            let function = program.functions_named("f").next().unwrap();
            assert_eq!(super::mangle(&program, function, "f"), format!("\x01?{expected}"));
        }
    }
}

//! Prints the typed program as HLSL, with what the source leaves implicit written out: conversions,
//! the operation behind each intrinsic, and the synthesised records.

mod code;

use std::fmt::Write;

use frontend::ast::{Annotation, Modifiers};
use frontend::listing::{self, ListedLine};
use stdlib::Stage;
use stdlib::{Action, Family, Op, Receivers};

use self::code::{BodyText, Lines, append};
use crate::{
    Body, ExprId, Function, Global, Program, Record, ResourceType, Role, Storage, Variable, builtin,
};

/// Which methods of a synthesised record to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Members {
    Subscripts,
    /// Every method, under a comment with its summary.
    All,
}

/// The whole program: `-ast-dump`.
pub fn dump(program: &Program) -> String {
    listing::render(&dump_lines(program))
}

/// The lines of [`dump`], each with the source that it came from.
pub fn dump_lines(program: &Program) -> Vec<ListedLine> {
    let mut lines = Vec::new();
    for record in program.types.records.values() {
        // A synthesised record belongs to the first global of its resource type.
        let resource = |record: &Record| record.receiver().map(|(resource, _)| resource);
        let is_owner = |variable: &&Variable| {
            program.types.record(program.types.innermost(variable.ty)).and_then(resource) == resource(record)
        };
        let mut globals = program.globals.values().map(|global| &global.variable);
        let span = resource(record).and_then(|_| globals.find(is_owner)).map_or(record.span, |it| it.span);
        lines.extend(
            program.record_text(record, Members::Subscripts).lines().map(|line| ListedLine::new(line, span)),
        );
        lines.push(Default::default());
    }
    lines.extend(
        program
            .globals
            .values()
            .map(|global| ListedLine::new(program.global_text(global), global.variable.span)),
    );
    for function in program.functions.values() {
        lines.push(Default::default());
        program.write_function(&mut lines, function);
    }
    lines
}

impl Program {
    /// A record as HLSL. A synthesised one has methods, each with the operation behind it.
    pub fn record_text(&self, record: &Record, members: Members) -> String {
        let mut text = format!("struct {} {{\n", record.name);
        for field in &record.fields {
            let _ = writeln!(text, "    {};", self.variable_text(field));
        }
        let Some((resource, receivers)) = record.receiver() else { return text + "};\n" };
        for row in stdlib::METHODS.iter().filter(|row| row.receivers.intersects(receivers)) {
            if members == Members::All {
                let _ = writeln!(text, "\n    // {}", row.summary);
            }
            if members == Members::All || row.name == "operator[]" {
                let signature = builtin::signature(&self.types, row, Some(resource));
                let _ = writeln!(text, "    {signature}; // {}", meaning(resource, receivers, row.action));
            }
        }
        text + "};\n"
    }

    fn variable_text(&self, variable: &Variable) -> String {
        let mut text = String::new();
        let implied =
            if variable.modifiers.contains(Modifiers::OUT) { Modifiers::empty() } else { Modifiers::IN };
        for (name, _) in (variable.modifiers - implied).iter_names() {
            text += &name.to_lowercase();
            text.push(' ');
        }
        let name = self.symbols.text(variable.name);
        let _ = write!(
            text,
            "{} {name}{}",
            self.types.name(self.types.innermost(variable.ty)),
            self.types.dimensions(variable.ty)
        );
        text
    }

    fn annotations_text(&self, variable: &Variable) -> String {
        let text = |annotation: &Annotation| match *annotation {
            Annotation::Semantic(name) => format!(" : {}", self.symbols.text(name.symbol)),
            Annotation::Register(register) => {
                let slot = register.slot.map(|(letter, number)| format!("{letter}{number}"));
                let parts: Vec<String> =
                    slot.into_iter().chain(register.space.map(|space| format!("space{space}"))).collect();
                format!(" : register({})", parts.join(", "))
            }
            Annotation::Access { is_write, stages, .. } => {
                let named = Stage::ALL.into_iter().filter(|&stage| stages.has(stage));
                let names: Vec<_> = named
                    .map(|stage| if stage == Stage::RayGeneration { "caller" } else { stage.name() })
                    .collect();
                format!(" : {}({})", if is_write { "write" } else { "read" }, names.join(", "))
            }
            Annotation::PackOffset { register, component, .. } => {
                format!(" : packoffset(c{register}.{})", ["x", "y", "z", "w"][component as usize % 4])
            }
        };
        self.annotations[variable.annotations].iter().map(text).collect()
    }

    fn global_text(&self, global: &Global) -> String {
        let (variable, annotations) = (&global.variable, self.annotations_text(&global.variable));
        match global.storage {
            Storage::Buffer { is_tbuffer } => {
                format!(
                    "{} {}{annotations};",
                    if is_tbuffer { "tbuffer" } else { "cbuffer" },
                    self.symbols.text(variable.name)
                )
            }
            Storage::Uniform { buffer: Some(_) } => {
                format!("    {}{annotations};", self.variable_text(variable))
            }
            _ => format!(
                "{}{annotations}{};",
                self.variable_text(variable),
                global.initializer.as_ref().map_or(String::new(), |initializer| {
                    format!(" = {}", self.expr_text(&initializer.body, initializer.value))
                })
            ),
        }
    }

    /// An expression of `body` as HLSL.
    pub fn expr_text(&self, body: &Body, value: ExprId) -> String {
        BodyText { program: self, body }.expr_text(value)
    }

    fn write_function(&self, lines: &mut Lines, function: &Function) {
        let this = function.this.map(|ty| format!("{} this", self.types.name(ty)));
        let parameters = function
            .parameters
            .iter()
            .map(|parameter| self.variable_text(parameter) + &self.annotations_text(parameter));
        let parameters: Vec<String> = this.into_iter().chain(parameters).collect();
        let head = format!(
            "{}({}){}",
            self.variable_text(&function.result),
            parameters.join(", "),
            self.annotations_text(&function.result)
        );
        lines.push(ListedLine::new(head, function.result.span));
        match &function.body {
            Some(body) => BodyText { program: self, body }.write_block(lines, body.root, 0),
            None => append(lines, ";"),
        }
    }
}

impl Record {
    /// For a synthesised record, its resource and the groups whose methods it has.
    pub fn receiver(&self) -> Option<(ResourceType, Receivers)> {
        match self.role {
            Role::Struct => None,
            Role::Resource(resource) => Some((resource, Receivers::of(resource.kind))),
            Role::Levels(resource) => Some((resource, Receivers::LEVELS)),
            Role::Slice(resource) => Some((resource, Receivers::SLICE)),
        }
    }
}

/// What a built-in method comes down to.
fn meaning(resource: ResourceType, receivers: Receivers, action: Action) -> String {
    let level = if receivers == Receivers::SLICE { "__level" } else { "0" };
    match (action, resource.kind.levels_field(), resource.kind.family) {
        (Action::Slice, ..) => "{ __handle, level }".into(),
        (Action::Op(Op::Store), ..) => Op::StoreBytes.name().into(),
        (Action::Op(op), ..) if op != Op::Load => op.name().into(),
        (Action::Transposed(op), ..) => format!("{}, transposed", op.name()),
        (Action::Unsupported(feature), ..) => feature.into(),
        (_, Some("mips"), _) => format!("{}(__handle, coord, {level}, 0)", Op::LoadLevel.name()),
        (_, Some(_), _) => format!("{}(__handle, coord, {level}, 0)", Op::LoadSample.name()),
        (.., Family::Raw) => Op::LoadBytes.name().into(),
        (.., Family::Patch { .. }) => "__points[index]".into(),
        (.., Family::Structured) => format!("{}(__handle)[index]", Op::Contents.name()),
        (Action::Subscript, ..) if resource.kind.is_writable() => {
            format!("{} or {}", Op::LoadTexel.name(), Op::StoreTexel.name())
        }
        _ => Op::LoadTexel.name().into(),
    }
}

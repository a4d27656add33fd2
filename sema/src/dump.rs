//! Prints the typed program as HLSL, with what the source leaves implicit written out: conversions,
//! the operation behind each intrinsic, and the synthesised records.

use std::fmt::Write;

use frontend::arena::List;
use frontend::ast::{Annotation, Modifiers};
use frontend::listing::{self, ListedLine};
use stdlib::{Action, Family, Form, Op, Receivers, Slot};

use crate::{
    Argument, Block, Expr, ExprId, ExprKind, Function, Global, Hint, Program, Record, ResourceType, Role,
    StatementKind, Storage, Type, Variable, builtin, constant,
};

/// Which methods of a synthesised record to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Members {
    Subscripts,
    /// Each with a line on what it does.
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

type Lines = Vec<ListedLine>;

fn append(lines: &mut Lines, text: &str) {
    lines.last_mut().into_iter().for_each(|line| line.text.push_str(text));
}

fn operator(op: Op) -> Option<&'static str> {
    const SPELLINGS: [&str; 18] =
        ["+", "-", "*", "/", "%", "-", "~", "&", "|", "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">="];
    SPELLINGS.get(op as usize - Op::Add as usize).copied()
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
                self.initializer_text(global.initializer)
            ),
        }
    }

    fn initializer_text(&self, value: Option<ExprId>) -> String {
        value.map_or(String::new(), |value| format!(" = {}", self.expr_text(value)))
    }

    fn write_function(&self, lines: &mut Lines, function: &Function) {
        let this = function.this.map(|ty| format!("{} this", self.types.name(ty)));
        let parameters = function.parameters.iter().map(|&local| {
            self.variable_text(&self.locals[local]) + &self.annotations_text(&self.locals[local])
        });
        let parameters: Vec<String> = this.into_iter().chain(parameters).collect();
        let head = format!(
            "{}({}){}",
            self.variable_text(&function.result),
            parameters.join(", "),
            self.annotations_text(&function.result)
        );
        lines.push(ListedLine::new(head, function.result.span));
        match function.body {
            Some(body) => self.write_block(lines, body, 0),
            None => append(lines, ";"),
        }
    }

    fn write_block(&self, lines: &mut Lines, block: Block, depth: usize) {
        append(lines, " {");
        for statement in &self.statements[block] {
            lines.push(ListedLine::new("    ".repeat(depth + 1), statement.span));
            self.write_statement(lines, statement.kind, depth + 1);
        }
        lines.push(ListedLine::unplaced("    ".repeat(depth) + "}"));
    }

    fn write_statement(&self, lines: &mut Lines, kind: StatementKind, depth: usize) {
        let optional = |value: Option<ExprId>| {
            value.map_or(String::new(), |value| format!(" {}", self.expr_text(value)))
        };
        let attribute =
            |hint| if hint == Hint::None { String::new() } else { format!("[{hint:?}] ").to_lowercase() };
        match kind {
            StatementKind::Evaluate(value) => append(lines, &format!("{};", self.expr_text(value))),
            StatementKind::Declare(local, value) => append(
                lines,
                &format!("{}{};", self.variable_text(&self.locals[local]), self.initializer_text(value)),
            ),
            StatementKind::Break => append(lines, "break;"),
            StatementKind::Continue => append(lines, "continue;"),
            StatementKind::Return(value) => append(lines, &format!("return{};", optional(value))),
            StatementKind::If { condition, then, otherwise, hint } => {
                append(lines, &format!("{}if ({})", attribute(hint), self.expr_text(condition)));
                self.write_block(lines, then, depth);
                if !otherwise.is_empty() {
                    append(lines, " else");
                    self.write_block(lines, otherwise, depth);
                }
            }
            StatementKind::Loop { condition, step, body, tests_first: true, hint } => {
                append(
                    lines,
                    &format!("{}for (;{};{})", attribute(hint), optional(condition), optional(step)),
                );
                self.write_block(lines, body, depth);
            }
            StatementKind::Loop { condition, body, hint, .. } => {
                append(lines, &format!("{}do", attribute(hint)));
                self.write_block(lines, body, depth);
                append(lines, &format!(" while ({});", optional(condition).trim_start()));
            }
            StatementKind::Switch { selector, cases, hint } => {
                append(lines, &format!("{}switch ({})", attribute(hint), self.expr_text(selector)));
                for case in &self.cases[cases] {
                    let label = case.value.map_or("default".into(), |value| {
                        format!("case {}", self.constant_text(self.exprs[selector].ty, value))
                    });
                    lines.push(ListedLine::unplaced(format!("{}{label}:", "    ".repeat(depth))));
                    self.write_block(lines, case.body, depth);
                }
            }
        }
    }

    fn constant_text(&self, ty: Type, bits: u64) -> String {
        let Some(numeric) = ty.numeric() else { return String::new() };
        let number = constant::text(numeric.scalar, bits);
        match ty {
            Type::BOOL | Type::INT | Type::FLOAT => number,
            Type::UINT => number + "u",
            _ => format!("({numeric}){number}"),
        }
    }

    fn list_text(&self, list: List<ExprId>) -> String {
        self.expr_lists[list].iter().map(|&value| self.expr_text(value)).collect::<Vec<_>>().join(", ")
    }

    fn arguments_text(&self, this: Option<ExprId>, arguments: List<Argument>) -> String {
        let arguments = self.arguments[arguments].iter().map(|argument| match argument.slot {
            Slot::Operand => self.expr_text(argument.value),
            slot => format!("{}: {}", format!("{slot:?}").to_lowercase(), self.expr_text(argument.value)),
        });
        this.map(|this| self.expr_text(this)).into_iter().chain(arguments).collect::<Vec<_>>().join(", ")
    }

    /// In parentheses, unless it binds more tightly than any operator.
    fn operand_text(&self, value: ExprId) -> String {
        let is_loose = match self.exprs[value].kind {
            ExprKind::Operation(op, _) => operator(op).is_some(),
            ExprKind::Convert(_)
            | ExprKind::Conditional { .. }
            | ExprKind::Assign { .. }
            | ExprKind::Modify { .. } => true,
            _ => false,
        };
        if is_loose { format!("({})", self.expr_text(value)) } else { self.expr_text(value) }
    }

    pub fn expr_text(&self, value: ExprId) -> String {
        let Expr { kind, ty, .. } = self.exprs[value];
        let (text, operand) = (|value| self.expr_text(value), |value| self.operand_text(value));
        match kind {
            ExprKind::Poison => format!("<{}>", self.types.name(ty)),
            ExprKind::Unsupported(feature) => format!("<{}>", self.symbols.text(feature)),
            ExprKind::Constant(bits) => self.constant_text(ty, bits),
            ExprKind::Local(local) => self.symbols.text(self.locals[local].name).into(),
            ExprKind::Global(global) => self.symbols.text(self.globals[global].variable.name).into(),
            ExprKind::This => "this".into(),
            ExprKind::Field(base, index) => match self.types.record(self.exprs[base].ty) {
                Some(record) if index >= record.bases => {
                    format!("{}.{}", operand(base), self.symbols.text(record.fields[index as usize].name))
                }
                _ => format!("{}.{}", operand(base), self.types.name(ty)),
            },
            ExprKind::BitField { storage, offset, width } => {
                format!("bits({}, {offset}, {width})", text(storage))
            }
            ExprKind::Index(base, index) | ExprKind::Element { resource: base, index } => {
                format!("{}[{}]", operand(base), text(index))
            }
            ExprKind::Swizzle(base, lanes) => {
                let lane = |&lane: &u8| match self.exprs[base].ty.numeric().map(|numeric| numeric.form) {
                    Some(Form::Matrix(_, columns)) => format!("_m{}{}", lane / columns, lane % columns),
                    _ => ["x", "y", "z", "w"][usize::from(lane) % 4].into(),
                };
                let count = ty.numeric().map_or(0, |numeric| numeric.form.count().into());
                format!("{}.{}", operand(base), lanes[..count].iter().map(lane).collect::<String>())
            }
            ExprKind::Contents(buffer) => format!("contents({})", text(buffer)),
            ExprKind::Convert(value) => format!("({}){}", self.types.name(ty), operand(value)),
            ExprKind::Compose(parts) => format!("{}({})", self.types.name(ty), self.list_text(parts)),
            ExprKind::Operation(op, operands) => match (operator(op), &self.expr_lists[operands]) {
                (Some("~"), &[only]) if ty.numeric().is_some_and(|numeric| !numeric.scalar.is_integer()) => {
                    format!("!{}", operand(only))
                }
                (Some(spelling), &[only]) => format!("{spelling}{}", operand(only)),
                (Some(spelling), &[left, right]) => {
                    format!("{} {spelling} {}", operand(left), operand(right))
                }
                _ => format!("{}({})", op.name(), self.list_text(operands)),
            },
            ExprKind::Intrinsic(op, arguments) => {
                format!("{}({})", op.name(), self.arguments_text(None, arguments))
            }
            ExprKind::Call { function, this, arguments } => {
                format!(
                    "{}({})",
                    self.symbols.text(self.functions[function].result.name),
                    self.arguments_text(this, arguments)
                )
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                format!("{} ? {} : {}", operand(condition), operand(then), operand(otherwise))
            }
            ExprKind::Assign { place, value } => format!("{} = {}", text(place), text(value)),
            ExprKind::Modify { place, op, yields_old: true, .. } => {
                format!("{}{}", operand(place), operator(op).unwrap_or("").repeat(2))
            }
            ExprKind::Modify { place, op, operand, .. } => {
                format!("{} {}= {}", text(place), operator(op).unwrap_or(""), text(operand))
            }
            ExprKind::Reference(inner) => operand(inner),
            ExprKind::Comma(first, last) => format!("({}, {})", text(first), text(last)),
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

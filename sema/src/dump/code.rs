//! Prints statements and expressions.

use frontend::arena::List;
use frontend::listing::ListedLine;
use stdlib::{Form, Op, Slot};

use crate::{Argument, Block, Body, Expr, ExprId, ExprKind, Hint, Program, StatementKind, Type, constant};

pub type Lines = Vec<ListedLine>;

pub fn append(lines: &mut Lines, text: &str) {
    lines.last_mut().into_iter().for_each(|line| line.text.push_str(text));
}

fn operator(op: Op) -> Option<&'static str> {
    #[rustfmt::skip]
    const SPELLINGS: &[(Op, &str)] = &[
        (Op::Add, "+"), (Op::Sub, "-"), (Op::Mul, "*"), (Op::Div, "/"), (Op::Rem, "%"), (Op::Neg, "-"),
        (Op::Not, "~"), (Op::And, "&"), (Op::Or, "|"), (Op::Xor, "^"), (Op::Shl, "<<"), (Op::Shr, ">>"),
        (Op::Equal, "=="), (Op::NotEqual, "!="), (Op::Less, "<"), (Op::LessEqual, "<="), (Op::Greater, ">"),
        (Op::GreaterEqual, ">="),
    ];
    SPELLINGS.iter().find(|row| row.0 == op).map(|row| row.1)
}

pub struct BodyText<'a> {
    pub program: &'a Program,
    pub body: &'a Body,
}

impl BodyText<'_> {
    fn initializer_text(&self, value: Option<ExprId>) -> String {
        value.map_or(String::new(), |value| format!(" = {}", self.expr_text(value)))
    }

    pub fn write_block(&self, lines: &mut Lines, block: Block, depth: usize) {
        append(lines, " {");
        self.write_statements(lines, block, depth);
    }

    /// Writes the statements of `block` and its closing brace.
    fn write_statements(&self, lines: &mut Lines, block: Block, depth: usize) {
        for statement in &self.body.statements[block.statements] {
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
                &format!(
                    "{}{};",
                    self.program.variable_text(&self.body.locals[local]),
                    self.initializer_text(value)
                ),
            ),
            StatementKind::Break => append(lines, "break;"),
            StatementKind::Continue => append(lines, "continue;"),
            StatementKind::Return(value) => append(lines, &format!("return{};", optional(value))),
            StatementKind::Block(block) => {
                append(lines, "{");
                self.write_statements(lines, block, depth);
            }
            StatementKind::If { branches, otherwise } => {
                for (index, branch) in self.body.branches[branches].iter().enumerate() {
                    if index > 0 {
                        lines.push(ListedLine::new("    ".repeat(depth) + "else ", branch.span));
                    }
                    append(
                        lines,
                        &format!("{}if ({})", attribute(branch.hint), self.expr_text(branch.condition)),
                    );
                    self.write_block(lines, branch.then, depth);
                }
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
                for case in &self.body.cases[cases] {
                    let label = case.value.map_or("default".into(), |value| {
                        format!("case {}", self.constant_text(self.body.exprs[selector].ty, value))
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
            _ => format!("({}){number}", self.program.types.name(ty)),
        }
    }

    fn list_text(&self, list: List<ExprId>) -> String {
        self.body.expr_lists[list].iter().map(|&value| self.expr_text(value)).collect::<Vec<_>>().join(", ")
    }

    fn arguments_text(&self, this: Option<ExprId>, arguments: List<Argument>) -> String {
        let arguments = self.body.arguments[arguments].iter().map(|argument| match argument.slot {
            Slot::Operand => self.expr_text(argument.value),
            slot => format!("{}: {}", format!("{slot:?}").to_lowercase(), self.expr_text(argument.value)),
        });
        this.map(|this| self.expr_text(this)).into_iter().chain(arguments).collect::<Vec<_>>().join(", ")
    }

    /// An operand as text: in parentheses, unless it binds more tightly than any operator.
    fn operand_text(&self, value: ExprId) -> String {
        let is_loose = match self.body.exprs[value].kind {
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
        let Expr { kind, ty, .. } = self.body.exprs[value];
        let (text, operand) = (|value| self.expr_text(value), |value| self.operand_text(value));
        match kind {
            ExprKind::Mistake(parts) => format!("<mistake>({})", self.list_text(parts)),
            ExprKind::String(symbol) => format!("{:?}", self.program.symbols.text(symbol)),
            ExprKind::Chain(links) => format!("chain({})", self.list_text(links)),
            ExprKind::Previous => "previous".into(),
            ExprKind::Unsupported(feature) => format!("<{}>", self.program.symbols.text(feature)),
            ExprKind::Constant(bits) => self.constant_text(ty, bits),
            ExprKind::Local(local) => self.program.symbols.text(self.body.locals[local].name).into(),
            ExprKind::Global(global) => {
                self.program.symbols.text(self.program.globals[global].variable.name).into()
            }
            ExprKind::This => "this".into(),
            ExprKind::Field(base, index) => match self.program.types.record(self.body.exprs[base].ty) {
                Some(record) if index >= record.bases => {
                    format!(
                        "{}.{}",
                        operand(base),
                        self.program.symbols.text(record.fields[index as usize].name)
                    )
                }
                _ => format!("{}.{}", operand(base), self.program.types.name(ty)),
            },
            ExprKind::BitField { storage, offset, width } => {
                format!("bits({}, {offset}, {width})", text(storage))
            }
            ExprKind::Index(base, index) | ExprKind::Element { resource: base, index } => {
                format!("{}[{}]", operand(base), text(index))
            }
            ExprKind::Swizzle(base, lanes) => {
                let lane = |&lane: &u8| match self.body.exprs[base].ty.numeric().map(|numeric| numeric.form) {
                    Some(Form::Matrix(_, columns)) => format!("_m{}{}", lane / columns, lane % columns),
                    _ => ["x", "y", "z", "w"][usize::from(lane) % 4].into(),
                };
                let count = ty.numeric().map_or(0, |numeric| numeric.form.count().into());
                format!("{}.{}", operand(base), lanes[..count].iter().map(lane).collect::<String>())
            }
            ExprKind::Contents(buffer) => format!("contents({})", text(buffer)),
            ExprKind::Convert(value) => format!("({}){}", self.program.types.name(ty), operand(value)),
            ExprKind::Compose(parts) => format!("{}({})", self.program.types.name(ty), self.list_text(parts)),
            ExprKind::Operation(op, operands) => match (operator(op), &self.body.expr_lists[operands]) {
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
                    self.program.symbols.text(self.program.functions[function].result.name),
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

//! Declarations and control flow.

use super::expressions::{gather, short_circuit};
use super::generator::{Generator, Storage, Variable};
use super::machine::{Expr, Machine, Outcome, Statement, Stop, join};
use super::types::{Numeric, Type};

/// Well below the number at which lavapipe abandons loops.
const MOST_ITERATIONS: usize = 2000;

/// How a loop is written. The first two are `for` loops; the others count in their test.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Up,
    Down,
    While,
    Endless,
    Do,
}

impl Form {
    fn assemble(self, hint: &str, start: Statement, [test, step]: [Expr; 2], body: Statement) -> Statement {
        let (first, condition, block) = (&start.text, &test.text, &body.text);
        let text = match self {
            Self::Up | Self::Down => format!("{hint}for ({first} {condition}; {}) {block}", step.text),
            Self::While => format!("{first}\n{hint}while ({condition}) {block}"),
            Self::Endless => {
                format!("{first}\n{hint}while (true) {{\n    if (!({condition})) break;{}", &block[1..])
            }
            Self::Do => format!("{first}\n{hint}do {block} while ({condition});"),
        };
        let always = Expr::constant("true", vec![1.0]);
        let (before, after) = match self {
            Self::Up | Self::Down => (test, step.map("$", |_| Ok(vec![1.0]))),
            Self::While | Self::Endless => (test, always),
            Self::Do => (always, test),
        };
        Statement::new(text, move |machine| {
            start.run(machine).and_then(|()| repeat(machine, &before, &body, &after))
        })
    }
}

/// Repeats `body` while the conditions `before` and `after` it hold.
fn repeat(machine: &mut Machine, before: &Expr, body: &Statement, after: &Expr) -> Outcome<()> {
    while before.is_true(machine)? {
        machine.iterations += 1;
        match body.run(machine) {
            _ if machine.iterations > MOST_ITERATIONS => return Err(Stop::Undefined(None)),
            Err(Stop::Break) => break,
            Ok(()) | Err(Stop::Continue) => {}
            stop => return stop,
        }
        if !after.is_true(machine)? {
            break;
        }
    }
    Ok(())
}

fn compare(counter: Expr, symbol: &str, bound: Expr, holds: fn(&f64, &f64) -> bool) -> Expr {
    Expr::new(format!("{} {symbol} {}", counter.text, bound.text), move |machine| {
        Ok(vec![holds(&counter.run(machine)?[0], &bound.run(machine)?[0]).into()])
    })
}

/// Adds `amount` to a counter, and gives the new value.
fn advance(counter: &Variable, amount: f64) -> Expr {
    let sum = counter.whole().read().map("$", move |value| Ok(vec![value[0] + amount]));
    let text = match amount {
        1.0 => format!("++{}", counter.name),
        _ => format!("{} += {amount}", counter.name),
    };
    counter.whole().assign(sum).within(&text)
}

fn integer(number: usize) -> Expr {
    Expr::constant(number.to_string(), vec![number as f64])
}

fn branch(condition: Expr, yes: Statement, no: Statement) -> Statement {
    let otherwise = if no.text.is_empty() { String::new() } else { format!(" else {}", no.text) };
    Statement::new(format!("if ({}) {}{otherwise}", condition.text, yes.text), move |machine| {
        if condition.is_true(machine)? { &yes } else { &no }.run(machine)
    })
}

impl Generator<'_> {
    /// At most `most` statements, after which the variables that they declare are observed.
    pub fn statements(&mut self, most: usize, depth: usize) -> Vec<Statement> {
        let (first, mut statements) = (self.variables.len(), Vec::new());
        while statements.is_empty() || statements.len() < most && self.cost < self.budget {
            statements.push(self.optional(Statement::nothing, |this| this.statement(depth)));
        }
        if !self.context.is_pure {
            let declared = self.variables[first..].to_vec();
            statements.extend(declared.iter().map(|variable| self.observation(variable)));
        }
        statements
    }

    /// Statements in braces, which end in a jump one time in `odds`.
    fn block(&mut self, depth: usize, odds: usize) -> Statement {
        self.scope(|this| {
            let most = 1 + this.below(3);
            let mut statements = this.statements(most, depth);
            if this.one_in(odds) {
                statements.push(this.optional(Statement::nothing, Self::jump));
            }
            Statement::sequence(statements).braced()
        })
    }

    fn statement(&mut self, depth: usize) -> Statement {
        let (nests, is_pure) = (depth > 0 && self.cost < self.budget, self.context.is_pure);
        let statement = match self.below(26) {
            0..4 if nests => Some(self.if_statement(depth - 1)),
            4..7 if nests => Some(self.scope(|this| this.any_loop(depth - 1))),
            7 | 8 if nests => Some(self.scope(|this| this.switch(depth - 1))),
            9 if self.context.may_break => Some(branch(self.condition(), self.jump(), Statement::nothing())),
            10..13 => self.any_call(|function| function.is_pure || !is_pure).map(Statement::of),
            13 => self.atomic(),
            19 => self.raw_load(),
            20 => self.raw_store(),
            14..17 => Some(self.any_local()),
            17 | 18 if !is_pure => {
                let ty = Numeric { rows: 1, ..self.any_numeric() };
                let value = self.number(ty, 2);
                Some(self.mix(value, ty))
            }
            _ => None,
        };
        let statement = statement.or_else(|| self.any_change(2).map(Statement::of));
        statement.unwrap_or_else(|| self.any_local())
    }

    /// Declares variables for the statements that follow to work on.
    pub fn locals(&mut self, count: usize) -> Vec<Statement> {
        let local = |this: &mut Self| {
            let choices = [Numeric::vector(this.any_scalar(), 1).into(), this.favourite.clone()];
            let ty = this.one_of(&choices);
            this.declaration("v#", ty, Storage::Local)
        };
        (0..count).map(|_| self.optional(Statement::nothing, local)).collect()
    }

    fn any_local(&mut self) -> Statement {
        let ty = self.any_type(12);
        self.declaration("v#", ty, Storage::Local)
    }

    pub fn declaration(&mut self, name: &str, ty: Type, storage: Storage) -> Statement {
        let value = match ty {
            Type::Numeric(_) if storage == Storage::Local => self.effect(&ty, 2),
            Type::Struct(..) | Type::Array(..) if self.variables.iter().any(|other| other.offers(&ty)) => {
                self.value(&ty, 1)
            }
            _ => self.initialiser(&ty, &mut |this, leaf| this.convertible(&leaf.into(), 0)),
        };
        let variable = self.allocate(name, ty, storage);
        self.variables.push(variable.clone());
        variable.define(value)
    }

    pub fn initialiser(&mut self, ty: &Type, leaf: &mut impl FnMut(&mut Self, Numeric) -> Expr) -> Expr {
        match *ty {
            Type::Numeric(numeric) => leaf(self, numeric).within(&format!("({numeric})$")),
            _ => gather("{ $ }", ty.parts().iter().map(|part| self.initialiser(part, leaf)).collect()),
        }
    }

    fn jump(&mut self) -> Statement {
        match self.below(5) {
            0 | 1 if self.context.may_continue => Statement::new("continue;", |_| Err(Stop::Continue)),
            0..4 if self.context.may_break => Statement::new("break;", |_| Err(Stop::Break)),
            _ => self.return_statement(),
        }
    }

    pub fn return_statement(&mut self) -> Statement {
        match self.context.result.clone() {
            Some(ty) => self.effect(&ty, 2).map("return $;", |value| Err(Stop::Return(value))),
            None => Statement::new("return;", |_| Err(Stop::Return(Vec::new()))),
        }
    }

    fn if_statement(&mut self, depth: usize) -> Statement {
        let (condition, yes) = (self.condition(), self.block(depth, 3));
        let no = match self.below(8) {
            0..3 => self.block(depth, 4),
            3 => branch(self.condition(), self.block(depth, 3), self.block(depth, 4)),
            _ => Statement::nothing(),
        };
        branch(condition, yes, no).within(self.one_of(&["$", "$", "$", "[branch] $", "[flatten] $"]))
    }

    fn switch(&mut self, depth: usize) -> Statement {
        let selector = self.effect(&Numeric::UINT.into(), 1).map("$ % 5u", |value| Ok(value[0] as usize % 5));
        let mut labels = vec![None, Some(0), Some(1), Some(2), Some(3), Some(4)];
        self.random.shuffle(&mut labels);
        labels.truncate(1 + self.below(4));
        self.context.may_break = true;
        let cases: Vec<_> =
            (0..labels.len()).map(|at| self.case(labels[at], at + 1 == labels.len(), depth)).collect();
        Statement::new(format!("switch ({}) {{\n{}\n}}", selector.text, join(&cases, "\n")), move |machine| {
            let find = |wanted| labels.iter().position(|&label| label == wanted);
            let first = find(Some(selector.run(machine)?)).or(find(None)).unwrap_or(labels.len());
            match machine.run_all(&cases[first..]) {
                Ok(_) | Err(Stop::Break) => Ok(()),
                Err(stop) => Err(stop),
            }
        })
    }

    fn case(&mut self, label: Option<usize>, is_last: bool, depth: usize) -> Statement {
        let label = label.map_or("default:".into(), |label| format!("case {label}:"));
        if !is_last && self.one_in(5) {
            return Statement::constant(label, ());
        }
        let body = self.block(depth, 4).within(&format!("{label} $"));
        if self.one_in(3) { body } else { body.map("$ break;", |()| Err(Stop::Break)) }
    }

    /// Every loop has a counter that only its own clauses change, so every loop ends.
    fn any_loop(&mut self, depth: usize) -> Statement {
        use Form::*;
        let (trips, form) = (1 + self.below(4), self.one_of(&[Up, Up, Down, While, Endless, Do]));
        let ty = if form == Down || self.one_in(2) { Numeric::INT } else { Numeric::UINT };
        let storage = Storage::Counter(trips + usize::from(matches!(form, While | Endless)));
        let counter = self.allocate("i#", ty.into(), storage);
        let (bound, hint) = match self.below(3) {
            0 => (self.remainder(trips + 1, 1), self.one_of(&["", "[loop] "])),
            _ => (integer(trips), self.one_of(&["", "[loop] ", "[unroll] ", "[unroll] "])),
        };
        let mut test = match form {
            Up => compare(counter.whole().read(), "<", bound, f64::lt),
            Down => compare(counter.whole().read(), ">=", integer(0), f64::ge),
            While | Endless => compare(advance(&counter, 1.0), "<=", bound, f64::le),
            Do => compare(advance(&counter, 1.0), "<", bound, f64::lt),
        };
        if self.one_in(4) {
            test = short_circuit(false, [test, self.condition()]);
        }
        let start = counter.define(integer(if form == Down { trips - 1 } else { 0 }));
        let step = advance(&counter, self.one_of(&[1.0, 1.0, 2.0]) * if form == Down { -1.0 } else { 1.0 });
        self.variables.push(counter);
        let body = self.loop_body(trips, depth);
        form.assemble(hint, start, [test, step], body)
    }

    fn loop_body(&mut self, trips: usize, depth: usize) -> Statement {
        (self.context.may_break, self.context.may_continue) = (true, true);
        let before = self.cost;
        let body = self.block(depth, 12);
        self.cost += (self.cost - before) * (trips - 1) / 2;
        body
    }
}

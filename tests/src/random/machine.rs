//! The interpreter. A piece of a program is its HLSL text together with a closure that does what the text says.
//!
//! HLSL has no recursion, so every variable has one fixed address. Every number fits an `f64`.

use std::collections::BTreeMap;
use std::rc::Rc;

/// The state of one thread.
#[derive(Clone, Default)]
pub struct Machine {
    pub memory: Vec<f64>,
    /// Whether each address that is a bit-field has a sign, and its width.
    pub bit_fields: BTreeMap<usize, (bool, u32)>,
    /// The iterations of all loops so far.
    pub iterations: usize,
}

/// Why a piece did not run to its end.
pub enum Stop {
    Break,
    Continue,
    Return(Vec<f64>),
    /// HLSL leaves the result open. Holds the number of the innermost piece that can be left out.
    Undefined(Option<usize>),
}

pub type Outcome<T> = Result<T, Stop>;
type Meaning<T> = Rc<dyn Fn(&mut Machine) -> Outcome<T>>;

#[derive(Clone)]
pub struct Code<T> {
    pub text: String,
    meaning: Meaning<T>,
}

pub type Expr = Code<Vec<f64>>;
/// Gives the address of each number in an l-value, or its offset in some larger value.
pub type Place = Code<Vec<usize>>;
pub type Statement = Code<()>;

impl<T: 'static> Code<T> {
    pub fn new(text: impl Into<String>, meaning: impl Fn(&mut Machine) -> Outcome<T> + 'static) -> Self {
        Self { text: text.into(), meaning: Rc::new(meaning) }
    }

    pub fn constant(text: impl Into<String>, value: T) -> Self
    where
        T: Clone,
    {
        Self::new(text, move |_| Ok(value.clone()))
    }

    pub fn run(&self, machine: &mut Machine) -> Outcome<T> {
        (self.meaning)(machine)
    }

    /// The same meaning, with this text in place of the `$` in `template`.
    pub fn within(self, template: &str) -> Self {
        Self { text: template.replace('$', &self.text), ..self }
    }

    /// Puts the text within `template`, and the result through `change`.
    pub fn map<U: 'static>(self, template: &str, change: impl Fn(T) -> Outcome<U> + 'static) -> Code<U> {
        Code::new(template.replace('$', &self.text), move |machine| change(self.run(machine)?))
    }
}

impl Expr {
    pub fn is_true(&self, machine: &mut Machine) -> Outcome<bool> {
        Ok(self.run(machine)?[0] != 0.0)
    }

    /// The numbers at the offsets that `path` gives.
    pub fn select(self, path: Place) -> Self {
        Self::new(format!("({}){}", self.text, path.text), move |machine| {
            Ok(pick(&self.run(machine)?, &path.run(machine)?))
        })
    }
}

impl Place {
    pub fn then(self, path: Place) -> Self {
        Self::new(format!("{}{}", self.text, path.text), move |machine| {
            Ok(pick(&self.run(machine)?, &path.run(machine)?))
        })
    }

    pub fn read(self) -> Expr {
        Expr::new(self.text.clone(), move |machine| {
            let addresses = self.run(machine)?;
            Ok(pick(&machine.memory, &addresses))
        })
    }

    pub fn assign(self, value: Expr) -> Expr {
        Expr::new(format!("{} = {}", self.text, value.text), move |machine| {
            let (value, addresses) = (value.run(machine)?, self.run(machine)?);
            machine.write(&addresses, &value);
            Ok(pick(&machine.memory, &addresses))
        })
    }
}

impl Statement {
    pub fn nothing() -> Self {
        Self::constant("", ())
    }

    pub fn of(expression: Expr) -> Self {
        expression.map("$;", |_| Ok(()))
    }

    pub fn sequence(mut statements: Vec<Self>) -> Self {
        statements.retain(|statement| !statement.text.is_empty());
        Self::new(join(&statements, "\n"), move |machine| {
            statements.iter().try_for_each(|statement| statement.run(machine))
        })
    }

    pub fn braced(self) -> Self {
        let lines: String = self.text.lines().flat_map(|line| ["    ", line, "\n"]).collect();
        Self { text: format!("{{\n{lines}}}"), ..self }
    }
}

impl Machine {
    pub fn write(&mut self, addresses: &[usize], value: &[f64]) {
        for (&address, &number) in addresses.iter().zip(value) {
            self.memory[address] = match self.bit_fields.get(&address) {
                Some((true, width)) => ((number as i64) << (64 - width) >> (64 - width)) as f64,
                Some((false, width)) => (number as i64 & ((1 << width) - 1)) as f64,
                None => number,
            };
        }
    }

    pub fn run_all<T: 'static>(&mut self, pieces: &[Code<T>]) -> Outcome<Vec<T>> {
        pieces.iter().map(|piece| piece.run(self)).collect()
    }
}

pub fn pick<T: Copy>(items: &[T], offsets: &[usize]) -> Vec<T> {
    offsets.iter().map(|&offset| items[offset]).collect()
}

pub fn join<T>(pieces: &[Code<T>], separator: &str) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>().join(separator)
}

//! The syntax of a program whose lanes diverge, and an interpreter that runs them in step.
//!
//! Lanes that part at a branch meet again at its end, those that `continue` at the next iteration, and those that leave
//! a loop or a function after it. A wave operation sees the lanes that arrive together.

use std::array;
use std::fmt::{self, Display, Formatter};

pub const LANES: usize = 8;
/// The program's `static` variables. The first is its result.
pub const VARIABLES: usize = 4;

type Words = [u32; LANES];
/// One bit for each lane.
type Mask = u8;

/// An operator, and what it gives.
pub type Operator = (&'static str, fn(u32, u32) -> u32);
/// A wave operation's text around its operand `$`. It gives a lane's result from the active lanes' operands and the
/// position of its own among them.
pub type Gathering = (&'static str, fn(&[u32], usize) -> u32);

#[derive(Clone)]
pub enum Term {
    Number(u32),
    Lane,
    Variable(usize),
    Binary(Operator, Box<[Term; 2]>),
    /// Evaluates only the side that the condition picks.
    Choice(Box<[Term; 3]>),
    Wave(Gathering, Box<Term>),
}

pub enum Action {
    Assign(usize, Term),
    If {
        hint: &'static str,
        condition: Term,
        arms: [Vec<Action>; 2],
    },
    /// The counter is a variable of its own. Each lane has its own bound, and evaluates it once.
    Loop {
        hint: &'static str,
        counter: usize,
        bound: Term,
        body: Vec<Action>,
    },
    /// Has one arm for each value of the selector's remainder.
    Switch {
        selector: Term,
        arms: Vec<Vec<Action>>,
    },
    Call(usize),
    Break,
    Continue,
    Return,
}

pub fn spell(actions: &[Action]) -> String {
    let lines: String = actions.iter().map(|action| format!("{action}\n")).collect();
    format!("{{\n{}}}", lines.lines().map(|line| format!("    {line}\n")).collect::<String>())
}

impl Display for Term {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "{number}u"),
            Self::Lane => write!(out, "lane"),
            Self::Variable(index) => write!(out, "v{index}"),
            Self::Binary((symbol, _), sides) => write!(out, "uint({} {symbol} {})", sides[0], sides[1]),
            Self::Choice(parts) => write!(out, "({} ? {} : {})", parts[0], parts[1], parts[2]),
            Self::Wave((text, _), operand) => {
                write!(out, "uint({})", text.replace('$', &operand.to_string()))
            }
        }
    }
}

impl Display for Action {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Assign(index, value) => write!(out, "v{index} = {value};"),
            Self::If { hint, condition, arms } => {
                write!(out, "{hint}if ({condition}) {} else {}", spell(&arms[0]), spell(&arms[1]))
            }
            Self::Loop { hint, counter: n, bound, body } => {
                write!(
                    out,
                    "{hint}for (uint v{n} = 0, end{n} = {bound}; v{n} < end{n}; v{n}++) {}",
                    spell(body)
                )
            }
            Self::Switch { selector, arms } => {
                writeln!(out, "switch ({selector} % {}u) {{", arms.len())?;
                for (value, arm) in arms.iter().enumerate() {
                    writeln!(out, "case {value}: {} break;", spell(arm))?;
                }
                write!(out, "}}")
            }
            Self::Call(function) => write!(out, "f{function}();"),
            Self::Break => write!(out, "break;"),
            Self::Continue => write!(out, "continue;"),
            Self::Return => write!(out, "return;"),
        }
    }
}

/// The lanes that have jumped out of some statements, other than by `return`.
#[derive(Default)]
struct Jumped {
    by_break: Mask,
    by_continue: Mask,
}

pub struct Wave<'a> {
    pub functions: &'a [Vec<Action>],
    pub variables: Vec<Words>,
}

fn lanes_where(active: Mask, holds: impl Fn(usize) -> bool) -> Mask {
    (0..LANES).filter(|&lane| holds(lane)).fold(0, |mask, lane| mask | 1 << lane) & active
}

fn has(mask: Mask, lane: usize) -> bool {
    mask >> lane & 1 == 1
}

impl Wave<'_> {
    pub fn call(&mut self, function: usize, active: Mask) {
        self.run(&self.functions[function], active, &mut Jumped::default());
    }

    fn evaluate(&self, term: &Term, active: Mask) -> Words {
        match term {
            Term::Number(number) => [*number; LANES],
            Term::Lane => array::from_fn(|lane| lane as u32),
            Term::Variable(index) => self.variables[*index],
            Term::Binary((_, apply), sides) => {
                let [left, right] = sides.each_ref().map(|side| self.evaluate(side, active));
                array::from_fn(|lane| apply(left[lane], right[lane]))
            }
            Term::Choice(parts) => {
                let chosen = self.test(&parts[0], active);
                let (yes, no) =
                    (self.evaluate(&parts[1], chosen), self.evaluate(&parts[2], active & !chosen));
                array::from_fn(|lane| if has(chosen, lane) { yes[lane] } else { no[lane] })
            }
            Term::Wave((_, gather), operand) => {
                let (operand, mut result) = (self.evaluate(operand, active), [0; LANES]);
                let lanes = (0..LANES).filter(|&lane| has(active, lane));
                let operands: Vec<_> = lanes.clone().map(|lane| operand[lane]).collect();
                lanes.enumerate().for_each(|(position, lane)| result[lane] = gather(&operands, position));
                result
            }
        }
    }

    fn test(&self, condition: &Term, active: Mask) -> Mask {
        let values = self.evaluate(condition, active);
        lanes_where(active, |lane| values[lane] != 0)
    }

    /// Gives the lanes that reach the end of `actions`.
    fn run(&mut self, actions: &[Action], active: Mask, jumped: &mut Jumped) -> Mask {
        actions
            .iter()
            .fold(active, |active, action| if active == 0 { 0 } else { self.act(action, active, jumped) })
    }

    fn act(&mut self, action: &Action, active: Mask, jumped: &mut Jumped) -> Mask {
        match action {
            Action::Assign(index, value) => {
                let (new, old) = (self.evaluate(value, active), self.variables[*index]);
                self.variables[*index] =
                    array::from_fn(|lane| if has(active, lane) { new[lane] } else { old[lane] });
                active
            }
            Action::If { condition, arms, .. } => {
                let chosen = self.test(condition, active);
                self.run(&arms[0], chosen, jumped) | self.run(&arms[1], active & !chosen, jumped)
            }
            Action::Loop { counter, bound, body, .. } => {
                let (bound, mut inside, mut outside) = (self.evaluate(bound, active), active, 0);
                for count in 0.. {
                    let (going_on, mut inner) =
                        (lanes_where(inside, |lane| count < bound[lane]), Jumped::default());
                    outside |= inside & !going_on;
                    if going_on == 0 {
                        break;
                    }
                    self.variables[*counter] = [count; LANES];
                    inside = self.run(body, going_on, &mut inner) | inner.by_continue;
                    outside |= inner.by_break;
                }
                outside
            }
            Action::Switch { selector, arms } => {
                let (selector, mut inner, mut after) =
                    (self.evaluate(selector, active), Jumped::default(), 0);
                for (value, arm) in arms.iter().enumerate() {
                    let chosen = lanes_where(active, |lane| selector[lane] as usize % arms.len() == value);
                    after |= self.run(arm, chosen, &mut inner);
                }
                jumped.by_continue |= inner.by_continue;
                after | inner.by_break
            }
            Action::Call(function) => {
                self.call(*function, active);
                active
            }
            Action::Break => {
                jumped.by_break |= active;
                0
            }
            Action::Continue => {
                jumped.by_continue |= active;
                0
            }
            Action::Return => 0,
        }
    }
}

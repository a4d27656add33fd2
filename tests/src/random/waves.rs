//! Makes random programs for a full wave, whose lanes take different paths between wave operations.
//!
//! They show whether a pass has moved, merged or repeated such an operation so that other lanes take part in it.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::lanes::{Action, Gathering, LANES, Operator, Term, VARIABLES, Wave, spell};

const ADD: Operator = ("+", u32::wrapping_add);
const MULTIPLY: Operator = ("*", u32::wrapping_mul);
const REMAINDER: Operator = ("%", |a, b| a % b);
const EQUAL: Operator = ("==", |a, b| (a == b).into());
const OPERATORS: [Operator; 5] =
    [ADD, MULTIPLY, ("^", |a, b| a ^ b), ("-", u32::wrapping_sub), ("<", |a, b| (a < b).into())];

fn sum(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, &value| sum.wrapping_add(value))
}

fn count_odd(values: &[u32]) -> u32 {
    values.iter().map(|value| value & 1).sum()
}

const GATHERINGS: [Gathering; 10] = [
    ("WaveActiveSum($)", |all, _| sum(all)),
    ("WaveActiveMax($)", |all, _| all.iter().fold(0, |most, &value| most.max(value))),
    ("WaveActiveBitXor($)", |all, _| all.iter().fold(0, |bits, value| bits ^ value)),
    ("WaveReadLaneFirst($)", |all, _| all[0]),
    ("WavePrefixSum($)", |all, own| sum(&all[..own])),
    ("WaveActiveCountBits($ & 1u)", |all, _| count_odd(all)),
    ("WavePrefixCountBits($ & 1u)", |all, own| count_odd(&all[..own])),
    ("WaveActiveAnyTrue($ & 1u)", |all, _| (count_odd(all) > 0).into()),
    ("WaveActiveAllEqual($)", |all, _| all.iter().all(|&value| value == all[0]).into()),
    ("WaveIsFirstLane() + $", |all, own| all[own].wrapping_add((own == 0).into())),
];

/// The most iterations of a loop.
const TRIPS: u32 = 3;

/// What statements may do where they stand.
#[derive(Clone, Default)]
struct Surroundings {
    may_break: bool,
    may_continue: bool,
    counters: Vec<usize>,
}

struct Maker<'a> {
    random: Rng,
    omitted: &'a BTreeSet<usize>,
    pieces: usize,
    variables: usize,
    functions: Vec<Vec<Action>>,
    /// Wave operations on what never changes. Repeating them under other lanes tempts value numbering.
    repeated: Vec<Term>,
}

/// The execution test of `seed` without the `omitted` statements, and the number of statements that there are.
pub fn program(seed: u64, omitted: &BTreeSet<usize>) -> (String, usize) {
    let random = Rng::with_seed(seed);
    let mut maker = Maker {
        random,
        omitted,
        pieces: 0,
        variables: VARIABLES,
        functions: Vec::new(),
        repeated: Vec::new(),
    };
    for operand in [Term::Lane, Term::Number(1)] {
        let gathering = maker.one_of(&GATHERINGS);
        maker.repeated.push(Term::Wave(gathering, operand.into()));
    }
    let mut text = String::new();
    for (index, (length, depth)) in [(2, 2), (5, 3)].into_iter().enumerate() {
        let body = maker.actions(length, depth, &Surroundings::default());
        text += &format!("void f{index}() {}\n", spell(&body));
        maker.functions.push(body);
    }
    let inputs: Vec<u32> = (0..VARIABLES * LANES).map(|_| maker.random.u32(..8)).collect();
    let mut wave = Wave { functions: &maker.functions, variables: vec![[0; LANES]; maker.variables] };
    wave.variables.as_flattened_mut()[..inputs.len()].copy_from_slice(&inputs);
    wave.call(1, u8::MAX);

    let list = |words: &[u32]| words.iter().map(|word| format!(" {word}")).collect::<String>();
    let each = |line: &dyn Fn(usize) -> String| (0..VARIABLES).map(line).collect::<String>();
    let source = format!(
        "// spirv flags: -fspv-target-env=vulkan1.1\nRWStructuredBuffer<uint> Out : register(u0);\n\
         StructuredBuffer<uint> In : register(t1); // data:{}\nstatic uint lane{};\n{text}\
         [numthreads({LANES}, 1, 1)]\nvoid main(uint index : SV_GroupIndex) {{\n    lane = index;\n{}    f1();\n{}}}\n// =>{}\n",
        list(&inputs),
        each(&|index| format!(", v{index}")),
        each(&|index| format!("    v{index} = In[{} + lane];\n", index * LANES)),
        each(&|index| format!("    Out[{} + lane] = v{index};\n", index * LANES)),
        list(wave.variables[..VARIABLES].as_flattened()),
    );
    (source, maker.pieces)
}

fn binary(operator: Operator, left: Term, right: Term) -> Term {
    Term::Binary(operator, [left, right].into())
}

impl Maker<'_> {
    fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.u32(..items.len() as u32) as usize].clone()
    }

    fn any_variable(&mut self) -> usize {
        self.random.u32(..VARIABLES as u32) as usize
    }

    fn term(&mut self, depth: u32, around: &Surroundings) -> Term {
        match self.random.u32(..if depth == 0 { 6 } else { 14 }) {
            0 => Term::Number(self.random.u32(..5)),
            1 => Term::Lane,
            2 if !around.counters.is_empty() => Term::Variable(self.one_of(&around.counters)),
            3 => self.one_of(&self.repeated.clone()),
            2..6 => Term::Variable(self.any_variable()),
            6..9 => {
                binary(self.one_of(&OPERATORS), self.term(depth - 1, around), self.term(depth - 1, around))
            }
            9 => {
                let condition = self.condition(around);
                Term::Choice([condition, self.term(depth - 1, around), self.term(depth - 1, around)].into())
            }
            _ => Term::Wave(self.one_of(&GATHERINGS), self.term(depth - 1, around).into()),
        }
    }

    fn condition(&mut self, around: &Surroundings) -> Term {
        let value = self.term(0, around);
        match self.random.u32(..4) {
            // The test of a waterfall loop.
            0 => binary(EQUAL, Term::Wave(GATHERINGS[3], value.clone().into()), value),
            1 => binary(REMAINDER, value, Term::Number(2)),
            _ => binary(REMAINDER, binary(ADD, value, Term::Lane), Term::Number(self.random.u32(2..4))),
        }
    }

    /// Up to `most` statements and maybe a jump, less those that are omitted.
    fn actions(&mut self, most: u32, depth: u32, around: &Surroundings) -> Vec<Action> {
        let (length, mut actions) = (self.random.u32(most / 2..=most), Vec::new());
        for position in 0..=length {
            let number = self.pieces;
            self.pieces += 1;
            let action = if position < length { Some(self.action(depth, around)) } else { self.jump(around) };
            actions.extend(action.filter(|_| !self.omitted.contains(&number)));
        }
        actions
    }

    fn jump(&mut self, around: &Surroundings) -> Option<Action> {
        match self.random.u32(..14) {
            0..3 if around.may_break => Some(Action::Break),
            3 if around.may_continue => Some(Action::Continue),
            4 => Some(Action::Return),
            _ => None,
        }
    }

    fn action(&mut self, depth: u32, around: &Surroundings) -> Action {
        match self.random.u32(if depth == 0 { 6 } else { 0 }..12) {
            0..3 => Action::If {
                hint: self.one_of(&["", "", "[branch] ", "[flatten] "]),
                condition: self.condition(around),
                arms: [2, 1].map(|most| self.actions(most, depth - 1, around)),
            },
            3 | 4 => self.any_loop(depth - 1, around),
            5 => {
                let (selector, inside) =
                    (self.term(1, around), Surroundings { may_break: true, ..around.clone() });
                let arms = (0..self.random.u32(2..4)).map(|_| self.actions(1, depth - 1, &inside));
                Action::Switch { selector, arms: arms.collect() }
            }
            6 if !self.functions.is_empty() => Action::Call(0),
            7 | 8 => Action::Assign(self.any_variable().max(1), self.term(2, around)),
            _ => {
                let scaled = binary(MULTIPLY, Term::Variable(0), Term::Number(31));
                Action::Assign(0, binary(ADD, scaled, self.term(2, around)))
            }
        }
    }

    fn any_loop(&mut self, depth: u32, around: &Surroundings) -> Action {
        let (bound, hint) = match self.random.bool() {
            true => (Term::Number(self.random.u32(1..=TRIPS)), self.one_of(&["", "[loop] ", "[unroll] "])),
            false => (binary(REMAINDER, self.term(1, around), Term::Number(TRIPS + 1)), ""),
        };
        let counter = self.variables;
        self.variables += 1;
        let counters = [&around.counters[..], &[counter]].concat();
        let body = self.actions(3, depth, &Surroundings { may_break: true, may_continue: true, counters });
        Action::Loop { hint, counter, bound, body }
    }
}

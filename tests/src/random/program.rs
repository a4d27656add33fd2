//! A whole program: its resources, globals and entry point, and the execution test that it becomes.

use std::collections::BTreeSet;

use super::generator::{GROUPS, Generator, Storage, Variable};
use super::machine::{Machine, Statement, Stop, join, pick};
use super::statements::define;
use super::types::{Numeric, Scalar, Type};

const HEADER: &str = "// spirv flags: -fvk-use-dx-layout
Texture2D<uint4> Texels : register(t0); // size: 8x8
Texture2D<float> Heights : register(t1); // size: 8x8
SamplerState Nearest : register(s2);
RWStructuredBuffer<uint> Out : register(u3);
static uint group, hash = 1;";

/// `run` holds the random statements, so that the hash is written even if they return early.
const ENTRY_POINT: &str = "[numthreads(1, 1, 1)]
void main(uint3 id : SV_GroupID) {
    group = id.x;
    run();
    Out[group] = hash;
}";

/// These fill their rows exactly.
const UNIFORMS: [(Scalar, usize); 5] =
    [(Scalar::Int, 4), (Scalar::Uint, 3), (Scalar::Bool, 1), (Scalar::Float, 2), (Scalar::Uint, 2)];

pub(super) const REGISTERS: usize = 7;

/// A well-defined program.
pub struct Program {
    /// An execution test, with the interpreter's results as its expected values.
    pub source: String,
    /// The bytes in an element of each structured buffer, by register.
    pub(super) strides: [usize; REGISTERS],
    seed: u64,
    omitted: BTreeSet<usize>,
    pieces: usize,
}

impl Program {
    pub fn new(seed: u64) -> Self {
        Self::without(seed, BTreeSet::new())
    }

    /// Leaves out the `omitted` pieces, and then each piece that turns out to do something undefined.
    fn without(seed: u64, mut omitted: BTreeSet<usize>) -> Self {
        loop {
            let mut generator = Generator::new(seed, &omitted);
            let (outcome, pieces) = (generator.program(), generator.pieces);
            match outcome {
                Ok((source, strides)) => return Self { source, strides, seed, omitted, pieces },
                Err(culprit) => omitted.insert(culprit),
            };
        }
    }

    /// Leaves out every piece without which the program `still_fails`.
    pub fn shrink(mut self, mut still_fails: impl FnMut(&Program) -> bool) -> Self {
        // Declarations can only go once their uses have.
        for piece in (0..self.pieces).chain((0..self.pieces).rev()) {
            let smaller = Self::without(self.seed, &self.omitted | &[piece].into());
            if smaller.source != self.source && still_fails(&smaller) {
                self = smaller;
            }
        }
        self
    }
}

/// Spells the value of a variable as the contents of a buffer.
fn contents(machine: &Machine, variable: &Variable, is_row_major: bool) -> String {
    let (mut words, mut start) = (Vec::new(), variable.address);
    for leaf in variable.ty.leaves() {
        let offsets = if is_row_major { (0..leaf.size()).collect() } else { leaf.by_columns() };
        words.extend(pick(&machine.memory[start..], &offsets).into_iter().map(|number| match leaf.scalar {
            Scalar::Float => format!("{number:?}"),
            _ => (number as i64 as i32).to_string(),
        }));
        start += leaf.size();
    }
    words.join(" ")
}

impl Generator<'_> {
    /// The source and the strides, or the number of a piece that does something undefined.
    fn program(&mut self) -> Result<(String, [usize; REGISTERS]), usize> {
        let is_row_major = self.one_in(3);
        let mut top = vec![Statement::constant(HEADER, ()), self.uniforms()];
        let hash = self.allocate("hash", Numeric::UINT.into(), Storage::Constant);
        self.machines.iter_mut().for_each(|machine| machine.memory[hash.address] = 1.0);
        self.variables.push(hash.clone());
        (0..self.below(3)).for_each(|_| top.push(self.any_struct()));
        self.choose_favourite();
        (0..self.below(4)).for_each(|_| top.push(self.optional(Statement::nothing, Self::any_static)));
        let input = self.buffer("In", Storage::Input, is_row_major, &mut top);
        let memory = self.buffer("Memory", Storage::Buffer, is_row_major, &mut top);
        let prologue = self.shared_memory(&mut top);
        (0..self.below(4)).for_each(|_| top.push(self.function(None)));
        top.push(self.run_function(prologue));

        let top = Statement::sequence(top);
        let flags = if is_row_major { "// flags: -Zpr\n" } else { "" };
        let mut source = format!("// groups: {GROUPS}\n{flags}{}\n{ENTRY_POINT}\n", top.text);
        for machine in &mut self.machines {
            if let Err(Stop::Undefined(culprit)) = top.run(machine) {
                return Err(culprit.expect("whatever can be undefined is optional"));
            }
            let (hash, memory) = (machine.memory[hash.address], contents(machine, &memory, is_row_major));
            source += &format!("// => {hash}\n// expect Memory: {memory}\n");
        }
        let stride = |buffer: &Variable| 4 * buffer.ty.parts()[0].size();
        Ok((source, [0, 0, 0, 4, 0, stride(&input), stride(&memory)]))
    }

    fn uniforms(&mut self) -> Statement {
        let (mut members, mut data) = (String::new(), Vec::new());
        let table = Type::Array(Type::from(Numeric::vector(Scalar::Float, 4)).into(), 3);
        let vectors = UNIFORMS.map(|(scalar, width)| Numeric::vector(scalar, width).into());
        for ty in [table].into_iter().chain(vectors) {
            let variable = self.allocate("c#", ty, Storage::Constant);
            let value: Vec<_> =
                variable.ty.scalars().into_iter().map(|scalar| self.any_number(scalar)).collect();
            self.machines.iter_mut().for_each(|machine| machine.write(&variable.addresses(), &value));
            members += &format!("    {};\n", variable.ty.declare(&variable.name));
            data.push(contents(&self.machines[0], &variable, true));
            self.variables.push(variable);
        }
        Statement::constant(
            format!("cbuffer Uniforms : register(b4) {{ // data: {}\n{members}}};", data.join(" ")),
            (),
        )
    }

    /// Declares a struct of `members`, with that many `methods`.
    fn define_struct(&mut self, members: Vec<Type>, methods: usize) -> (Type, Statement) {
        let name = format!("S{}", self.structs.len());
        let declare =
            |(index, ty): (usize, &Type)| Statement::constant(ty.declare(&format!("m{index}")) + ";", ());
        let mut lines: Vec<_> = members.iter().enumerate().map(declare).collect();
        let ty = Type::Struct(name.as_str().into(), members.into());
        lines.extend((0..methods).map(|_| self.function(Some(&ty))));
        self.structs.push(ty.clone());
        (ty, Statement::constant(join(&lines, "\n"), ()).braced().within(&format!("struct {name} $;")))
    }

    fn any_struct(&mut self) -> Statement {
        let (members, methods) = ((0..=self.below(3)).map(|_| self.any_type(4)).collect(), self.below(2));
        self.define_struct(members, methods).1
    }

    fn any_static(&mut self) -> Statement {
        let ty = self.any_type(12);
        if self.one_in(2) {
            return self.declaration("s#", ty, Storage::Static).within("static $");
        }
        let ty = if ty.size() <= 4 { Type::Array(ty.into(), 2 + self.below(4)) } else { ty };
        let value = self.initialiser(&ty, &mut Self::literal);
        let table = self.allocate("t#", ty, Storage::Constant);
        self.variables.push(table.clone());
        define(&table, value).within("static const $")
    }

    /// Declares a structured buffer, in which each group has two elements.
    fn buffer(
        &mut self,
        name: &str,
        storage: Storage,
        is_row_major: bool,
        top: &mut Vec<Statement>,
    ) -> Variable {
        let mut members = vec![Numeric::UINT.into(), self.any_type(6), self.any_type(6)];
        self.random.shuffle(&mut members);
        let (element, definition) = self.define_struct(members, 0);
        let (kind, register) = if storage == Storage::Input { ("", "t5") } else { ("RW", "u6") };
        let mut text =
            format!("{kind}StructuredBuffer<{}> {name} : register({register});", element.declare(""));
        let variable = self.allocate(name, Type::Array(element.into(), 2), storage);
        for group in 0..GROUPS {
            let value: Vec<_> =
                variable.ty.scalars().into_iter().map(|scalar| self.any_number(scalar)).collect();
            self.machines[group].write(&variable.addresses(), &value);
            text += &format!("\n// data: {}", contents(&self.machines[group], &variable, is_row_major));
        }
        top.extend([definition, Statement::constant(text, ())]);
        self.variables.push(variable.clone());
        variable
    }

    /// Sometimes declares a `groupshared` variable. Returns the statement that fills it.
    fn shared_memory(&mut self, top: &mut Vec<Statement>) -> Statement {
        if self.below(3) > 0 {
            return Statement::nothing();
        }
        let ty = Type::Array(self.any_type(3).into(), 2 + self.below(2));
        let value = self.scope(|this| {
            this.context.is_pure = true;
            this.value(&ty, 0)
        });
        let variable = self.allocate("shared#", ty, Storage::Shared);
        top.push(Statement::constant(format!("groupshared {};", variable.ty.declare(&variable.name)), ()));
        self.variables.push(variable.clone());
        Statement::of(variable.whole().assign(value))
    }

    fn run_function(&mut self, prologue: Statement) -> Statement {
        let globals = self.variables.len();
        self.budget = 0;
        let mut statements = vec![prologue];
        statements.extend(self.locals(3));
        statements.extend(self.spare_arguments());
        let changing = |variable: &&Variable| matches!(variable.storage, Storage::Static | Storage::Shared);
        let mut observed: Vec<_> = self.variables.iter().filter(changing).cloned().collect();
        observed.extend_from_slice(&self.variables[globals..]);
        self.budget = self.cost + 60 + self.below(200);
        statements.extend(self.statements(20, 4));
        statements.extend(observed.iter().map(|variable| self.observation(variable)));
        Statement::sequence(statements).braced().within("void run() $")
    }
}

//! A whole program: its resources, globals and entry point, and the execution test that it becomes.

use std::collections::BTreeSet;

use super::generator::{GROUPS, Generator, Storage, Variable};
use super::layout::{Layout, Packing};
use super::machine::{Machine, Statement, Stop, join, pick};
use super::memory::RAW;
use super::types::{Numeric, Scalar, Type};
use super::waves;

const HEADER: &str = "// spirv flags: -fvk-use-dx-layout -fspv-target-env=vulkan1.1
Texture2D<uint4> Texels : register(t0); // size: 8x8
Texture2D<float> Heights : register(t1); // size: 8x8
SamplerState Nearest : register(s2);
RWStructuredBuffer<uint> Out : register(u3);
static uint group, hash = 1;
template<typename T> T same(T value) { return value; }
template<typename T> T both_words(T value) { return value + (value >> 32); }
template<typename T, int N> struct Nest {
    Nest<T, N - 1> inner;
    static Nest wrap(T value) { Nest whole = { value }; return whole; }
    static T pass(T value) { return Nest<T, N - 1>::pass(value); }
};
template<typename T> struct Nest<T, 0> { T value; static T pass(T value) { return value; } };";

/// `run` holds the random statements, so that the hash is written even if they return early.
const ENTRY_POINT: &str = "[numthreads(1, 1, 1)]
void main(uint3 id : SV_GroupID) {
    group = id.x;
    run();
    Out[group] = hash;
}";

const ALL_WIDTHS: &str = "// profile: cs_6_2\n// flags: -enable-16bit-types\n";

pub(super) const REGISTERS: usize = 8;

/// How many threads a program's groups have. Each has a generator of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    /// One, and most of the language.
    One,
    /// A full wave, and only control flow and wave operations on `uint`.
    Wave,
}

/// A well-defined program.
pub struct Program {
    /// An execution test, with the interpreter's results as its expected values.
    pub source: String,
    /// The bytes in an element of each buffer, by register.
    pub(super) strides: [usize; REGISTERS],
    pub(super) threads: Threads,
    seed: u64,
    omitted: BTreeSet<usize>,
    pieces: usize,
}

impl Program {
    pub fn new(threads: Threads, seed: u64) -> Self {
        Self::without(threads, seed, BTreeSet::new())
    }

    /// Leaves out the `omitted` pieces, and then each piece that turns out to do something undefined.
    fn without(threads: Threads, seed: u64, mut omitted: BTreeSet<usize>) -> Self {
        if threads == Threads::Wave {
            let (source, pieces) = waves::program(seed, &omitted);
            return Self { source, strides: [0; REGISTERS], threads, seed, omitted, pieces };
        }
        loop {
            let mut generator = Generator::new(seed, &omitted);
            let (outcome, pieces) = (generator.program(), generator.pieces);
            match outcome {
                Ok((source, strides)) => return Self { source, strides, threads, seed, omitted, pieces },
                Err(culprit) => omitted.insert(culprit),
            };
        }
    }

    /// Leaves out every piece without which the program `still_fails`.
    pub fn shrink(mut self, mut still_fails: impl FnMut(&Program) -> bool) -> Self {
        // Declarations can only go once their uses have.
        for piece in (0..self.pieces).chain((0..self.pieces).rev()) {
            let smaller = Self::without(self.threads, self.seed, &self.omitted | &[piece].into());
            if smaller.source != self.source && still_fails(&smaller) {
                self = smaller;
            }
        }
        self
    }
}

/// Spells the value of a variable as the contents of a buffer.
fn contents(machine: &Machine, variable: &Variable, packing: Packing) -> String {
    packing.layout(&variable.ty).spell(&variable.ty, &pick(&machine.memory, &variable.addresses()))
}

impl Generator<'_> {
    /// The source and the strides, or the number of a piece that does something undefined.
    fn program(&mut self) -> Result<(String, [usize; REGISTERS]), usize> {
        let is_row_major = self.one_in(3);
        let packing = Packing { has_rows: false, is_row_major };
        let mut top = vec![Statement::constant(HEADER, ())];
        let hash = self.allocate("hash", Numeric::UINT.into(), Storage::Constant);
        self.machines.iter_mut().for_each(|machine| machine.memory[hash.address] = 1.0);
        self.variables.push(hash.clone());
        (0..self.below(3)).for_each(|_| top.push(self.any_struct()));
        self.choose_favourite();
        self.uniforms(Packing { has_rows: true, ..packing }, &mut top);
        top.extend(self.one_in(2).then(|| self.enumeration()));
        top.extend(self.one_in(3).then(|| self.bit_fields()));
        (0..self.below(4)).for_each(|_| top.push(self.optional(Statement::nothing, Self::any_static)));
        let input = self.buffer("In", Storage::Input, packing, &mut top);
        let memory = self.buffer("Memory", Storage::Buffer, packing, &mut top);
        let raw = self.raw_buffer(&mut top);
        let prologue = self.shared_memory(&mut top);
        (0..self.below(4)).for_each(|_| top.push(self.function(None)));
        top.push(self.run_function(prologue));

        let top = Statement::sequence(top);
        let flags = [(is_row_major, "// flags: -Zpr\n"), (self.has_all_widths, ALL_WIDTHS)];
        let flags: String =
            flags.into_iter().filter_map(|(is_given, lines)| is_given.then_some(lines)).collect();
        let mut source = format!("// groups: {GROUPS}\n{flags}{}\n{ENTRY_POINT}\n", top.text);
        for machine in &mut self.machines {
            if let Err(Stop::Undefined(culprit)) = top.run(machine) {
                return Err(culprit.expect("whatever can be undefined is optional"));
            }
            let (hash, memory) = (machine.memory[hash.address], contents(machine, &memory, packing));
            let raw = contents(machine, &raw, RAW);
            source += &format!("// => {hash}\n// expect Memory: {memory}\n// expect Raw: {raw}\n");
        }
        let stride = |buffer: &Variable| packing.layout(&buffer.ty.parts()[0]).size;
        Ok((source, [0, 0, 0, 4, 0, stride(&input), stride(&memory), 1]))
    }

    fn any_value(&mut self, ty: &Type) -> Vec<f64> {
        ty.scalars().into_iter().map(|scalar| self.any_number(scalar)).collect()
    }

    /// Declares a constant buffer, whose members lie as those of a struct would.
    fn uniforms(&mut self, packing: Packing, top: &mut Vec<Statement>) {
        let mut types: Vec<_> = (0..4 + self.below(4)).map(|_| self.any_type(9)).collect();
        // Where a matrix of `bool` or of another width lies differs between the targets, as it does under DXC.
        types.retain(|ty| {
            ty.leaves().iter().all(|leaf| {
                !leaf.is_matrix() || matches!(leaf.scalar, Scalar::Int | Scalar::Uint | Scalar::Float)
            })
        });
        types.push(Numeric::UINT.into());
        let (mut members, mut values) = (String::new(), Vec::new());
        for ty in &types {
            let (variable, value) = (self.allocate("c#", ty.clone(), Storage::Constant), self.any_value(ty));
            self.machines.iter_mut().for_each(|machine| machine.write(&variable.addresses(), &value));
            members += &format!("    {};\n", ty.declare(&variable.name));
            values.extend(value);
            self.variables.push(variable);
        }
        let block = Type::Struct("".into(), types.into());
        let Layout { offsets, size } = packing.layout(&block);
        // A load reads a whole row.
        let data = Layout { offsets, size: size.next_multiple_of(16) }.spell(&block, &values);
        top.push(Statement::constant(
            format!("cbuffer Uniforms : register(b4) {{ // data: {data}\n{members}}};"),
            (),
        ));
    }

    /// Declares an enum, some of whose enumerators take the number after the one before.
    fn enumeration(&mut self) -> Statement {
        let (mut list, mut next) = (String::new(), 0);
        for index in 0..2 + self.below(3) {
            let given = self.one_in(2).then(|| self.random.i32(-20..20));
            let number = given.unwrap_or(next);
            list += &given.map_or(format!("E{index}, "), |number| format!("E{index} = {number}, "));
            self.enumerators.push((format!("Mode::E{index}"), number.into()));
            next = number + 1;
        }
        let kind = self.one_of(&["enum", "enum class"]);
        Statement::constant(format!("{kind} Mode : int {{ {list}}};"), ())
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
        table.define(value).within("static const $")
    }

    /// Declares a structured buffer, in which each group has two elements.
    fn buffer(
        &mut self,
        name: &str,
        storage: Storage,
        packing: Packing,
        top: &mut Vec<Statement>,
    ) -> Variable {
        let element = self.element(top);
        let (kind, register) = if storage == Storage::Input { ("", "t5") } else { ("RW", "u6") };
        let text = format!("{kind}StructuredBuffer<{}> {name} : register({register});", element.declare(""));
        let variable = self.allocate(name, Type::Array(element.into(), 2), storage);
        top.push(self.fill(text, &variable, packing));
        self.variables.push(variable.clone());
        variable
    }

    fn raw_buffer(&mut self, top: &mut Vec<Statement>) -> Variable {
        self.has_matrices = false;
        let element = self.element(top);
        self.has_matrices = true;
        let variable = self.allocate("Raw", element, Storage::Buffer);
        top.push(self.fill("RWByteAddressBuffer Raw : register(u7);".into(), &variable, RAW));
        self.raw.insert(variable).clone()
    }

    /// Declares a struct for a buffer to hold, with a word for atomic operations.
    fn element(&mut self, top: &mut Vec<Statement>) -> Type {
        let mut members = vec![Numeric::UINT.into(), self.any_type(6), self.any_type(6)];
        self.random.shuffle(&mut members);
        let (element, definition) = self.define_struct(members, 0);
        top.push(definition);
        element
    }

    /// Gives each group's part of a buffer its first value, and adds those to the buffer's `declaration`.
    fn fill(&mut self, mut declaration: String, variable: &Variable, packing: Packing) -> Statement {
        for group in 0..GROUPS {
            let value = self.any_value(&variable.ty);
            self.machines[group].write(&variable.addresses(), &value);
            declaration += &format!("\n// data: {}", contents(&self.machines[group], variable, packing));
        }
        Statement::constant(declaration, ())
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
        let changing = |variable: &&Variable| {
            matches!(variable.storage, Storage::Static | Storage::BitField | Storage::Shared)
        };
        let mut observed: Vec<_> = self.variables.iter().filter(changing).cloned().collect();
        observed.extend_from_slice(&self.variables[globals..]);
        self.budget = self.cost + 60 + self.below(200);
        statements.extend(self.statements(20, 4));
        statements.extend(observed.iter().map(|variable| self.observation(variable)));
        Statement::sequence(statements).braced().within("void run() $")
    }
}

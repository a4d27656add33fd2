//! What the generator knows at a point in a program, and its simplest choices: types, numbers and places.

use std::collections::BTreeSet;
use std::rc::Rc;

use fastrand::Rng;

use super::functions::Function;
use super::machine::{Code, Expr, Machine, Place, Statement, Stop};
use super::types::{Numeric, Scalar, Type};

/// Each group has one thread and its own inputs, so one compilation is tried along several paths.
pub const GROUPS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Local,
    Static,
    Shared,
    /// A read-only buffer, of which each group sees an array of its own.
    Input,
    /// A writable buffer, shared out in the same way.
    Buffer,
    /// A field of a `static`, which cannot be passed as `out` or `inout`.
    BitField,
    Constant,
    /// A loop counter that stays below this bound.
    Counter(usize),
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    pub address: usize,
}

impl Variable {
    pub fn addresses(&self) -> Vec<usize> {
        (self.address..self.address + self.ty.size()).collect()
    }

    pub fn whole(&self) -> Place {
        Place::constant(&self.name, self.addresses())
    }

    pub fn define(&self, value: Expr) -> Statement {
        let text = format!("{} = {};", self.ty.declare(&self.name), value.text);
        Statement::of(self.whole().assign(value)).within(&text)
    }

    pub fn is_buffer(&self) -> bool {
        matches!(self.storage, Storage::Input | Storage::Buffer)
    }

    /// Whether other threads could see it.
    pub fn is_memory(&self) -> bool {
        matches!(self.storage, Storage::Shared | Storage::Buffer)
    }

    pub fn offers(&self, part: &Type) -> bool {
        self.ty.contains(part) && !(self.is_buffer() && self.ty == *part)
    }
}

/// What statements may do where they stand.
#[derive(Clone, Default)]
pub struct Context {
    pub result: Option<Type>,
    /// Nothing but locals may change, so calls are safe in operands whose order is unspecified.
    pub is_pure: bool,
    pub may_break: bool,
    pub may_continue: bool,
}

pub struct Generator<'a> {
    pub random: Rng,
    omitted: &'a BTreeSet<usize>,
    /// How many pieces that can be left out have been made.
    pub pieces: usize,
    /// Roughly the number of instructions so far, once calls are inlined and loops unrolled.
    pub cost: usize,
    /// The cost at which blocks stop growing.
    pub budget: usize,
    /// Whether the function so far reaches a variable that [`Variable::is_memory`].
    pub uses_memory: bool,
    /// What each group starts with.
    pub machines: Vec<Machine>,
    /// Whether the program has 16- and 64-bit types.
    pub has_all_widths: bool,
    /// Whether the types being chosen may hold matrices.
    pub has_matrices: bool,
    /// What each group keeps in the raw buffer.
    pub raw: Option<Variable>,
    /// The names and values of the enumerators.
    pub enumerators: Vec<(String, f64)>,
    pub structs: Vec<Type>,
    /// A type that this program uses much, so that whole values of it are copied, passed and combined.
    pub favourite: Type,
    pub functions: Vec<Rc<Function>>,
    pub variables: Vec<Variable>,
    /// Expressions that are still in scope. Repeating them gives value numbering something to get wrong.
    pub seen: Vec<(Type, Expr)>,
    pub context: Context,
}

impl<'a> Generator<'a> {
    pub fn new(seed: u64, omitted: &'a BTreeSet<usize>) -> Self {
        Self {
            random: Rng::with_seed(seed),
            omitted,
            pieces: 0,
            cost: 0,
            budget: 0,
            uses_memory: false,
            machines: vec![Machine::default(); GROUPS],
            has_all_widths: seed % 3 == 2,
            has_matrices: true,
            raw: None,
            enumerators: Vec::new(),
            structs: Vec::new(),
            favourite: Numeric::UINT.into(),
            functions: Vec::new(),
            variables: Vec::new(),
            seen: Vec::new(),
            context: Context::default(),
        }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.random.u32(..bound as u32) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// Any of the items, but more often a late one.
    pub fn recent<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items: Vec<T> = items.into_iter().collect();
        let count = items.len().max(1);
        items.into_iter().nth(self.below(count).max(self.below(count)))
    }

    /// Makes a piece, which `stand_in` replaces if it is omitted. No later choice depends on that.
    pub fn optional<T: 'static>(
        &mut self,
        stand_in: impl FnOnce() -> Code<T>,
        make: impl FnOnce(&mut Self) -> Code<T>,
    ) -> Code<T> {
        let number = self.pieces;
        self.pieces += 1;
        let mut piece = make(self);
        if self.omitted.contains(&number) {
            return stand_in();
        }
        Code::new(std::mem::take(&mut piece.text), move |machine| match piece.run(machine) {
            Err(Stop::Undefined(None)) => Err(Stop::Undefined(Some(number))),
            outcome => outcome,
        })
    }

    /// Forgets afterwards what `make` declares, and what it changes in the context.
    pub fn scope<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, seen, context) = (self.variables.len(), self.seen.len(), self.context.clone());
        let made = make(self);
        self.variables.truncate(variables);
        self.seen.truncate(seen);
        self.context = context;
        made
    }

    /// A new variable, not yet in scope. A `#` in the name becomes a number that makes it unique.
    pub fn allocate(&mut self, name: &str, ty: Type, storage: Storage) -> Variable {
        let address = self.machines[0].memory.len();
        self.machines.iter_mut().for_each(|machine| machine.memory.resize(address + ty.size(), 0.0));
        Variable { name: name.replace('#', &address.to_string()), ty, storage, address }
    }

    pub fn named(&self, name: &str) -> Variable {
        self.variables.iter().find(|variable| variable.name == name).expect("it is declared first").clone()
    }

    pub fn any_scalar(&mut self) -> Scalar {
        use Scalar::*;
        if self.has_all_widths && self.below(3) > 0 {
            return self.one_of(&[Int16, Uint16, Half, Int64, Uint64, Double]);
        }
        self.one_of(&[Bool, Int, Int, Uint, Uint, Float, Float])
    }

    pub fn any_numeric(&mut self) -> Numeric {
        let scalar = self.any_scalar();
        match self.below(10) {
            0 => {
                let (rows, columns) = self.one_of(&[(2, 2), (2, 2), (2, 3), (3, 2), (3, 3), (2, 4), (4, 2)]);
                Numeric { scalar: self.one_of(&[scalar, Scalar::Float]), rows, columns }
            }
            1..5 => Numeric::vector(scalar, self.one_of(&[2, 2, 3, 4])),
            _ => Numeric::vector(scalar, 1),
        }
    }

    /// A type of at most `size` numbers.
    pub fn any_type(&mut self, size: usize) -> Type {
        let ty = match self.below(12) {
            0 | 1 if size >= 4 => {
                let length = 2 + self.below(3);
                Type::Array(self.any_type(size / length).into(), length)
            }
            2 if !self.structs.is_empty() => self.one_of(&self.structs.clone()),
            3..7 => self.favourite.clone(),
            _ => self.any_numeric().into(),
        };
        let fits =
            ty.size() <= size && (self.has_matrices || !ty.leaves().iter().any(|leaf| leaf.is_matrix()));
        if fits { ty } else { self.any_type(size) }
    }

    pub fn choose_favourite(&mut self) {
        self.favourite = self.any_numeric().into();
        self.favourite = self.any_type(8);
        if self.favourite.size() <= 2 && self.below(3) > 0 {
            self.favourite = Type::Array(self.favourite.clone().into(), 2 + self.below(3));
        }
    }

    /// Mostly small, with the values that identities and overflows hinge on.
    pub fn any_number(&mut self, scalar: Scalar) -> f64 {
        let integer = match (scalar, self.below(8)) {
            (Scalar::Bool, choice) => return (choice < 4).into(),
            (_, 0..3) if scalar.is_float() => return self.one_of(&[0.0, 1.0, -1.0, 2.0, 0.5]),
            (_, 3..5) if scalar.is_float() => return f64::from(self.random.i32(-16..16)) / 4.0,
            _ if scalar.is_float() => self.random.i64(-6..10),
            (_, 0 | 1) => self.one_of(&[0, 1, -1, 2]),
            (_, 2) => (1 << self.below((8 * scalar.bytes()).min(40) + 1)) - self.random.i64(0..2),
            (_, 3) => self.random.i64(..) >> 24,
            _ if scalar.is_unsigned() => self.random.i64(1..12),
            _ => self.random.i64(-8..12),
        };
        scalar.wrap(integer).unwrap_or(integer.abs() as f64)
    }

    pub fn may_write(&self, variable: &Variable) -> bool {
        match variable.storage {
            Storage::Local => true,
            Storage::Static | Storage::BitField | Storage::Shared | Storage::Buffer => !self.context.is_pure,
            Storage::Input | Storage::Constant | Storage::Counter(_) => false,
        }
    }

    pub fn find(&mut self, suits: impl Fn(&Self, &Variable) -> bool) -> Option<Variable> {
        let found: Vec<_> =
            (0..self.variables.len()).filter(|&index| suits(self, &self.variables[index])).collect();
        // Buffers have parts of most types, and would crowd out the variables that passes can see through.
        let choices = [0; 2].map(|_| self.recent(found.clone()).map(|index| self.variables[index].clone()));
        choices.into_iter().flatten().min_by_key(Variable::is_buffer)
    }

    /// A type that [`Variable::offers`].
    pub fn any_part(&mut self, variable: &Variable) -> Type {
        let mut part = variable.ty.clone();
        while !variable.offers(&part) || self.below(3) > 0 {
            part = match part {
                Type::Numeric(numeric) => {
                    return Numeric::vector(numeric.scalar, 1 + self.below(numeric.columns)).into();
                }
                _ => self.one_of(&part.parts()),
            };
        }
        part
    }

    /// A part of a variable. Its indices are expressions of at most `depth` levels.
    pub fn place(&mut self, variable: &Variable, part: &Type, depth: usize) -> Place {
        let mut path = self.path(&variable.ty, part, depth);
        if variable.is_buffer() {
            path.text.insert_str(1, &format!("group * {} + ", variable.ty.parts().len()));
        }
        self.cost += if variable.storage == Storage::Local { 0 } else { 2 * part.size() };
        self.uses_memory |= variable.is_memory();
        variable.whole().then(path)
    }

    /// The members, indices and swizzles that lead from `whole` to a `part` that it contains.
    pub fn path(&mut self, whole: &Type, part: &Type, depth: usize) -> Place {
        let (step, rest): (Place, Type) = match (whole, part) {
            (&Type::Numeric(whole), &Type::Numeric(part))
                if whole != part || whole.rows == 1 && whole.columns > 1 && self.one_in(3) =>
            {
                if whole.is_matrix() && part.columns <= whole.columns && self.below(3) > 0 {
                    (self.subscript(whole.rows, whole.columns, depth), Numeric { rows: 1, ..whole }.into())
                } else if !whole.is_matrix() && part.size() == 1 && self.one_in(3) {
                    return self.subscript(whole.columns, 1, depth);
                } else {
                    return self.swizzle(whole, part.columns);
                }
            }
            _ if whole == part => return Place::constant("", (0..whole.size()).collect()),
            (Type::Array(element, length), _) => {
                (self.subscript(*length, element.size(), depth), Type::clone(element))
            }
            _ => {
                let members = whole.parts();
                let fitting: Vec<_> = (0..members.len()).filter(|&at| members[at].contains(part)).collect();
                let index = self.one_of(&fitting);
                let start: usize = members[..index].iter().map(Type::size).sum();
                let offsets = (start..start + members[index].size()).collect();
                (Place::constant(format!(".m{index}"), offsets), members[index].clone())
            }
        };
        step.then(self.path(&rest, part, depth))
    }

    fn subscript(&mut self, length: usize, stride: usize, depth: usize) -> Place {
        self.index(length, depth).map("[$]", move |index| {
            let start = index[0] as usize * stride;
            Ok((start..start + stride).collect())
        })
    }

    /// Names no component twice, so that it can be assigned to.
    fn swizzle(&mut self, whole: Numeric, width: usize) -> Place {
        let mut offsets: Vec<_> = (0..whole.size()).collect();
        self.random.shuffle(&mut offsets);
        offsets.truncate(width);
        let name = |&at: &usize| match whole.rows {
            1 => "xyzw"[at..=at].into(),
            _ => format!("_m{}{}", at / whole.columns, at % whole.columns),
        };
        Place::constant(format!(".{}", offsets.iter().map(name).collect::<String>()), offsets)
    }

    /// An integer from 0 up to `length`. At depth 0, no side effect can change it.
    pub fn index(&mut self, length: usize, depth: usize) -> Expr {
        let fits =
            |_: &Self, variable: &Variable| matches!(variable.storage, Storage::Counter(n) if n <= length);
        match (self.find(fits), self.below(4)) {
            (Some(counter), 0..3) => counter.whole().read(),
            (_, 2 | 3) if depth > 0 => self.remainder(length, depth - 1),
            _ => {
                let index = self.below(length);
                Expr::constant(index.to_string(), vec![index as f64])
            }
        }
    }

    /// A `uint` below `bound`.
    pub fn remainder(&mut self, bound: usize, depth: usize) -> Expr {
        self.cost += 4;
        let value = self.number(Numeric::UINT, depth);
        value.map(&format!("($ % {bound}u)"), move |value| Ok(vec![value[0] % bound as f64]))
    }
}

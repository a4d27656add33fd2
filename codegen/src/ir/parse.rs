//! Reads the text that `print` writes, for tests. It builds exactly what is written and folds nothing.
//!
//! Values and labels may have any names. The last function is the entry point. The text says nothing of
//! layouts or signatures, so buffers have no offsets, and inputs and outputs cannot be declared.

use rustc_hash::FxHashMap;
use stdlib::{Numeric, Op, ResourceKind, Scalar};

use super::interface::{HandleType, Resource};
use super::print::{FLAGS, HINTS, OPCODES, SPACES, slot_name};
use super::*;

type TextResult<T> = Result<T, String>;

impl std::str::FromStr for Module {
    type Err = String;

    fn from_str(text: &str) -> TextResult<Module> {
        let mut parser = TextParser { tokens: tokens(text), ..TextParser::default() };
        while parser.skip_lines() {
            parser.declaration()?;
        }
        let TextParser { types, mut interface, globals, mut functions, .. } = parser;
        let main = functions.ids().last().ok_or("there is no function")?;
        let entry = EntryPoint::new(functions[main].name.clone(), Span::NONE, stdlib::Stage::Pixel);
        functions[main].entry = Some(interface.entry_points.push(entry));
        let entry_code = [EntryCode { main, patch_constants: None }].into_iter().collect();
        Ok(Module {
            types,
            interface,
            globals,
            functions,
            entry_code,
            export_code: Arena::default(),
            refusals: Vec::new(),
            debug: Default::default(),
        })
    }
}

/// Words, punctuation marks and line ends, last first. A `;` ends a line too.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || "_.%^@$-".contains(c);
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let length =
            if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        tokens.push(if first == '\n' { ";" } else { &rest[..length] });
        rest = rest[length..].trim_start_matches(' ');
    }
    tokens.reverse();
    tokens
}

fn find<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table.iter().find(|row| row.1 == name).map(|row| row.0)
}

fn number<T: std::str::FromStr>(word: &str) -> TextResult<T> {
    word.parse().map_err(|_| format!("`{word}` is not a number"))
}

#[derive(Default)]
struct TextParser<'a> {
    tokens: Vec<&'a str>,
    types: Types,
    interface: Interface,
    globals: Arena<GlobalId, Global>,
    functions: Arena<FunctionId, Function>,
    structs: FxHashMap<&'a str, Type>,
    /// What each `@name` stands for.
    outside: FxHashMap<&'a str, (Opcode, Type)>,
    function: Function,
    values: FxHashMap<&'a str, Value>,
    labels: FxHashMap<&'a str, Label>,
}

impl<'a> TextParser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.last().copied().unwrap_or("")
    }

    fn next(&mut self) -> &'a str {
        self.tokens.pop().unwrap_or("")
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn expect(&mut self, token: &str) -> TextResult<()> {
        if self.eat(token) { Ok(()) } else { Err(format!("expected `{token}`, not `{}`", self.peek())) }
    }

    /// Skips line ends. Returns whether any token follows.
    fn skip_lines(&mut self) -> bool {
        while self.eat(";") {}
        !self.tokens.is_empty()
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> TextResult<T>) -> TextResult<Vec<T>> {
        let mut items = Vec::new();
        while !matches!(self.peek(), "" | ";" | ")" | "{" | "}" | "[") && (items.is_empty() || self.eat(","))
        {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn between<T>(
        &mut self,
        [open, close]: [&str; 2],
        inner: impl FnOnce(&mut Self) -> TextResult<T>,
    ) -> TextResult<T> {
        self.expect(open)?;
        let parsed = inner(self)?;
        self.expect(close).map(|()| parsed)
    }

    fn declaration(&mut self) -> TextResult<()> {
        let (keyword, name) = (self.next(), self.next());
        match keyword {
            "fn" => return self.function(name),
            "struct" => {
                let members = self.between(["{", "}"], |this| this.list(Self::ty))?;
                let ty = self.types.intern(TypeKind::Struct { name: name.into(), members: members.into() });
                self.structs.insert(name, ty);
                return Ok(());
            }
            _ => self.expect(":")?,
        }
        let (ty, bare) = (self.ty()?, name.trim_start_matches('@').to_owned());
        let meaning = match find(&SPACES, keyword) {
            Some(space @ (Space::Private | Space::Shared)) => {
                let ty = self.types.pointer_to(space, ty);
                (Opcode::Global(self.globals.push(Global { name: bare, ty, span: Span::NONE })), ty)
            }
            _ if keyword == "resource" => (Opcode::Binding(self.resource(bare, ty)?), ty),
            _ => return Err(format!("`{keyword}` starts no declaration")),
        };
        self.outside.insert(name, meaning);
        Ok(())
    }

    fn resource(&mut self, name: String, mut ty: Type) -> TextResult<ResourceId> {
        let mut dimensions = Vec::new();
        while let TypeKind::Array(element, length) = self.types.kind(ty) {
            dimensions.push(length);
            ty = element;
        }
        Ok(self.interface.resources.push(Resource {
            name,
            handle: self.types.handle(ty).ok_or("a resource is made of handles")?,
            dimensions,
            is_coherent: false,
            is_reorder_coherent: false,
            is_block: false,
            read_offsets: Vec::new(),
            origin: Default::default(),
            register: (None, None),
            vulkan: Default::default(),
            span: Span::NONE,
            is_used: false,
            has_counter: false,
            place: None,
            counter_place: None,
        }))
    }

    fn ty(&mut self) -> TextResult<Type> {
        let space = find(&SPACES, self.peek()).inspect(|_| _ = self.next()).unwrap_or(Space::Private);
        let innermost = self.named_type()?;
        let mut lengths = Vec::new();
        while self.peek() == "[" {
            let length = |this: &mut Self| (this.peek() != "]").then(|| number(this.next())).transpose();
            lengths.push(self.between(["[", "]"], length)?);
        }
        let ty =
            lengths.into_iter().rfold(innermost, |ty, length| self.types.intern(TypeKind::Array(ty, length)));
        Ok(if self.eat("*") { self.types.pointer_to(space, ty) } else { ty })
    }

    fn named_type(&mut self) -> TextResult<Type> {
        if self.peek() == "(" {
            let members = self.between(["(", ")"], |this| this.list(Self::ty))?;
            return Ok(self.types.tuple(&members));
        }
        match self.next() {
            "handle" => self.between(["<", ">"], |this| {
                let kind = ResourceKind::named(this.next()).ok_or("expected a kind of resource")?;
                let texel =
                    if this.peek() == "<" { this.between(["<", ">"], Self::ty)?.numeric() } else { None };
                let handle = HandleType { kind, texel, norm: None, samples: 0, contents: None };
                Ok(this.types.intern(TypeKind::Handle(handle)))
            }),
            name => {
                let numeric =
                    Numeric::parse(name, true).map(|numeric| Type::of(numeric.scalar, numeric.form));
                numeric.or(self.structs.get(name).copied()).ok_or(format!("`{name}` is not a type"))
            }
        }
    }

    fn add(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        let operands = self.function.operands.add(operands.iter().copied());
        self.function.insts.push(Inst {
            opcode,
            ty,
            operands,
            flags: Flags::empty(),
            span: Span::NONE,
            scope: ScopeId::BODY,
        })
    }

    fn define(&mut self, (name, ty): (&'a str, Type), opcode: Opcode, operands: &[Value]) -> Value {
        let value = self.add(opcode, ty, operands);
        self.values.insert(name, value);
        value
    }

    fn definition(&mut self) -> TextResult<(&'a str, Type)> {
        let name = self.next();
        self.expect(":")?;
        Ok((name, self.ty()?))
    }

    /// Defines the parameters or results of a construct.
    fn define_all(&mut self, names: &[(&'a str, Type)], opcode: impl Fn(u32) -> Opcode) -> Values {
        (0..).zip(names).map(|(index, &name)| self.define(name, opcode(index), &[])).collect()
    }

    fn function(&mut self, name: &str) -> TextResult<()> {
        self.values.clear();
        self.function.name = name.into();
        self.function.constructs.push(Construct::default());
        let parameters = self.between(["(", ")"], |this| this.list(Self::definition))?;
        let parameters = self.define_all(&parameters, |index| Opcode::Parameter(Function::BODY, index));
        let body = self.between(["{", "}"], Self::region)?;
        let last_return =
            self.function.insts.iter().rfind(|(_, inst)| inst.opcode == Opcode::Exit(Function::BODY));
        let returned = last_return.map_or(&[][..], |(value, _)| self.function.operands(value));
        let results: Vec<_> = returned.iter().map(|&value| ("", self.function[value].ty)).collect();
        let results = self.define_all(&results, |index| Opcode::Result(Function::BODY, index));
        self.function.constructs[Function::BODY] =
            Construct { regions: [body].into_iter().collect(), parameters, results, ..Construct::default() };
        self.functions.push(std::mem::take(&mut self.function));
        Ok(())
    }

    fn region(&mut self) -> TextResult<Region> {
        let mut region = Region::new();
        while self.skip_lines() && !matches!(self.peek(), "}" | "case" | "default") {
            region.push(self.instruction()?);
        }
        Ok(region)
    }

    fn instruction(&mut self) -> TextResult<Value> {
        let mut defined = Vec::new();
        if self.peek().starts_with('%') {
            defined = self.list(Self::definition)?;
            self.expect("=")?;
        }
        let flags = FLAGS.iter().filter(|row| self.eat(row.1)).map(|row| row.0).collect();
        let opcode = match self.next() {
            "block" => return self.construct(Opcode::Block, &defined),
            "if" => return self.construct(Opcode::If, &defined),
            "switch" => return self.construct(Opcode::Switch, &defined),
            "loop" => return self.construct(Opcode::Loop, &defined),
            "return" => Opcode::Exit(Function::BODY),
            "exit" => Opcode::Exit(self.label()?),
            "repeat" => Opcode::Repeat(self.label()?),
            "call" => {
                let name = self.next();
                let callee = self.functions.iter().find(|(_, function)| function.name == name);
                Opcode::Call(callee.ok_or(format!("`{name}` is not a function"))?.0)
            }
            name => find(&OPCODES, name)
                .or(Op::named(name).map(Opcode::Op))
                .ok_or(format!("`{name}` is not an operation"))?,
        };
        let operands = self.operands(opcode)?;
        let value = self.define(defined.pop().unwrap_or(("", Type::VOID)), opcode, &operands);
        self.function.insts[value].flags = flags;
        Ok(value)
    }

    fn label(&mut self) -> TextResult<Label> {
        let name = self.next();
        self.labels.get(name).copied().ok_or(format!("`{name}` is not a label"))
    }

    fn operands(&mut self, opcode: Opcode) -> TextResult<Vec<Value>> {
        let (Opcode::Op(op), "handle") = (opcode, self.peek()) else { return self.list(Self::value) };
        let given = self.list(|this| Ok((this.next(), this.expect(":").and_then(|()| this.value())?)))?;
        let operand =
            |&slot| given.iter().find(|pair| pair.0 == slot_name(slot)).map_or(Value::ABSENT, |pair| pair.1);
        Ok(op.slots().iter().map(operand).collect())
    }

    fn construct(&mut self, opcode: fn(Label) -> Opcode, results: &[(&'a str, Type)]) -> TextResult<Value> {
        let (name, label) = (self.next(), self.function.constructs.push(Construct::default()));
        self.labels.insert(name, label);
        let mut construct = Construct::default();
        let operands = if opcode(label) == Opcode::Loop(label) {
            let pair =
                |this: &mut Self| Ok((this.definition()?, this.expect("=").and_then(|()| this.value())?));
            let (names, first): (Vec<_>, _) =
                self.between(["(", ")"], |this| this.list(pair))?.into_iter().unzip();
            construct.parameters = self.define_all(&names, |index| Opcode::Parameter(label, index));
            first
        } else {
            self.list(Self::value)?
        };
        if self.peek() == "[" {
            construct.hint = self.between(["[", "]"], Self::hint)?;
        }
        if opcode(label) == Opcode::Switch(label) {
            self.between(["{", "}"], |this| this.cases(&mut construct))?;
        }
        while construct.regions.is_empty() || self.eat("else") {
            construct.regions.push(self.between(["{", "}"], Self::region)?);
        }
        construct.results = self.define_all(results, |index| Opcode::Result(label, index));
        self.function.constructs[label] = construct;
        Ok(self.add(opcode(label), Type::VOID, &operands))
    }

    fn hint(&mut self) -> TextResult<Hint> {
        let hint = find(&HINTS, self.next()).ok_or("expected a hint")?;
        if self.peek() != "(" {
            return Ok(hint);
        }
        self.between(["(", ")"], |this| Ok(Hint::Unroll(Some(number(this.next())?))))
    }

    fn cases(&mut self, construct: &mut Construct) -> TextResult<()> {
        while self.skip_lines() && self.peek() != "}" {
            if self.next() == "case" {
                construct.cases.push(self.list(|this| Ok(number::<i64>(this.next())? as u64))?);
            }
            self.expect(":")?;
            construct.regions.push(self.region()?);
        }
        Ok(())
    }

    fn value(&mut self) -> TextResult<Value> {
        let word = self.peek();
        if let Some(&value) = self.values.get(word) {
            self.next();
            return Ok(value);
        }
        if let Some(&(opcode, ty)) = self.outside.get(word) {
            self.next();
            return Ok(self.define((word, ty), opcode, &[]));
        }
        if self.eat("undefined") {
            let ty = self.between(["<", ">"], Self::ty)?;
            return Ok(self.add(Opcode::Undefined, ty, &[]));
        }
        if self.eat("table") {
            let array = self.between(["(", ")"], Self::value)?;
            let ty = self.types.pointer_to(Space::Table, self.function[array].ty);
            return Ok(self.add(Opcode::Table, ty, &[array]));
        }
        match word {
            "true" | "false" => self.scalar(Scalar::Bool),
            _ if word.trim_end_matches('u').parse::<f64>().is_err() => self.typed_constant(),
            _ if word.ends_with('u') => self.scalar(Scalar::Uint),
            _ if word.parse::<i64>().is_ok() => self.scalar(Scalar::Int),
            _ => self.scalar(Scalar::Float),
        }
    }

    fn typed_constant(&mut self) -> TextResult<Value> {
        let ty = self.ty()?;
        self.between(["(", ")"], |this| match ty.numeric().filter(|_| this.types.part_count(ty).is_none()) {
            Some(numeric) => this.scalar(numeric.scalar),
            None => this.list(Self::value).map(|parts| this.add(Opcode::Aggregate, ty, &parts)),
        })
    }

    fn scalar(&mut self, scalar: Scalar) -> TextResult<Value> {
        let bits = match self.next() {
            word if scalar == Scalar::Bool => (word == "true").into(),
            word if scalar.is_float() => constant::float(scalar, number(word)?),
            word => number::<i128>(word.trim_end_matches('u'))? as u64,
        };
        Ok(self.add(Opcode::Constant(bits), Type::scalar(scalar), &[]))
    }
}

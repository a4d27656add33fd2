//! Functions and methods, and calls to them. Arguments are copied in and out, as HLSL says.

use std::rc::Rc;

use super::expressions::cast;
use super::generator::{Generator, Storage, Variable};
use super::machine::{Expr, Place, Statement, Stop, join, pick};
use super::types::{Numeric, Type};

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    In,
    Out,
    InOut,
}

pub struct Function {
    /// With its template argument, if it has one.
    name: String,
    /// Changes neither its arguments nor any global.
    pub is_pure: bool,
    /// Such a function is passed no memory: compilers may lend that instead of copying it.
    uses_memory: bool,
    result: Option<Type>,
    /// What a method works on. It is always called on a local, so `this` can be copied like an argument.
    object: Option<Variable>,
    parameters: Vec<(Direction, Variable)>,
    body: Statement,
    cost: usize,
}

/// What a call copies into a parameter, and where it copies it back to.
struct Argument {
    parameter: Vec<usize>,
    value: Expr,
    destination: Option<Place>,
}

impl Generator<'_> {
    /// Defines a function, or a method of `owner`.
    pub fn function(&mut self, owner: Option<&Type>) -> Statement {
        let (name, is_pure) = (format!("f{}", self.functions.len()), self.one_in(3));
        let result = Some(self.any_type(8)).filter(|ty| !matches!(ty, Type::Array(..)));
        let result = if is_pure { result.or(Some(Numeric::UINT.into())) } else { result };
        let object = owner.map(|owner| self.allocate("this", owner.clone(), Storage::Local));
        let parameters: Vec<_> = (0..self.below(4)).map(|_| self.parameter(is_pure)).collect();
        let declare = |(direction, parameter): &(Direction, Variable)| {
            ["", "out ", "inout "][*direction as usize].to_owned() + &parameter.ty.declare(&parameter.name)
        };
        let mut list: Vec<_> = parameters.iter().map(declare).collect();
        // A template's first parameter has the type `T`.
        let generic =
            parameters.first().map(|(_, first)| &first.ty).filter(|ty| !matches!(ty, Type::Array(..)));
        let generic = generic.filter(|_| owner.is_none() && self.one_in(3)).map(|ty| ty.declare(""));
        generic.iter().for_each(|ty| list[0] = list[0].replacen(ty, "T", 1));
        let (list, prefix) = (list.join(", "), if generic.is_some() { "template<typename T> " } else { "" });
        let head = format!(
            "{prefix}{} {name}({list}) $",
            result.as_ref().map_or("void".into(), |ty| ty.declare(""))
        );
        let name = generic.map_or(name.clone(), |ty| format!("{name}<{ty}>"));
        self.optional(Statement::nothing, |this| {
            let (start, body) = (
                this.cost,
                this.scope(|this| {
                    (this.context.result, this.context.is_pure) = (result.clone(), is_pure);
                    this.variables.extend(object.iter().flat_map(|object| members(object, is_pure)));
                    this.function_body(&parameters)
                }),
            );
            let definition = Statement::constant(&body.text, ()).within(&head);
            let cost = std::mem::replace(&mut this.cost, start) - start;
            let uses_memory = this.uses_memory;
            this.functions.push(Rc::new(Function {
                name,
                is_pure,
                uses_memory,
                result,
                object,
                parameters,
                body,
                cost,
            }));
            definition
        })
    }

    fn parameter(&mut self, is_pure: bool) -> (Direction, Variable) {
        use Direction::*;
        let direction = if is_pure { In } else { self.one_of(&[In, Out, InOut, InOut]) };
        let ty = self.any_type(8);
        (direction, self.allocate("p#", ty, Storage::Local))
    }

    fn function_body(&mut self, parameters: &[(Direction, Variable)]) -> Statement {
        (self.budget, self.uses_memory) = (self.cost + 20 + self.below(60), false);
        let mut statements = Vec::new();
        for (direction, parameter) in parameters {
            if *direction == Direction::Out {
                statements.push(Statement::of(parameter.whole().assign(self.value(&parameter.ty, 1))));
            }
            self.variables.push(parameter.clone());
        }
        statements.extend(self.locals(1));
        statements.extend(self.statements(4, 3));
        if self.context.result.is_some() {
            statements.push(self.return_statement());
        }
        Statement::sequence(statements).braced()
    }

    fn choose_function(&mut self, suits: impl Fn(&Function) -> bool) -> Option<Rc<Function>> {
        let affordable = |function: &Function| self.cost + function.cost / 2 < self.budget;
        let suitable = self.functions.iter().filter(|function| suits(function) && affordable(function));
        self.recent(suitable.cloned().collect::<Vec<_>>())
    }

    pub fn any_call(&mut self, suits: impl Fn(&Function) -> bool) -> Option<Expr> {
        let function = self.choose_function(|function| suits(function) && !function.is_pure)?;
        self.call(function, 1)
    }

    /// A call, with whatever it takes to make a `ty` of its result.
    pub fn call_for(&mut self, ty: &Type, depth: usize, suits: impl Fn(&Function) -> bool) -> Option<Expr> {
        let leads_there = |result: &Type| matches!(ty, Type::Numeric(_)) || result.contains(ty);
        let function = self.choose_function(|function| {
            suits(function) && function.result.as_ref().is_some_and(leads_there)
        })?;
        let result = function.result.clone()?;
        let call = self.call(function, depth)?;
        Some(match *ty {
            Type::Numeric(to) if !result.contains(ty) => {
                let from = Numeric::vector(self.one_of(&result.scalars()), 1);
                cast(call.select(self.path(&result, &from.into(), 0)), from, to)
            }
            _ => call.select(self.path(&result, ty, 0)),
        })
    }

    fn call(&mut self, function: Rc<Function>, depth: usize) -> Option<Expr> {
        let (mut arguments, mut taken) = (Vec::new(), Vec::new());
        let mut text = function.name.clone();
        if let Some(object) = &function.object {
            let argument =
                self.reference(object, &mut taken, |variable| variable.storage == Storage::Local)?;
            text = format!("{}.{text}", argument.value.text);
            arguments.push(argument);
        }
        let mut list = Vec::new();
        for (direction, parameter) in &function.parameters {
            let argument = if *direction == Direction::In {
                let value = self.convertible(&parameter.ty, depth);
                Argument { parameter: parameter.addresses(), value, destination: None }
            } else {
                self.reference(parameter, &mut taken, |variable| {
                    !(function.uses_memory && variable.is_memory())
                })?
            };
            list.push(argument.value.clone());
            arguments.push(argument);
        }
        self.cost += function.cost;
        self.uses_memory |= function.uses_memory;
        Some(Expr::new(format!("{text}({})", join(&list, ", ")), move |machine| {
            let mut copies = Vec::new();
            for Argument { parameter, value, destination } in &arguments {
                let destination = destination.as_ref().map(|place| place.run(machine)).transpose()?;
                copies.push((parameter, value.run(machine)?, destination.unwrap_or_default()));
            }
            copies.iter().for_each(|(parameter, value, _)| machine.write(parameter, value));
            let result = match function.body.run(machine) {
                Err(Stop::Return(result)) => result,
                outcome => outcome.map(|()| Vec::new())?,
            };
            for (parameter, _, destination) in copies {
                machine.write(&destination, &pick(&machine.memory, parameter));
            }
            Ok(result)
        }))
    }

    /// An argument that is copied back. No two share a variable, since the order of those copies is open.
    fn reference(
        &mut self,
        parameter: &Variable,
        taken: &mut Vec<usize>,
        suits: impl Fn(&Variable) -> bool,
    ) -> Option<Argument> {
        let variable = self.find(|this, variable| {
            let is_free = this.may_write(variable) && !taken.contains(&variable.address);
            is_free
                && variable.storage != Storage::BitField
                && variable.offers(&parameter.ty)
                && suits(variable)
        })?;
        taken.push(variable.address);
        let place = self.place(&variable, &parameter.ty, 1);
        Some(Argument {
            parameter: parameter.addresses(),
            value: place.clone().read(),
            destination: Some(place),
        })
    }

    /// Declares a local of each type that calls need an l-value of.
    pub fn spare_arguments(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        for function in self.functions.clone() {
            let written = function.parameters.iter().filter(|(direction, _)| *direction != Direction::In);
            for Variable { ty, .. } in written.map(|(_, parameter)| parameter).chain(&function.object) {
                if self
                    .find(|_, variable| variable.storage == Storage::Local && variable.offers(ty))
                    .is_none()
                {
                    statements.push(self.optional(Statement::nothing, |this| {
                        this.declaration("v#", ty.clone(), Storage::Local)
                    }));
                }
            }
        }
        statements
    }
}

/// The members of a method's object, as the method names them.
fn members(object: &Variable, is_pure: bool) -> Vec<Variable> {
    let storage = if is_pure { Storage::Constant } else { Storage::Local };
    let mut end = object.address;
    let member = |(index, ty): (usize, Type)| {
        end += ty.size();
        Variable { name: format!("m{index}"), address: end - ty.size(), ty, storage }
    };
    object.ty.parts().into_iter().enumerate().map(member).collect()
}

//! Expressions with side effects. They are combined only by operators that fix the order of their operands.

use super::expressions::{conditional, gather, short_circuit, splat};
use super::generator::{Generator, Variable};
use super::machine::{Expr, Place, Statement};
use super::operators::{ADD, SUBTRACT};
use super::types::{FLOAT_STEPS, Numeric, Scalar, Type};

impl Generator<'_> {
    /// A value whose evaluation may change variables.
    pub fn effect(&mut self, ty: &Type, depth: usize) -> Expr {
        let stand_in = || splat(ty, 1.0);
        self.optional(stand_in, |this| this.sequenced(ty, depth).unwrap_or_else(|| this.value(ty, depth)))
    }

    pub fn condition(&mut self) -> Expr {
        self.effect(&Numeric::BOOL.into(), 2)
    }

    fn sequenced(&mut self, ty: &Type, depth: usize) -> Option<Expr> {
        let (depth, is_pure) = (depth.checked_sub(1)?, self.context.is_pure);
        match (self.below(12), ty) {
            (0..3, _) => self.call_for(ty, depth, |function| function.is_pure || !is_pure),
            (3, _) => {
                let variable = self.find(|this, variable| this.may_write(variable) && variable.offers(ty))?;
                Some(self.change(&variable, ty, depth).within("($)"))
            }
            (4, _) => {
                let (first, second) = (self.any_change(depth)?, self.effect(ty, depth));
                let size = ty.size();
                Some(
                    gather("($)", vec![first, second])
                        .map("$", move |both| Ok(both[both.len() - size..].into())),
                )
            }
            (5, Type::Numeric(_)) => {
                let condition = self.effect(&Numeric::BOOL.into(), depth);
                Some(conditional(condition, [0; 2].map(|_| self.effect(ty, depth))))
            }
            (6 | 7, &Type::Numeric(Numeric::BOOL)) => {
                Some(short_circuit(self.one_in(2), [0; 2].map(|_| self.effect(ty, depth))))
            }
            _ => None,
        }
    }

    pub fn any_change(&mut self, depth: usize) -> Option<Expr> {
        let variable = self.find(Self::may_write)?;
        let part = self.any_part(&variable);
        Some(self.change(&variable, &part, depth))
    }

    /// An assignment, increment or decrement.
    fn change(&mut self, variable: &Variable, part: &Type, depth: usize) -> Expr {
        let place = self.place(variable, part, 1);
        let (name, old) = (place.text.clone(), place.clone().read());
        let change = match (self.below(8), part) {
            (0..3, &Type::Numeric(ty)) if ty.scalar != Scalar::Bool => {
                let operator =
                    self.operator(ty, |operator| operator.infix().is_some() && !operator.is_test());
                let operand = self.number(ty, depth);
                let text = format!("{name} {}= {}", operator.infix().unwrap_or_default(), operand.text);
                place.assign(operator.apply(ty.scalar, vec![old.clone(), operand])).within(&text)
            }
            (3, &Type::Numeric(ty)) if ty.scalar != Scalar::Bool => self.step(place, ty),
            _ => place.assign(self.convertible(part, depth)),
        };
        self.seen.push((part.clone(), old));
        change
    }

    fn step(&mut self, place: Place, ty: Numeric) -> Expr {
        let (symbol, operator) = self.one_of(&[("++", &ADD), ("--", &SUBTRACT)]);
        let (name, old) = (place.text.clone(), place.clone().read());
        let step = place.assign(operator.apply(ty.scalar, vec![old.clone(), splat(&ty.into(), 1.0)]));
        if self.one_in(2) {
            return step.within(&format!("{symbol}{name}"));
        }
        Expr::new(format!("{name}{symbol}"), move |machine| {
            let old = old.run(machine)?;
            step.run(machine).and(Ok(old))
        })
    }

    /// Mixes a part of a variable into the hash that is the program's result.
    pub fn observation(&mut self, variable: &Variable) -> Statement {
        self.optional(Statement::nothing, |this| {
            let leaf = this.one_of(&variable.ty.leaves());
            let width = 1 + this.below(leaf.columns);
            let ty = Numeric::vector(leaf.scalar, this.one_of(&[width, leaf.columns]));
            let value = this.place(variable, &ty.into(), 1).read();
            this.mix(value, ty)
        })
    }

    pub fn mix(&mut self, value: Expr, ty: Numeric) -> Statement {
        const WEIGHTS: [i64; 4] = [1, 1021, 65_599, 1_000_003];
        self.cost += 2 + 2 * ty.columns;
        let (words, hash) = (ty.of(Scalar::Uint), self.named("hash"));
        let (scale, template) = match ty.scalar {
            Scalar::Half | Scalar::Float | Scalar::Double => {
                (FLOAT_STEPS, format!("({words})({})($ * {FLOAT_STEPS})", ty.of(Scalar::Int)))
            }
            Scalar::Int64 | Scalar::Uint64 => (1.0, format!("({words})both_words($)")),
            _ => (1.0, format!("({words})$")),
        };
        let weights = WEIGHTS[..ty.columns].iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
        let term = if ty.columns == 1 { template } else { format!("dot({template}, {words}({weights}))") };
        let text = format!("hash = hash * 31u + {};", term.replace('$', &value.text));
        Statement::new(text, move |machine| {
            let value = value.run(machine)?;
            let word = |number: &f64| {
                let integer = (number * scale) as i64;
                i64::from(
                    (integer + if ty.scalar.bytes() == 8 && scale == 1.0 { integer >> 32 } else { 0 }) as u32,
                )
            };
            let sum: i64 = value.iter().zip(WEIGHTS).map(|(number, weight)| word(number) * weight).sum();
            let hash = &mut machine.memory[hash.address];
            *hash = Scalar::Uint.wrap(*hash as i64 * 31 + sum)?;
            Ok(())
        })
    }
}

//! Expressions without side effects, whose operands may therefore be evaluated in any order.

use super::generator::Generator;
use super::machine::{Expr, Outcome, Place, join, pick};
use super::operators::{OPERATORS, Operator};
use super::types::{Numeric, Scalar, Type};

/// The same number in every component.
pub fn splat(ty: &Type, number: f64) -> Expr {
    let value = ty
        .scalars()
        .iter()
        .map(|&scalar| if scalar == Scalar::Bool { number.min(1.0) } else { number })
        .collect();
    Expr::constant(format!("(({}){number})", ty.declare("")), value)
}

/// Converts, spreads or truncates a value. The text stays as it is, so the conversion is implicit.
pub fn convert(value: Expr, from: Numeric, to: Numeric) -> Expr {
    value.map("$", move |value| {
        let source = |at| if from.size() == 1 { 0 } else { at / to.columns * from.columns + at % to.columns };
        (0..to.size()).map(|at| to.scalar.convert(from.scalar, value[source(at)])).collect()
    })
}

pub fn cast(value: Expr, from: Numeric, to: Numeric) -> Expr {
    convert(value, from, to).within(&format!("(({to})$)"))
}

/// Lists values within `template`, as a constructor or an initialiser does.
pub fn gather(template: &str, parts: Vec<Expr>) -> Expr {
    Expr::new(join(&parts, ", "), move |machine| Ok(machine.run_all(&parts)?.concat())).within(template)
}

pub fn conditional(condition: Expr, [yes, no]: [Expr; 2]) -> Expr {
    Expr::new(format!("({} ? {} : {})", condition.text, yes.text, no.text), move |machine| {
        if condition.is_true(machine)? { &yes } else { &no }.run(machine)
    })
}

/// `a || b` if `decisive` is true, and `a && b` if it is false.
pub fn short_circuit(decisive: bool, [a, b]: [Expr; 2]) -> Expr {
    Expr::new(format!("({} {} {})", a.text, if decisive { "||" } else { "&&" }, b.text), move |machine| {
        if a.is_true(machine)? == decisive { Ok(vec![decisive.into()]) } else { b.run(machine) }
    })
}

/// The product of a matrix of `inner` columns and one of `inner` rows.
fn multiply(ty: Numeric, inner: usize, left: &[f64], right: &[f64]) -> Outcome<Vec<f64>> {
    let product = |a: f64, b: f64| match ty.scalar {
        scalar if scalar.is_float() => scalar.fit(a * b),
        scalar => scalar.wrap((a as i64).wrapping_mul(b as i64)),
    };
    let element = |row: usize, column: usize| {
        let terms = (0..inner).map(|at| product(left[row * inner + at], right[at * ty.columns + column]));
        terms.into_iter().try_fold(0.0, |sum, term| ty.scalar.fit(sum + term?))
    };
    (0..ty.size()).map(|at| element(at / ty.columns, at % ty.columns)).collect()
}

impl Generator<'_> {
    pub fn value(&mut self, ty: &Type, depth: usize) -> Expr {
        let stand_in = || splat(ty, 1.0);
        let value = self.optional(stand_in, |this| {
            let compound = if depth > 0 { this.compound(ty, depth - 1) } else { None };
            compound.unwrap_or_else(|| this.leaf(ty, depth))
        });
        if depth == 1 {
            self.seen.push((ty.clone(), value.clone()));
        }
        value
    }

    pub fn number(&mut self, ty: Numeric, depth: usize) -> Expr {
        self.value(&ty.into(), depth)
    }

    /// A value that becomes a `ty` where it is assigned, passed or returned.
    pub fn convertible(&mut self, ty: &Type, depth: usize) -> Expr {
        match *ty {
            Type::Numeric(to) if self.one_in(6) => {
                self.optional(|| splat(ty, 1.0), |this| this.conversion(to, depth, convert))
            }
            _ => self.value(ty, depth),
        }
    }

    pub fn literal(&mut self, ty: Numeric) -> Expr {
        let count = self.one_of(&[1, ty.size()]);
        let numbers: Vec<_> = (0..count).map(|_| self.any_number(ty.scalar)).collect();
        let scalar = |&number| Expr::constant(ty.scalar.literal(number), vec![number]);
        match &numbers[..] {
            [number] if ty.size() == 1 => scalar(number),
            [number] => cast(scalar(number), Numeric::vector(ty.scalar, 1), ty),
            _ => gather(&format!("{ty}($)"), numbers.iter().map(scalar).collect()),
        }
    }

    fn leaf(&mut self, ty: &Type, depth: usize) -> Expr {
        let seen: Vec<_> = (0..self.seen.len()).filter(|&index| self.seen[index].0 == *ty).collect();
        let (seen, variable) = (self.recent(seen), self.find(|_, variable| variable.offers(ty)));
        match (self.below(8), seen, variable, ty) {
            (0, _, _, &Type::Numeric(Numeric::INT)) if !self.enumerators.is_empty() => {
                let (name, number) = self.one_of(&self.enumerators.clone());
                Expr::constant(format!("int({name})"), vec![number])
            }
            (0 | 1, _, _, &Type::Numeric(ty)) => self.literal(ty),
            (2 | 3, Some(index), ..) => {
                self.cost += 2 * ty.size();
                self.seen[index].1.clone()
            }
            (choice, _, Some(variable), _) => self.place(&variable, ty, depth.max(choice % 2)).read(),
            (.., &Type::Numeric(ty)) if ty.size() > 1 => self.construction(ty, 0),
            _ => splat(ty, self.below(3) as f64),
        }
    }

    fn compound(&mut self, ty: &Type, depth: usize) -> Option<Expr> {
        if self.one_in(8) {
            return self.call_for(ty, depth, |function| function.is_pure);
        }
        let &Type::Numeric(ty) = ty else { return None };
        self.cost += ty.size();
        Some(match self.below(26) {
            0..12 => self.operation(ty, depth),
            12 | 13 => self.conversion(ty, depth, cast),
            14 => conditional(self.number(Numeric::BOOL, depth), [0; 2].map(|_| self.number(ty, depth))),
            15 if !ty.is_matrix() => self.selection(ty, depth),
            15 | 18 if ty.is_matrix() => {
                let offsets = ty.transposed().by_columns();
                self.number(ty.transposed(), depth)
                    .map("transpose($)", move |value| Ok(pick(&value, &offsets)))
            }
            16 | 17 if ty.size() > 1 => self.construction(ty, depth),
            16..20 if ty == Numeric::BOOL => {
                short_circuit(self.one_in(2), [0; 2].map(|_| self.number(ty, depth)))
            }
            20 if ty == Numeric::BOOL => self.reduction(depth),
            18 => self.shuffle(ty, depth),
            19 if !matches!(ty.scalar, Scalar::Bool | Scalar::Double) => self.product(ty, depth),
            20 => return self.texture_read(ty, depth),
            21 if ty == Numeric::INT && !self.enumerators.is_empty() => {
                self.number(ty, depth).within("int((Mode)$)")
            }
            21 if ty.scalar != Scalar::Bool => self.across_lanes(ty, depth),
            22 => self.through_template(ty, depth),
            _ => return None,
        })
    }

    fn operation(&mut self, ty: Numeric, depth: usize) -> Expr {
        let scalar = if ty.scalar == Scalar::Bool { self.any_scalar() } else { ty.scalar };
        let operator = self.operator(ty.of(scalar), |operator| {
            scalar == Scalar::Bool || operator.is_test() == (ty.scalar == Scalar::Bool)
        });
        let first = self.number(ty.of(scalar), depth);
        // A row applied to its own result, with constants, is what most identities are about.
        if !operator.is_test() && self.one_in(6) {
            let inner = self.apply(operator, ty, first, 0);
            return self.apply(operator, ty, inner, 0);
        }
        self.apply(operator, ty.of(scalar), first, depth)
    }

    pub fn operator(&mut self, ty: Numeric, suits: impl Fn(&Operator) -> bool) -> &'static Operator {
        let fits =
            |row: &Operator| row.scalars.contains(&ty.scalar) && (!ty.is_matrix() || row.takes_matrices());
        let rows: Vec<_> = OPERATORS.iter().filter(|row| fits(row) && suits(row)).collect();
        // Plain arithmetic is at the top of the table.
        rows[self.below(rows.len()).min(self.below(2 * rows.len()))]
    }

    fn apply(&mut self, operator: &'static Operator, ty: Numeric, first: Expr, depth: usize) -> Expr {
        let mut operands = vec![first];
        while operands.len() < operator.arity() {
            operands.push(match self.below(12) {
                0..4 => self.literal(ty),
                4 if depth == 0 => operands[0].clone(),
                5 | 6 if operator.infix().is_some() => self.promoted(ty, depth),
                _ => self.number(ty, depth),
            });
        }
        operator.apply(ty.scalar, operands)
    }

    /// An operand that a binary operator converts to the type `ty` of the other.
    fn promoted(&mut self, ty: Numeric, depth: usize) -> Expr {
        // In HLSL an unsigned operand makes even a wider one unsigned.
        let is_promoted = |&scalar: &Scalar| {
            let keeps_kind = ty.scalar.is_float()
                || !scalar.is_float() && (ty.scalar.is_unsigned() || !scalar.is_unsigned());
            scalar < ty.scalar && keeps_kind
        };
        let scalar = Some(self.any_scalar()).filter(is_promoted).unwrap_or(ty.scalar);
        let from = self.one_of(&[ty.of(scalar), Numeric::vector(scalar, 1)]);
        convert(self.number(from, depth), from, ty)
    }

    fn conversion(&mut self, to: Numeric, depth: usize, finish: fn(Expr, Numeric, Numeric) -> Expr) -> Expr {
        let scalar = self.any_scalar();
        let from = match self.below(6) {
            0 => Numeric::vector(scalar, 1),
            1 => Numeric { scalar, rows: to.rows, columns: 4.min(to.columns + 1) },
            _ => to.of(scalar),
        };
        let value = self.number(from, depth);
        // Most values would be out of range as they are.
        let (template, narrow): (_, fn(f64) -> f64) = match (scalar, to.scalar) {
            (Scalar::Bool, _) => ("$", |number| number),
            (from, to) if !from.is_float() && to.is_float() => ("($ & 15)", |number| number.rem_euclid(16.0)),
            (from, to) if from.is_float() && to.is_unsigned() => ("abs($)", f64::abs),
            _ => ("$", |number| number),
        };
        finish(value.map(template, move |value| Ok(value.into_iter().map(narrow).collect())), from, to)
    }

    /// A wave operation. A group has one thread, so it gives its operand, or the sum or product of no lanes.
    fn across_lanes(&mut self, ty: Numeric, depth: usize) -> Expr {
        let (template, of_no_lanes) = self.one_of(&[
            ("WaveReadLaneFirst($)", None),
            ("WaveReadLaneAt($, WaveGetLaneIndex())", None),
            ("WaveActiveSum($)", None),
            ("WaveActiveMax($)", None),
            ("WavePrefixSum($)", Some(0.0)),
            ("WavePrefixProduct($)", Some(1.0)),
        ]);
        self.cost += 4 * ty.size();
        self.number(ty, depth)
            .map(template, move |value| Ok(of_no_lanes.map_or(value, |number| vec![number; ty.size()])))
    }

    /// A value that goes through one of the templates of the program's header.
    fn through_template(&mut self, ty: Numeric, depth: usize) -> Expr {
        let value = self.number(ty, depth);
        match self.below(3) {
            0 => value.within("same($)"),
            1 => value.within(&format!("Nest<{ty}, {}>::pass($)", self.below(3))),
            _ => value.within(&format!("Nest<{ty}, 1>::wrap($).inner.value")),
        }
    }

    fn construction(&mut self, ty: Numeric, depth: usize) -> Expr {
        let (mut parts, mut missing) = (Vec::new(), ty.size());
        while missing > 0 {
            let width = if ty.is_matrix() { ty.columns } else { 1 + self.below(missing.min(ty.columns - 1)) };
            parts.push(self.number(Numeric::vector(ty.scalar, width), depth));
            missing -= width;
        }
        gather(&format!("{ty}($)"), parts)
    }

    /// Components of a computed vector or matrix.
    fn shuffle(&mut self, ty: Numeric, depth: usize) -> Expr {
        let whole = self.any_numeric().of(ty.scalar);
        let path = if whole.is_matrix() || ty.size() == 1 {
            self.path(&whole.into(), &ty.into(), depth)
        } else {
            let offsets: Vec<_> = (0..ty.columns).map(|_| self.below(whole.columns)).collect();
            let letters: String = pick(&['r', 'g', 'b', 'a'], &offsets).into_iter().collect();
            Place::constant(format!(".{letters}"), offsets)
        };
        self.number(whole, depth).select(path)
    }

    fn selection(&mut self, ty: Numeric, depth: usize) -> Expr {
        let operands = [ty.of(Scalar::Bool), ty, ty].map(|ty| self.number(ty, depth));
        gather("select($)", operands.into()).map("$", move |all| {
            let size = ty.size();
            Ok((0..size).map(|at| all[at + if all[at] == 0.0 { 2 * size } else { size }]).collect())
        })
    }

    fn reduction(&mut self, depth: usize) -> Expr {
        let (ty, is_any) = (self.any_numeric(), self.one_in(2));
        self.number(ty, depth).map(if is_any { "any($)" } else { "all($)" }, move |value| {
            let count = value.iter().filter(|&&number| number != 0.0).count();
            Ok(vec![(count >= if is_any { 1 } else { value.len() }).into()])
        })
    }

    fn product(&mut self, ty: Numeric, depth: usize) -> Expr {
        let inner = 2 + self.below(2);
        // A vector is a column if the matrix comes first.
        let shape = if !ty.is_matrix() && self.one_in(2) { ty.transposed() } else { ty };
        let left = Numeric { columns: inner, ..shape };
        let right = Numeric { rows: inner, ..shape };
        let right = if right.columns == 1 { right.transposed() } else { right };
        let template = if ty.size() == 1 && self.one_in(2) { "dot($)" } else { "mul($)" };
        self.cost += 2 * inner * ty.size();
        gather(template, vec![self.number(left, depth), self.number(right, depth)])
            .map("$", move |both| multiply(shape, inner, &both[..left.size()], &both[left.size()..]))
    }

    fn texture_read(&mut self, ty: Numeric, depth: usize) -> Option<Expr> {
        // `$` is a position in level 0, and `@` the level.
        let (width, form) = match (ty.scalar, ty.rows, ty.columns) {
            (Scalar::Uint, 1, _) if self.one_in(2) => (4, "Texels.mips[@][uint2($) >> @]"),
            (Scalar::Uint, 1, _) => (4, "Texels.Load(uint3(uint2($) >> @, @))"),
            (Scalar::Float, 1, 1) => (1, "Heights.SampleLevel(Nearest, (float2($) + 0.5f) / 8.0f, @)"),
            _ => return None,
        };
        self.cost += 30;
        let level = self.index(3, depth.min(1));
        let position =
            gather(&form.replace('@', &level.text), vec![self.index(8, depth), self.index(8, depth)]);
        let whole = Expr::new(position.text.clone(), move |machine| {
            let (position, level) = (position.run(machine)?, level.run(machine)?[0]);
            let [x, y] = [0, 1].map(|axis| (position[axis] / level.exp2()).floor());
            // The digits of the harness's texels say where they are.
            Ok((0..width).map(|channel| 10_000.0 * channel as f64 + 1000.0 * level + 10.0 * y + x).collect())
        });
        Some(whole.select(self.path(&Numeric::vector(ty.scalar, width).into(), &ty.into(), 0)))
    }
}

//! What the builder emits in place of an instruction that it can simplify: the rules for aggregates,
//! and constant operands. The algebra of single operations is in `algebra`.

use stdlib::{Effect, Family, Form, Op, Scalar};

use super::{Builder, Foldings, Opcode, Type, Value, Values, constant};

impl Builder {
    pub(super) fn fold(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
        match (opcode, operands) {
            (Opcode::Extract, &[whole, index]) => self.fold_extract(ty, whole, index),
            (Opcode::Insert, &[whole, index, part]) => self.fold_insert(ty, whole, index, part),
            (Opcode::Construct, _) => self.fold_construct(ty, operands),
            (Opcode::Op(Op::Load), &[pointer]) => self.stored_at(pointer),
            (Opcode::Op(Op::Select), &[condition, a, b]) => self.fold_select(ty, condition, a, b),
            (Opcode::Op(Op::Convert | Op::Bitcast), &[operand]) if self.is_undefined(operand) => {
                Some(self.undefined(ty))
            }
            // The first store to a bit-field keeps the other bits of a word that is yet to get a value.
            (Opcode::Op(Op::And), &[word, mask])
                if self.is_undefined(word) && self.function.is_constant(mask) =>
            {
                Some(self.constant(ty, 0))
            }
            (Opcode::Op(op), _) if op.effect() == Effect::Pure && !operands.contains(&Value::ABSENT) => {
                self.evaluate(op, ty, operands).or_else(|| self.simplify(op, ty, operands))
            }
            _ => None,
        }
    }

    pub(super) fn is_undefined(&self, value: Value) -> bool {
        self.function[value].opcode == Opcode::Undefined
    }

    /// The operands of `value`, if it is an `opcode` with that many.
    pub fn matches<const N: usize>(&self, value: Value, opcode: Opcode) -> Option<[Value; N]> {
        (self.function[value].opcode == opcode).then(|| self.function.operands(value).try_into().ok())?
    }

    pub(super) fn folds(&self, folding: Foldings) -> bool {
        self.function.foldings.contains(folding)
    }

    fn is_out_of_range(&self, whole: Value, index: Value) -> bool {
        let (number, count) = (self.function.constant(index), self.types.part_count(self.ty(whole)));
        number.zip(count).is_some_and(|(number, count)| number >= count.into())
    }

    fn fold_extract(&mut self, ty: Type, whole: Value, index: Value) -> Option<Value> {
        let number = self.function.constant(index);
        if self.is_out_of_range(whole, index) {
            // Using an undefined handle is an error, which needs no warning.
            return (self.folds(Foldings::FAULTS) || self.types.holds_handles(ty))
                .then(|| self.undefined(ty));
        }
        match self.function[whole].opcode {
            Opcode::Undefined => Some(self.undefined(ty)),
            Opcode::Construct | Opcode::Aggregate => match number {
                Some(number) => Some(self.function.operands(whole)[number as usize]),
                None => self.types.holds_handles(ty).then(|| self.choose_part(whole, index)),
            },
            Opcode::Insert => {
                let [_, at, part] = self.matches(whole, Opcode::Insert)?;
                (at == index).then_some(part)
            }
            Opcode::Zip => {
                let arrays = Values::from_slice(self.function.operands(whole));
                let parts: Values = arrays.iter().map(|&array| self.extract(array, index)).collect();
                let opcode = if self.types.element(ty).is_some() { Opcode::Zip } else { Opcode::Construct };
                Some(self.emit(opcode, ty, &parts))
            }
            Opcode::Op(Op::Load) => self.narrow_load(whole, index),
            _ => None,
        }
    }

    /// Turns a part of a loaded value into a load of that part. A vector or matrix stays whole: it costs no more than
    /// a piece.
    fn narrow_load(&mut self, load: Value, index: Value) -> Option<Value> {
        let (ty, pointer) = (self.ty(load), self.function.operands(load)[0]);
        let at_run_time = self.function.constant(index).is_none();
        let pays = match ty.numeric().map(|numeric| numeric.form) {
            Some(form) => at_run_time && matches!(form, Form::Matrix(..)),
            None => at_run_time || self.is_in_this_branch(load) || self.is_in_constant_buffer(pointer),
        };
        let has_status = self.types.pointer(self.ty(pointer))?.pointee != ty;
        (pays && !has_status && self.is_fresh(load)).then(|| {
            let part = self.access(pointer, index);
            self.load(part)
        })
    }

    fn is_in_constant_buffer(&self, pointer: Value) -> bool {
        self.matches(self.function.root(pointer), Opcode::Op(Op::Contents))
            .and_then(|[handle]| self.types.handle(self.ty(handle)))
            .is_some_and(|handle| handle.kind.family == Family::Constant)
    }

    fn is_index(&mut self, index: Value, number: usize) -> Value {
        let number = self.constant(self.ty(index), number as u64);
        self.op(Op::Equal, Type::BOOL, &[index, number])
    }

    /// Picks the part of `whole` at a run-time index, without using memory.
    pub fn choose_part(&mut self, whole: Value, index: Value) -> Value {
        let parts = self.parts(whole);
        (1..parts.len()).fold(parts[0], |chosen, number| {
            let is_this = self.is_index(index, number);
            self.select(is_this, parts[number], chosen)
        })
    }

    fn fold_insert(&mut self, ty: Type, whole: Value, index: Value, part: Value) -> Option<Value> {
        let is_vector = ty.numeric().is_some_and(|numeric| matches!(numeric.form, Form::Vector(_)));
        let awaits_warning = self.is_out_of_range(whole, index)
            && !self.folds(Foldings::FAULTS)
            && !self.types.holds_handles(ty);
        // Taking a long vector apart would cost more than it could save.
        let stays_whole = ty.is_long() && !self.is_out_of_range(whole, index);
        if awaits_warning || stays_whole || is_vector && self.function.constant(index).is_none() {
            return None;
        }
        let mut parts = self.parts(whole);
        match self.function.constant(index) {
            Some(number) => parts.get_mut(number as usize).into_iter().for_each(|old| *old = part),
            None => {
                for (number, old) in parts.iter_mut().enumerate() {
                    let is_this = self.is_index(index, number);
                    *old = self.select(is_this, part, *old);
                }
            }
        }
        Some(self.construct(ty, &parts))
    }

    fn fold_construct(&mut self, ty: Type, parts: &[Value]) -> Option<Value> {
        if parts.iter().all(|&part| self.function.is_constant(part)) {
            return Some(self.emit(Opcode::Aggregate, ty, parts));
        }
        if parts.iter().all(|&part| self.is_undefined(part)) {
            return Some(self.undefined(ty));
        }
        // A struct stays in pieces, by which a merge tells the members that have changed.
        let [whole, _] =
            self.matches(parts[0], Opcode::Extract).filter(|_| self.types.members(ty).is_none())?;
        let is_in_place = |(number, &part): (usize, &Value)| {
            self.matches(part, Opcode::Extract).is_some_and(|[from, index]| {
                from == whole && self.function.constant(index) == Some(number as u64)
            })
        };
        (self.ty(whole) == ty && parts.iter().enumerate().all(is_in_place)).then_some(whole)
    }

    fn fold_select(&mut self, ty: Type, condition: Value, a: Value, b: Value) -> Option<Value> {
        if let Some(bits) = self.function.uniform(condition).or_else(|| self.implied(condition)) {
            return Some(if bits != 0 { a } else { b });
        }
        if a == b || self.is_undefined(b) {
            return Some(a);
        }
        if self.is_undefined(a) {
            return Some(b);
        }
        let is_built = self.function.parts(a).or(self.function.parts(b)).is_some();
        if self.function.is_constant(condition)
            || self.types.members(ty).is_some()
            || is_built && self.types.holds_handles(ty)
        {
            return Some(self.each_part(Op::Select, ty, &[condition, a, b]));
        }
        self.simplify_select(ty, condition, a, b)
    }

    /// Applies `op` to each part of its operands. A scalar operand serves every part.
    fn each_part(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let mut parts = Values::new();
        for index in 0..self.types.part_count(ty).unwrap_or(0) {
            let mut pieces = Values::from_slice(operands);
            for piece in &mut pieces {
                if self.types.part_count(self.ty(*piece)).is_some() {
                    *piece = self.extract_at(*piece, index);
                }
            }
            parts.push(self.op(op, self.types.part(ty, index), &pieces));
        }
        self.construct(ty, &parts)
    }

    /// The result of `op` on constants, if it is known before run time.
    pub(super) fn evaluate(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        if !operands.iter().all(|&operand| self.function.is_constant(operand)) {
            return None;
        }
        let (from, to) = (self.ty(*operands.first()?).numeric()?.scalar, ty.numeric()?.scalar);
        match (op, self.types.part_count(ty)) {
            (Op::Any, _) => self.reduce(Op::Or, from, operands[0]),
            (Op::All, _) => self.reduce(Op::And, from, operands[0]),
            (Op::Dot, _) => {
                let products = self.evaluate(Op::Mul, self.ty(operands[0]), operands)?;
                self.reduce(Op::Add, from, products)
            }
            _ if !op.is_componentwise() => None,
            (_, None) => {
                let bits = operands.iter().map(|&operand| self.function.constant(operand));
                let bits: Option<smallvec::SmallVec<[u64; 3]>> = bits.collect();
                Some(self.constant(ty, constant::evaluate(op, from, to, &bits?)?))
            }
            (_, Some(count)) => {
                let mut parts = Values::new();
                for index in 0..count {
                    let piece = |&whole: &Value| {
                        self.function.parts(whole).map_or(whole, |parts| parts[index as usize])
                    };
                    let pieces: Values = operands.iter().map(piece).collect();
                    parts.push(self.evaluate(op, self.types.part(ty, index), &pieces)?);
                }
                Some(self.construct(ty, &parts))
            }
        }
    }

    /// Combines the components of a constant vector, unless `any` or `all` has yet to convert them.
    fn reduce(&mut self, op: Op, scalar: Scalar, vector: Value) -> Option<Value> {
        if op != Op::Add && scalar != Scalar::Bool {
            return None;
        }
        let mut parts = self.function.parts(vector)?.iter().map(|&part| self.function.constant(part));
        let first = parts.next()??;
        let bits =
            parts.try_fold(first, |sum, part| constant::evaluate(op, scalar, scalar, &[sum, part?]))?;
        Some(self.constant(Type::scalar(scalar), bits))
    }
}

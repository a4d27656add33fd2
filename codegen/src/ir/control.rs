//! The builder's constructs: opening them, leaving them, and merging what their exits bring.
//!
//! A construct is only made if it is needed. A branch on a constant is a `block` of the region that is
//! taken. A `block` starts at the first instruction that exits it, so one whose only exit is at its
//! end leaves no trace. A result is only made for a part of a value in which the exits differ.

use sema::interface::Layouts;
use smallvec::SmallVec;

use super::cells::Cell;
use super::{
    Builder, Construct, Foldings, Function, Hint, Label, Location, Opcode, Region, Type, Types, Value, Values,
};

/// A construct that is being built.
pub(super) struct Open {
    pub label: Label,
    opcode: Opcode,
    operands: Values,
    location: Location,
    /// Where its current region starts on the builder's stack.
    start: usize,
    /// The first value that was made inside it.
    first: Value,
    /// The number of its current region.
    region: usize,
    /// If the construct was folded to a `block`, the one of its regions that runs. In unreachable code, none does.
    taken: Option<usize>,
    /// For a `block`, where on the stack the first instruction that exits it stands.
    first_exit: Option<usize>,
    exits: SmallVec<[Departure; 2]>,
    /// The cells that were set inside it, each with the value that it had before.
    pub changed: Vec<(Cell, Value)>,
    /// For a `loop`, the cells that its last parameters hold.
    carried: Vec<Cell>,
}

/// An `exit`, whose operands are decided when its construct closes.
struct Departure {
    inst: Value,
    values: Values,
    /// The values, at this exit, of the cells that [`Open::changed`] held by then.
    cells: Values,
    operands: Values,
}

impl Open {
    fn is_block(&self) -> bool {
        matches!(self.opcode, Opcode::Block(_))
    }
}

impl Builder {
    /// Whether control can get here. If not, what is emitted is dropped.
    pub fn is_reachable(&self) -> bool {
        self.reachable
    }

    /// Whether `value` was made inside the innermost `if`, `switch` or `loop`.
    pub(super) fn is_in_this_branch(&self, value: Value) -> bool {
        !self.is_late
            && self.open.iter().rfind(|open| !open.is_block()).is_none_or(|open| value >= open.first)
    }

    pub fn open_block(&mut self) -> Label {
        self.open_taken(0)
    }

    pub fn open_if(&mut self, condition: Value, hint: Hint) -> Label {
        match self.decided(condition) {
            Some(bits) => self.open_taken(usize::from(bits == 0)),
            None => self.open_construct(Opcode::If, &[condition], hint),
        }
    }

    /// Opens a `switch`. `cases` has the constants that lead to each region but the last, which is the default.
    pub fn open_switch(&mut self, selector: Value, cases: Vec<Vec<u64>>, hint: Hint) -> Label {
        if let Some(bits) = self.decided(selector).or(cases.is_empty().then_some(0)) {
            return self
                .open_taken(cases.iter().position(|case| case.contains(&bits)).unwrap_or(cases.len()));
        }
        let label = self.open_construct(Opcode::Switch, &[selector], hint);
        self.function.constructs[label].cases = cases;
        label
    }

    /// The way that a branch on `value` goes, if that is known or does not matter.
    fn decided(&self, value: Value) -> Option<u64> {
        self.function
            .constant(value)
            .or((self.is_undefined(value) && self.folds(Foldings::FAULTS)).then_some(0))
            .or_else(|| self.implied(value))
    }

    /// The value of `condition`, if one of the nearest `if`s around this point has tested it.
    pub(super) fn implied(&self, condition: Value) -> Option<u64> {
        let tests = |open: &&Open| matches!(open.opcode, Opcode::If(_)) && open.operands[0] == condition;
        self.open.iter().rev().take(16).find(tests).map(|open| (open.region == 0).into())
    }

    /// Opens a loop with a parameter for each of `first`: see [`Builder::parameters`].
    pub fn open_loop(&mut self, first: &[Value], hint: Hint) -> Label {
        self.open_loop_carrying(first, Vec::new(), hint)
    }

    /// Opens a loop in which `cells`, and no other older ones, may be set.
    pub fn open_loop_carrying(&mut self, first: &[Value], cells: Vec<Cell>, hint: Hint) -> Label {
        let operands = self.with_leaves(first, &cells);
        let label = self.open_construct(Opcode::Loop, &operands, hint);
        self.forget_memory();
        for &value in first {
            self.add_parameter(label, self.ty(value));
        }
        for &cell in &cells {
            let value = self.leaf_parameters(label, self.ty(self.get(cell)));
            self.set(cell, value);
        }
        self.innermost().carried = cells;
        label
    }

    pub fn parameters(&self, label: Label) -> Values {
        self.function.constructs[label].parameters.clone()
    }

    /// `values`, and then the values of `cells` with their structs taken apart.
    fn with_leaves(&mut self, values: &[Value], cells: &[Cell]) -> Values {
        let mut leaves = Values::from_slice(values);
        let mut rest: Values = cells.iter().rev().map(|&cell| self.get(cell)).collect();
        while let Some(value) = rest.pop() {
            match self.types.members(self.ty(value)) {
                Some(_) => rest.extend(self.parts(value).into_iter().rev()),
                None => leaves.push(value),
            }
        }
        leaves
    }

    fn leaf_parameters(&mut self, label: Label, ty: Type) -> Value {
        let Some(members) = self.types.members(ty).cloned() else { return self.add_parameter(label, ty) };
        let parts: Values = members.iter().map(|&member| self.leaf_parameters(label, member)).collect();
        self.construct(ty, &parts)
    }

    fn open_taken(&mut self, region: usize) -> Label {
        let label = self.open_construct(Opcode::Block, &[], Hint::None);
        self.innermost().taken = self.reachable.then_some(region);
        self.reachable &= region == 0;
        label
    }

    fn open_construct(&mut self, opcode: fn(Label) -> Opcode, operands: &[Value], hint: Hint) -> Label {
        let label = self.function.constructs.push(Construct { hint, ..Construct::default() });
        self.open.push(Open {
            label,
            opcode: if self.reachable { opcode(label) } else { Opcode::Block(label) },
            operands: Values::from_slice(operands),
            location: self.location(),
            start: self.stack.len(),
            first: self.function.insts.next_id(),
            region: 0,
            taken: None,
            first_exit: None,
            exits: SmallVec::new(),
            changed: Vec::new(),
            carried: Vec::new(),
        });
        let is_block = self.innermost().is_block();
        self.open_notes(is_block);
        label
    }

    fn innermost(&mut self) -> &mut Open {
        self.open.last_mut().expect("the body is open")
    }

    /// Ends the current region of the innermost `if` or `switch`, and starts its next.
    pub fn next_region(&mut self) {
        let label = self.innermost().label;
        self.exit(label, &[]);
        let open = self.open.last_mut().expect("the body is open");
        open.region += 1;
        if open.is_block() {
            self.reachable = open.taken == Some(open.region);
            return;
        }
        for &(cell, before) in &open.changed {
            self.cells[cell.index()].value = before;
        }
        let start = open.start;
        self.end_region(label, start);
        self.reachable = true;
        self.restate_for_next_region();
    }

    fn end_region(&mut self, label: Label, start: usize) {
        let region = self.take_from(start);
        self.function.constructs[label].regions.push(region);
    }

    /// Removes the instructions from `start` on from the stack, as a region. Later code can no longer use their
    /// values.
    fn take_from(&mut self, start: usize) -> Region {
        let region = self.stack.split_off(start);
        for &value in &region {
            self.visible[value.index()] = false;
            if let Some(label) = self.function[value].opcode.construct() {
                for result in &self.function.constructs[label].results {
                    self.visible[result.index()] = false;
                }
            }
        }
        region
    }

    /// Leaves the construct `label`. Results that it does not give are undefined.
    pub fn exit(&mut self, label: Label, values: &[Value]) {
        if !self.reachable {
            return;
        }
        let depth = self.open.binary_search_by_key(&label, |open| open.label).expect("the label is open");
        let start = |open: &Open| if open.is_block() { open.first_exit } else { Some(open.start) };
        let first_exit = self.open[depth..].iter().find_map(start).unwrap_or(self.stack.len());
        let cells = self.open[depth].changed.iter().map(|&(cell, _)| self.get(cell)).collect();
        let inst = self.create(Opcode::Exit(label), Type::VOID, &[]);
        let open = &mut self.open[depth];
        open.first_exit = Some(first_exit);
        open.exits.push(Departure {
            inst,
            values: Values::from_slice(values),
            cells,
            operands: Values::new(),
        });
        self.reachable = false;
    }

    /// Starts the next iteration of `label`, which is the innermost construct.
    pub fn repeat(&mut self, label: Label, values: &[Value]) {
        if self.reachable {
            let cells = std::mem::take(&mut self.innermost().carried);
            let operands = self.with_leaves(values, &cells);
            self.create(Opcode::Repeat(label), Type::VOID, &operands);
            self.reachable = false;
        }
    }

    /// Ends the innermost construct, which is `label`. It has no results if nothing exits it.
    pub fn close(&mut self, label: Label) -> Values {
        if matches!(self.innermost().opcode, Opcode::If(_)) && self.innermost().region == 0 {
            self.next_region();
        }
        while self.open.last().is_some_and(|open| open.taken > Some(open.region)) {
            self.next_region();
        }
        self.exit(label, &[]);
        let mut open = self.open.pop().expect("the body is open");
        debug_assert_eq!(open.label, label);
        self.reachable = !open.exits.is_empty();
        let start = if open.is_block() { open.first_exit } else { Some(open.start) };
        let Some(start) = start else {
            self.close_notes(None);
            return Values::new();
        };
        if open.is_block() && self.stack[start] == open.exits[0].inst {
            self.stack.pop();
            self.unanchor_notes(open.exits[0].inst);
            self.close_notes(None);
            return std::mem::take(&mut open.exits[0].values);
        }
        self.end_region(label, start);
        for parameter in &self.function.constructs[label].parameters {
            self.visible[parameter.index()] = false;
        }
        let outer = self.move_to(open.location);
        let construct = self.create(open.opcode, Type::VOID, &open.operands);
        let results = if self.reachable { self.merge_exits(&mut open) } else { Values::new() };
        self.close_notes(Some(construct));
        self.move_to(outer);
        results
    }

    /// Whether anything has exited the innermost construct yet.
    pub fn is_exited(&self) -> bool {
        self.open.last().is_some_and(|open| !open.exits.is_empty())
    }

    /// Forgets the innermost construct, a `block` in reachable code that has set no cell, as if it had
    /// never been opened.
    pub fn abandon(&mut self) {
        let Open { start, first, .. } = self.open.pop().expect("the body is open");
        self.take_from(start);
        self.abandon_notes();
        for open in &mut self.open {
            while open.exits.last().is_some_and(|exit| exit.inst >= first) {
                open.exits.pop();
            }
            open.first_exit = open.first_exit.filter(|_| !open.exits.is_empty());
        }
        self.reachable = true;
    }

    /// Closes a construct that yields one value of type `ty`, even if nothing exits it.
    pub fn close_with_value(&mut self, label: Label, ty: Type) -> Value {
        self.close(label).first().copied().unwrap_or_else(|| self.undefined(ty))
    }

    fn merge_exits(&mut self, open: &mut Open) -> Values {
        let count = self.pad_exits(&mut open.exits);
        let mut results = Values::new();
        for index in 0..count {
            let column: Values = open.exits.iter().map(|exit| exit.values[index]).collect();
            results.push(self.merge(open.label, &mut open.exits, &column));
        }
        for (index, &(cell, before)) in open.changed.iter().enumerate() {
            let column: Values =
                open.exits.iter().map(|exit| *exit.cells.get(index).unwrap_or(&before)).collect();
            self.cells[cell.index()].value = self.merge(open.label, &mut open.exits, &column);
        }
        for exit in &open.exits {
            self.set_operands(exit.inst, &exit.operands);
        }
        results
    }

    /// Gives every exit as many values as the one that has most, and returns that number.
    fn pad_exits(&mut self, exits: &mut [Departure]) -> usize {
        let longest = exits.iter().map(|exit| &exit.values).max_by_key(|values| values.len());
        let longest = longest.cloned().unwrap_or_default();
        for exit in exits {
            for &value in &longest[exit.values.len()..] {
                exit.values.push(self.undefined(self.ty(value)));
            }
        }
        longest.len()
    }

    fn set_operands(&mut self, inst: Value, operands: &[Value]) {
        self.function.insts[inst].operands = self.function.operands.add(operands.iter().copied());
    }

    /// A value for after the construct `label` that equals `column[i]` if the exit `i` was taken.
    fn merge(&mut self, label: Label, exits: &mut [Departure], column: &[Value]) -> Value {
        let mut defined = column.iter().filter(|&&value| !self.is_undefined(value));
        let Some(&first) = defined.next() else { return column[0] };
        if self.visible[first.index()] && defined.all(|&value| value == first) {
            return first;
        }
        let ty = self.ty(first);
        let Some(count) = self.types.members(ty).map(|members| members.len() as u32) else {
            for (exit, &value) in exits.iter_mut().zip(column) {
                exit.operands.push(value);
            }
            return self.add_result(label, ty);
        };
        let mut members = Values::new();
        for index in 0..count {
            let parts =
                exits.iter().zip(column).map(|(exit, &value)| self.extract_before(exit.inst, value, index));
            let parts: Values = parts.collect();
            members.push(self.merge(label, exits, &parts));
        }
        // Not numbered, or what is yet to be emitted before an exit might reuse it.
        self.create(Opcode::Construct, ty, &members)
    }

    fn add_result(&mut self, label: Label, ty: Type) -> Value {
        let index = self.function.constructs[label].results.len() as u32;
        let result = self.create(Opcode::Result(label, index), ty, &[]);
        self.function.constructs[label].results.push(result);
        result
    }

    /// A member of `whole` for `exit` to use, although its region has closed.
    fn extract_before(&mut self, exit: Value, whole: Value, index: u32) -> Value {
        if let Some(parts) = self.function.parts(whole) {
            return parts[index as usize];
        }
        let start = self.stack.len();
        self.is_late = true;
        let part = self.extract_at(whole, index);
        self.is_late = false;
        let emitted = self.take_from(start);
        self.before_exit.entry(exit).or_default().extend(emitted);
        part
    }

    /// Closes the body. Its results are those of its exits.
    pub fn finish(mut self) -> (Function, Types, Layouts) {
        self.exit(Function::BODY, &[]);
        let mut body = self.open.pop().expect("the body is open");
        debug_assert_eq!(body.label, Function::BODY);
        self.end_region(Function::BODY, 0);
        for index in 0..self.pad_exits(&mut body.exits) {
            self.add_result(Function::BODY, self.ty(body.exits[0].values[index]));
        }
        for exit in &body.exits {
            self.set_operands(exit.inst, &exit.values);
        }
        for region in self.function.constructs.iter_mut().flat_map(|(_, construct)| &mut construct.regions) {
            if let Some(late) = region.last().and_then(|exit| self.before_exit.remove(exit)) {
                region.splice(region.len() - 1..region.len() - 1, late);
            }
        }
        (self.function, self.types, self.layouts)
    }
}

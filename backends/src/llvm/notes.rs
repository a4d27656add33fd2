//! Where the IR's notes on variables fall in LLVM's code. They stand beside it, so that it is the same without them.

use codegen::ir::debug::{DebugNote, Stride, VariablePart, Whereabouts};

use super::{BlockId, Code, InstructionId, Module, Op, Scalars, Value};

#[derive(Clone, Debug)]
pub struct PlacedNote {
    /// How many instructions the module had. The note stands before the next that its block got.
    time: usize,
    pub part: VariablePart,
    pub held: HeldIn,
}

/// [`Whereabouts`] in LLVM's values, which may since have been removed as dead.
#[derive(Clone, Debug)]
pub enum HeldIn {
    Constant(u64),
    /// The first so many scalars of the part. The rest are gone.
    Scalars(Scalars),
    Memory(Value, Box<[Stride]>),
}

impl Code<'_> {
    /// Puts `note` at the end of what `block` has so far.
    pub(super) fn place_note(&mut self, block: BlockId, note: &DebugNote) {
        let is_kept = self.module.debug.keeps_dead_code;
        let scalars = match note.value() {
            Some(value) if is_kept || self.is_defined(value) => self.unsettled(value),
            _ => Scalars::new(),
        };
        let held = match (&note.whereabouts, scalars.first()) {
            (&Whereabouts::Constant(bits), _) => HeldIn::Constant(bits),
            (Whereabouts::Memory { strides, .. }, Some(&pointer)) => HeldIn::Memory(pointer, strides.clone()),
            (&Whereabouts::Value { start, .. }, _) => {
                let spread = scalars.iter().flat_map(|&value| self.noted_components(value));
                HeldIn::Scalars(spread.skip(start as usize).take(note.part.count as usize).collect())
            }
            _ => HeldIn::Scalars(Scalars::new()),
        };
        match &held {
            HeldIn::Scalars(scalars) if is_kept => scalars.iter().for_each(|&scalar| self.b.keep(scalar)),
            &HeldIn::Memory(pointer, _) if is_kept => self.b.keep(pointer),
            _ => {}
        }
        let time = self.b.instruction_count();
        self.b.notes.entry(block).or_default().push(PlacedNote { time, part: note.part, held });
    }

    /// `value`, or `undef` for each component of a long vector: taking it apart would change the code.
    fn noted_components(&mut self, value: Value) -> Scalars {
        let ty = self.b.type_of(value);
        let (lane, width) = (self.b.lane(ty), self.b.width(ty));
        width.map_or(Scalars::from_elem(value, 1), |width| {
            Scalars::from_elem(self.b.undef(lane), width as usize)
        })
    }
}

impl Module {
    /// Keeps `value` from being removed as dead.
    pub fn keep(&mut self, value: Value) {
        if let Value::Instruction(id) = value {
            self.kept.push(id);
        }
    }

    /// Takes the notes of `block`, each with the instruction that it stands before.
    pub fn take_notes(&mut self, block: BlockId) -> Vec<(InstructionId, PlacedNote)> {
        let notes = self.notes.remove(&block).unwrap_or_default();
        let can_follow = |&id: &InstructionId| !matches!(self[id].op, Op::Phi | Op::Alloca);
        let mut rest = self[block].instructions.iter().copied().filter(can_follow).peekable();
        let place = |note: PlacedNote| {
            while rest.next_if(|&id| id.index() < note.time && !self[id].op.is_terminator()).is_some() {}
            Some((*rest.peek()?, note))
        };
        notes.into_iter().map_while(place).collect()
    }
}

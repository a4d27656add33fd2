//! Reads any compiler's module with rspirv, working around the instructions that rspirv cannot parse.

use rspirv::binary::{Consumer, ParseAction, parse_bytes};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::{self as spv, Word};
use rustc_hash::FxHashMap;

use super::HEADER_WORDS;

/// Parses a module. An `Err` says why `bytes` cannot be read.
pub fn load(bytes: &[u8]) -> Result<Module, String> {
    if !is_safe_to_load(bytes) {
        return Err("it is damaged or cut short".into());
    }
    let mut reader =
        ModuleReader { loader: Loader::new(), is_in_function: false, extended: FxHashMap::default() };
    parse_bytes(bytes, &mut reader).map_err(|error| error.to_string())?;
    let mut module = reader.loader.module();
    for global in &mut module.types_global_values {
        if let Some(extended) = reader.extended.remove(&global.result_id) {
            *global = extended;
        }
    }
    Ok(module)
}

/// Debug information has `OpExtInst`s outside any function, which rspirv's loader refuses. This gives it an
/// `OpUndef` in the place of each.
struct ModuleReader {
    loader: Loader,
    is_in_function: bool,
    /// The instructions that were replaced, by their results.
    extended: FxHashMap<Option<Word>, Instruction>,
}

impl Consumer for ModuleReader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, mut instruction: Instruction) -> ParseAction {
        match instruction.class.opcode {
            spv::Op::Function => self.is_in_function = true,
            spv::Op::FunctionEnd => self.is_in_function = false,
            spv::Op::ExtInst if !self.is_in_function => {
                let (ty, id) = (instruction.result_type, instruction.result_id);
                let stand_in = Instruction::new(spv::Op::Undef, ty, id, Vec::new());
                self.extended.insert(id, std::mem::replace(&mut instruction, stand_in));
            }
            _ => {}
        }
        self.loader.consume_instruction(instruction)
    }
}

/// Whether rspirv can be given `bytes`. It panics at an instruction that runs past the end, and at some opcodes
/// inside an `OpSpecConstantOp`.
fn is_safe_to_load(bytes: &[u8]) -> bool {
    use spv::Op::{Constant, SpecConstant, SpecConstantOp, Switch};
    let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let is = |word: u32, op| word & 0xFFFF == op as u32;
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    while let Some(&first) = rest.first() {
        match rest.split_off(..(first >> 16) as usize) {
            None | Some([]) => return false,
            Some(&[_, _, _, inner, ..])
                if is(first, SpecConstantOp)
                    && [Constant, SpecConstant, SpecConstantOp, Switch].iter().any(|&op| is(inner, op)) =>
            {
                return false;
            }
            Some(_) => {}
        }
    }
    true
}

//! Checks that debug information has only been added to a shader's code.

use anyhow::{Context, Result, ensure};
use hlslc::reflection::Container;
use hlslc_tests::{Shader, Target};

const HEADER_WORDS: usize = 5;
const OP_EXT_INST_IMPORT: u32 = 11;
const OP_EXT_INST: u32 = 12;
/// `OpUndef`, `OpString`, `OpExtension`, `OpExtInstImport`, the types from `void` to matrices, and the constants.
const DECLARATIONS: [std::ops::RangeInclusive<u32>; 5] = [1..=1, 7..=7, 10..=11, 19..=24, 41..=44];

pub fn check(plain: &Shader, described: &Shader) -> Result<()> {
    if plain.target() == Target::Dxil {
        let [plain, described] =
            [plain, described].map(|it| Container::parse(&it.bytes).map_err(anyhow::Error::msg));
        let described = described?;
        return plain?.parts().iter().try_for_each(|part| {
            ensure!(
                described.part(&part.name) == Some(part.contents),
                "{} differs",
                part.name.escape_ascii()
            );
            Ok(())
        });
    }
    let (plain, described) = (instructions(&plain.bytes), instructions(&described.bytes));
    let set =
        described.iter().rfind(|words| opcode(words) == OP_EXT_INST_IMPORT).context("nothing was added")?[1];
    let mut expected = plain.iter().peekable();
    for words in described.iter().filter(|&words| expected.next_if_eq(&words).is_none()) {
        let is_declaration = DECLARATIONS.iter().any(|range| range.contains(&opcode(words)));
        ensure!(
            is_declaration || opcode(words) == OP_EXT_INST && words[3] == set,
            "{words:?} has been added"
        );
    }
    ensure!(expected.peek().is_none(), "{:?} is missing", expected.peek());
    Ok(())
}

fn opcode(words: &[u32]) -> u32 {
    words[0] & 0xFFFF
}

fn instructions(module: &[u8]) -> Vec<Vec<u32>> {
    let words: Vec<u32> = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut instructions, mut rest) = (Vec::new(), &words[HEADER_WORDS..]);
    while let Some(instruction) = rest.first().and_then(|first| rest.split_off(..(first >> 16) as usize)) {
        instructions.push(instruction.to_vec());
    }
    instructions
}

//! Replaces the serial numbers in a listing with names that an edit elsewhere leaves alone.
//!
//! Every stage numbers its values (`%7`), labels (`%7`, `^7` or `7:`) and metadata (`!7`) in order, so one
//! new instruction renumbers all that follow. Here each is named after a hash of the line that defines it. The
//! hash takes in the operands' definitions too, but only [`DEPTH`] steps back: any further, and an edit would
//! rename all that is computed from it. Definitions that still look alike are told apart by the last unique one
//! before their first mention, and then by their order after it.

use std::hash::Hasher;

use fnv::FnvHasher;
use frontend::listing::{ListedLine, Sequence};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many steps back a name's hash looks. Two see through DXIL's `extractvalue` to the load that it takes apart.
const DEPTH: usize = 2;
/// The characters for each place in a name. The digit keeps names from spelling words.
const NAME_PATTERN: [&[u8]; 4] = [LETTERS, b"0123456789", LETTERS, LETTERS];
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz";

/// How a listing names the compiler, and what stands for that: a release that changes nothing else must not
/// change a golden file.
const SIGNATURE: [&str; 2] = [concat!("\"hlslc ", env!("CARGO_PKG_VERSION")), "\"hlslc"];

/// What a serial number stands for: its sequence, the function that it belongs to, and the number.
type Numbered = (Sequence, usize, u32);

/// A line, cut at its serial numbers.
struct CutLine {
    pieces: Vec<Piece>,
    rest: String,
}

/// A serial number and the text before it.
struct Piece {
    before: String,
    /// An index among all the listing's [`Numbered`].
    serial: usize,
    is_definition: bool,
}

/// The text of each line, with every serial number renamed. Distinct numbers get distinct names.
pub fn rename_serials(listing: &[ListedLine]) -> Vec<String> {
    let mut serials = IndexSet::new();
    let mut function = 0;
    let mut lines = Vec::new();
    for line in listing {
        lines.push(cut(line, function, &mut serials));
        function += usize::from(line.ends_numbering);
    }
    let names = names(&serials, &hashes(&lines, &definitions(&lines, serials.len())));
    let join = |line: &CutLine| {
        let pieces = line.pieces.iter().flat_map(|piece| [&piece.before, &names[piece.serial]]);
        pieces.chain([&line.rest]).map(String::as_str).collect()
    };
    lines.iter().map(join).collect()
}

fn cut(line: &ListedLine, function: usize, serials: &mut IndexSet<Numbered>) -> CutLine {
    let (text, mut start) = (line.to_string(), 0);
    let unversioned = |text: &str| text.replace(SIGNATURE[0], SIGNATURE[1]);
    let mut pieces = Vec::new();
    for (digits, serial) in &line.serials {
        let owner = if serial.sequence == Sequence::Metadata { 0 } else { function };
        pieces.push(Piece {
            before: unversioned(&text[start..digits.start]),
            serial: serials.insert_full((serial.sequence, owner, serial.number)).0,
            is_definition: serial.is_definition,
        });
        start = digits.end;
    }
    CutLine { pieces, rest: unversioned(&text[start..]) }
}

/// For each serial, the line and the place on it where it is defined, or else first mentioned.
fn definitions(lines: &[CutLine], count: usize) -> Vec<(usize, usize)> {
    let mut best = vec![(true, usize::MAX, 0); count];
    for (row, line) in lines.iter().enumerate() {
        for (place, piece) in line.pieces.iter().enumerate() {
            best[piece.serial] = best[piece.serial].min((!piece.is_definition, row, place));
        }
    }
    best.into_iter().map(|(_, row, place)| (row, place)).collect()
}

fn hashes(lines: &[CutLine], definitions: &[(usize, usize)]) -> Vec<u64> {
    let mut hashes = vec![0; definitions.len()];
    for _ in 0..=DEPTH {
        let line_hashes: Vec<u64> = lines.iter().map(|line| hash_line(line, &hashes)).collect();
        hashes = definitions.iter().map(|&(row, place)| mix(line_hashes[row], place as u64)).collect();
    }
    hashes
}

/// Hashes a line and its operands' hashes. It ignores spacing, so that code keeps its names when it moves into or out
/// of a construct.
fn hash_line(line: &CutLine, operands: &[u64]) -> u64 {
    let hash_text = |text: &str| {
        let mut hasher = FnvHasher::default();
        text.split_whitespace().for_each(|word| hasher.write(word.as_bytes()));
        hasher.finish()
    };
    let add = |hash, piece: &Piece| mix(mix(hash, hash_text(&piece.before)), operands[piece.serial]);
    line.pieces.iter().fold(hash_text(&line.rest), add)
}

fn names(serials: &IndexSet<Numbered>, hashes: &[u64]) -> Vec<String> {
    let mut alike = FxHashMap::<_, usize>::default();
    for (&(_, function, _), &hash) in serials.iter().zip(hashes) {
        *alike.entry((function, hash)).or_default() += 1;
    }

    let mut names = Vec::new();
    let (mut anchor, mut ordinals, mut taken) = (0, FxHashMap::<_, u64>::default(), FxHashSet::default());
    for (&(_, function, _), mut hash) in serials.iter().zip(hashes.iter().copied()) {
        if alike[&(function, hash)] == 1 {
            anchor = hash;
        } else {
            let ordinal = ordinals.entry((hash, anchor)).or_default();
            *ordinal += 1;
            hash = mix(mix(hash, anchor), *ordinal);
        }
        // The rare name that is taken grows until it is not.
        let mut name = String::new();
        for characters in NAME_PATTERN.iter().cycle() {
            hash = mix(hash, 0);
            name.push(characters[((hash >> 32) % characters.len() as u64) as usize].into());
            if name.len() >= NAME_PATTERN.len() && taken.insert((function, name.clone())) {
                break;
            }
        }
        names.push(name);
    }
    names
}

/// Combines two hashes in the same way on every host, which `std`'s hashing does not promise.
fn mix(hash: u64, number: u64) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(&hash.to_le_bytes());
    hasher.write(&number.to_le_bytes());
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use frontend::listing::Sequence::Values;

    use super::*;

    #[test]
    fn only_serials_are_renamed() {
        let line = ListedLine::unplaced(format!("%{} = name \"%1\" %2", Values.definition(1)));
        let renamed = &rename_serials(&[line])[0];
        let (name, rest) = renamed.split_once(' ').unwrap();
        assert_eq!((name.len(), rest), (1 + NAME_PATTERN.len(), "= name \"%1\" %2"));
    }

    #[test]
    fn alike_definitions_get_distinct_names() {
        let line = |number| ListedLine::unplaced(format!("%{} = clock", Values.definition(number)));
        let renamed = rename_serials(&Vec::from_iter((0..20_000).map(line)));
        assert_eq!(FxHashSet::from_iter(renamed).len(), 20_000);
    }

    #[test]
    fn the_numbers_themselves_do_not_matter() {
        let renamed = |[a, b, c, d]: [u32; 4]| {
            let negation = |result, operand| {
                format!("%{} = neg %{}", Values.definition(result), Values.mention(operand))
            };
            rename_serials(&[
                ListedLine::unplaced(format!("%{} = load", Values.definition(a))),
                ListedLine { ends_numbering: true, ..ListedLine::unplaced(negation(b, a)) },
                ListedLine::unplaced(negation(c, d)),
            ])
        };
        assert_eq!(renamed([1, 2, 1, 9]), renamed([70, 5, 5, 6]));
    }
}

//! Replaces the serial numbers in a listing with names that an edit elsewhere leaves alone.
//!
//! Every stage numbers its values (`%7`), labels (`%7`, `^7` or `7:`) and metadata (`!7`) in order, so one
//! new instruction renumbers all that follow. Here each is named after a hash of the line that defines it. The
//! hash takes in the operands' definitions too, but only [`DEPTH`] steps back: any further, and an edit would
//! rename all that is computed from it. Definitions that still look alike are told apart by the last unique one
//! before their first mention, and then by their order after it.

use std::hash::Hasher;

use fnv::FnvHasher;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// Enough to see through DXIL's `extractvalue` to the load that it takes apart.
const DEPTH: usize = 2;
/// The characters for each place in a name. The digit keeps names from spelling words.
const NAME_PATTERN: [&[u8]; 4] = [LETTERS, b"0123456789", LETTERS, LETTERS];
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz";

/// A serial number, with its sigil and the function that it belongs to.
type Serial<'a> = (char, usize, &'a str);

/// A line, cut at its serial numbers.
#[derive(Default)]
struct Line<'a> {
    /// Each number, as an index among all the serials, with the text before it.
    pieces: Vec<(&'a str, usize)>,
    rest: &'a str,
    /// How many of the numbers the line defines: those before ` = `, or a label.
    defined: usize,
}

/// Renames every serial number in the lines of a listing. Distinct numbers get distinct names.
pub fn rename_serials<'a>(listing: impl Iterator<Item = &'a str>) -> String {
    let mut serials = IndexSet::new();
    let mut function = 0;
    let mut lines = Vec::new();
    for text in listing {
        lines.push(cut(text, |sigil, digits| {
            serials.insert_full((sigil, if sigil == '!' { 0 } else { function }, digits)).0
        }));
        function += usize::from(text == "}");
    }

    let names = names(&serials, &hashes(&lines, &definitions(&lines, serials.len())));
    let mut renamed = String::new();
    for line in &lines {
        renamed.extend(line.pieces.iter().flat_map(|&(before, serial)| [before, &names[serial]]));
        renamed.extend([line.rest, "\n"]);
    }
    renamed
}

fn cut<'a>(text: &'a str, mut index_of: impl FnMut(char, &'a str) -> usize) -> Line<'a> {
    let equals = text.find(" = ").unwrap_or(0);
    let (mut line, mut start, mut is_quoted) = (Line::default(), 0, false);
    for (at, character) in text.char_indices() {
        is_quoted ^= character == '"';
        if is_quoted || !character.is_ascii_digit() {
            continue;
        }
        let before = &text[..at];
        let after = text[at..].trim_start_matches(|c: char| c.is_ascii_digit());
        let is_label = before.ends_with("<label>:%") || (at == 0 && after.starts_with(':'));
        let sigil =
            if is_label { Some('%') } else { before.chars().next_back().filter(|&c| "%^!".contains(c)) };
        if let Some(sigil) = sigil.filter(|_| !after.starts_with(|c: char| c.is_alphabetic() || c == '_')) {
            let end = text.len() - after.len();
            line.pieces.push((&text[start..at], index_of(sigil, &text[at..end])));
            line.defined += usize::from(is_label || at < equals);
            start = end;
        }
    }
    Line { rest: &text[start..], ..line }
}

/// For each serial, the line and the place on it where it is defined, or else first mentioned.
fn definitions(lines: &[Line], count: usize) -> Vec<(usize, usize)> {
    let mut best = vec![(true, usize::MAX, 0); count];
    for (row, line) in lines.iter().enumerate() {
        for (place, &(_, serial)) in line.pieces.iter().enumerate() {
            best[serial] = best[serial].min((place >= line.defined, row, place));
        }
    }
    best.into_iter().map(|(_, row, place)| (row, place)).collect()
}

fn hashes(lines: &[Line], definitions: &[(usize, usize)]) -> Vec<u64> {
    let mut hashes = vec![0; definitions.len()];
    for _ in 0..=DEPTH {
        let line_hashes: Vec<u64> = lines.iter().map(|line| hash_line(line, &hashes)).collect();
        hashes = definitions.iter().map(|&(row, place)| mix(line_hashes[row], place as u64)).collect();
    }
    hashes
}

/// Ignores spacing, so that code keeps its names when it moves into or out of a construct.
fn hash_line(line: &Line, operands: &[u64]) -> u64 {
    let hash_text = |text: &str| {
        let mut hasher = FnvHasher::default();
        text.split_whitespace().for_each(|word| hasher.write(word.as_bytes()));
        hasher.finish()
    };
    let add = |hash, &(before, serial): &(&str, usize)| mix(mix(hash, hash_text(before)), operands[serial]);
    line.pieces.iter().fold(hash_text(line.rest), add)
}

fn names(serials: &IndexSet<Serial>, hashes: &[u64]) -> Vec<String> {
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

/// The same on every host, which `std`'s hashing does not promise.
fn mix(hash: u64, number: u64) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(&hash.to_le_bytes());
    hasher.write(&number.to_le_bytes());
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use insta::assert_snapshot;

    use super::*;

    #[test]
    fn values_labels_and_metadata_are_renamed_and_nothing_else() {
        let listing = r#"define void @main() #0 {
  %1 = call float @f(i32 1, %dx.types.f32 %2d), !dx.precise !0
  br label %2
; <label>:%2
  %3 = phi float [ %1, %0 ], [ %4, %2 ]
  %4 = fadd float %3, 1.0
  br label %2
}
!0 = !{!"100%1 !0"}"#;
        assert_snapshot!(rename_serials(listing.lines()), @r#"
        define void @main() #0 {
          %y8ch = call float @f(i32 1, %dx.types.f32 %2d), !dx.precise !l2kz
          br label %g1wd
        ; <label>:%g1wd
          %x8po = phi float [ %y8ch, %o4kj ], [ %l8wt, %g1wd ]
          %l8wt = fadd float %x8po, 1.0
          br label %g1wd
        }
        !l2kz = !{!"100%1 !0"}
        "#);
    }

    #[test]
    fn alike_definitions_get_distinct_names() {
        let listing: String = (0..20_000).map(|number| format!("%{number} = clock\n")).collect();
        assert_eq!(rename_serials(listing.lines()).lines().collect::<FxHashSet<_>>().len(), 20_000);
    }

    #[test]
    fn the_numbers_themselves_do_not_matter() {
        let renamed = rename_serials("%1 = load\n%2 = neg %1\n}\n%1 = neg %9".lines());
        assert_eq!(renamed, rename_serials("%70 = load\n%5 = neg %70\n}\n%5 = neg %6".lines()));
    }
}

use std::sync::Arc;

use super::Lexer;
use crate::Symbols;
use crate::token::{Kind, MARKS, Token};

/// The tokens of `text` with their spellings. If `is_quick`, [`Lexer::read_while`] reads all that it will.
fn tokens(text: Arc<str>, is_quick: bool) -> Vec<(Token, String)> {
    let (mut lexer, mut symbols, mut tokens) = (Lexer::new(text, 7), Symbols::default(), Vec::new());
    while tokens.last().is_none_or(|last: &Token| last.kind != Kind::End) {
        lexer.read_while(&mut symbols, |token| {
            tokens.extend(is_quick.then_some(token));
            is_quick
        });
        tokens.push(lexer.next(&mut symbols));
    }
    tokens.into_iter().map(|token| (token, token.text(&symbols).to_owned())).collect()
}

#[test]
fn every_way_of_reading_gives_the_same_tokens() {
    let others = [
        "a",
        "e",
        "$x",
        "é",
        "aé",
        "7",
        "1e",
        "0x1p",
        "1.",
        ".5",
        "7.xx",
        "1.#INF",
        "\"s\"",
        "'c'",
        "\"",
        "@",
        "\0",
        " ",
        "\n",
        "\r\n",
        "\\\n",
        "\\",
        "\u{feff}",
        "                   ",
        "fifteen_letters",
        "sixteen_letters_",
        "seventeen_letters",
    ];
    let pieces = || MARKS.iter().map(|mark| mark.0).chain(others);
    for first in pieces() {
        for second in pieces() {
            // The second time its words are known, and the third time the text is about to end.
            let pair = format!("x {first}{second} */ ;\ny");
            let text = Arc::<str>::from(format!("{pair}{pair} {:40} {first}{second}", ";"));
            let expected = tokens(text.clone(), false);
            assert_eq!(tokens(text, true), expected, "{first:?} {second:?}");
        }
    }
}

#[test]
fn each_mark_is_one_token() {
    for &(spelling, kind) in MARKS {
        assert_eq!(super::scan(&format!("{spelling} ")), (kind, spelling.len()));
    }
}

#[test]
fn names_that_differ_only_in_their_last_letter_stay_apart() {
    let names: Vec<_> = (0..40).flat_map(|len| ["a", "b"].map(|last| "a".repeat(len) + last)).collect();
    let read = tokens([names.join(" "), names.join(" ")].join(" ").into(), true);
    assert!(read.iter().map(|token| &token.1).take(2 * names.len()).eq(names.iter().chain(&names)));
}

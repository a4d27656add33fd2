//! Finds the rows of an intrinsic or a method. Rows are large, so the search runs over digests of their names.

use memchr::arch::all::memchr::One;

use crate::{Function, INTRINSICS, METHODS};

pub fn intrinsics_named(name: &str) -> &'static [Function] {
    static DIGESTS: [u8; INTRINSICS.len()] = digests(INTRINSICS);
    rows_named(INTRINSICS, &DIGESTS, name)
}

pub fn methods_named(name: &str) -> &'static [Function] {
    static DIGESTS: [u8; METHODS.len()] = digests(METHODS);
    rows_named(METHODS, &DIGESTS, name)
}

/// The rows of `table` that have this name. They must be neighbours.
fn rows_named(table: &'static [Function], digests: &[u8], name: &str) -> &'static [Function] {
    let first = One::new(digest(name)).iter(digests).find(|&index| table[index].name == name);
    let rest = &table[first.unwrap_or(table.len())..];
    &rest[..rest.iter().take_while(|row| row.name == name).count()]
}

const fn digest(name: &str) -> u8 {
    match *name.as_bytes() {
        [first, .., last] => first.rotate_left(3) ^ last ^ (name.len() as u8).rotate_left(5),
        _ => 0,
    }
}

const fn digests<const N: usize>(table: &[Function]) -> [u8; N] {
    let (mut digests, mut index) = ([0; N], 0);
    while index < N {
        digests[index] = digest(table[index].name);
        index += 1;
    }
    digests
}

#[test]
fn every_row_is_found_by_its_name() {
    for (table, named) in [(INTRINSICS, intrinsics_named as fn(&str) -> _), (METHODS, methods_named)] {
        for row in table {
            let all = table.iter().filter(|other| other.name == row.name).count();
            assert_eq!(named(row.name).len(), all, "{}", row.name);
        }
        assert!(named("").is_empty() && named("Lead").is_empty());
    }
}

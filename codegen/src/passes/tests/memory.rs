//! Inlining, and the passes that take values out of memory or put them there.

use super::*;

#[test]
fn constant_argument_decides_the_callees_branch() {
    let text = "
        fn pick(%c: bool, %x: int) { if ^a %c { return %x } else { exit ^a }; %n: int = neg %x; return %n }
        fn main(%x: int) { %r: int = call pick false, %x; return %r }";
    assert_snapshot!(check("inline prune", text), @"
    %1: int = neg %0
    return %1
    ");
}

#[test]
fn only_members_that_differ_are_merged() {
    let text = "
        struct S { int, float }
        fn main(%c: bool, %s: S) {
            %v: S* = variable; store %v, %s
            if ^a %c { %p: float* = access %v, 1u; store %p, 2.0; exit ^a } else { exit ^a }
            %r: S = load %v; return %r
        }";
    assert_snapshot!(check("inline prune", text), @"
    %2: int = extract %1, 0u
    %3: float = extract %1, 1u
    %4: float = if ^1 %0 {
      exit ^1 2.0
    } else {
      exit ^1 %3
    }
    %5: S = construct %2, %4
    return %5
    ");
}

#[test]
fn loop_carries_a_global_that_its_callee_writes() {
    let text = "
        struct S { int, int }
        private @s: S
        fn bump() { %p: int* = access @s, 0u; %a: int = load %p; %b: int = add %a, 1; store %p, %b; return }
        fn main(%n: int) {
            store @s, S(0, 7)
            loop ^l () {
                %s: S = load @s; %i: int = extract %s, 0u; %c: bool = lt %i, %n
                if ^a %c { exit ^a } else { exit ^l }
                call bump; repeat ^l
            }
            %r: S = load @s; return %r
        }";
    assert_snapshot!(check("inline prune unroll prune", text), @"
    %1: int = loop ^1 (%2: int = 0) {
      %3: bool = lt %2, %0
      if ^2 %3 {
        exit ^2
      } else {
        exit ^1 %2
      }
      %4: int = add %2, 1
      repeat ^1 %4
    }
    %5: S = construct %1, 7
    return %5
    ");
}

const FILL: &str = "
    fn main(%x: uint) {
        %v: uint[3]* = variable
        loop ^l (%i: uint = 0u) [HINT] {
            %c: bool = lt %i, BOUND
            if ^a %c { exit ^a } else { exit ^l }
            %p: uint* = access %v, %i; %y: uint = mul %x, %i; store %p, %y
            %j: uint = add %i, 1u; repeat ^l %j
        }
        %q: uint* = access %v, 2u; %r: uint = load %q; return %r
    }";

fn fill(hint: &str, bound: &str) -> String {
    FILL.replace("HINT", hint).replace("BOUND", bound)
}

#[test]
fn array_indexed_by_an_unrolled_counter_dissolves() {
    assert_snapshot!(check("inline unroll promote prune", &fill("unroll", "3u")), @"
    %1: uint = mul %0, 2u
    return %1
    ");
}

#[test]
fn array_stored_to_at_run_time_stays_in_memory() {
    assert_snapshot!(check("inline unroll promote prune", &fill("loop", "3u")), @"
    %1: uint[3]* = variable
    loop ^1 (%2: uint = 0u) [loop] {
      %3: bool = lt %2, 3u
      if ^2 %3 {
        exit ^2
      } else {
        exit ^1
      }
      %4: uint* = access %1, %2
      %5: uint = mul %0, %2
      store %4, %5
      %6: uint = add %2, 1u
      repeat ^1 %6
    }
    %7: uint* = access %1, 2u
    %8: uint = load %7
    return %8
    ");
}

#[test]
fn unroll_needs_a_bound_except_where_the_hint_can_be_passed_on() {
    assert_eq!(errors(&options(), &fill("unroll", "%x")), "this loop cannot be unrolled");
    assert_eq!(errors(&options(), &fill("unroll(3)", "%x")), "");
    assert_eq!(errors(&Options { target: Target::Spirv, ..options() }, &fill("unroll", "%x")), "");
}

#[test]
fn array_values_indexed_at_run_time_get_memory() {
    let text = "fn main(%i: uint, %x: int) {
        %a: int[2] = construct %x, 5
        %p: int = extract %a, %i
        %row: int[2] = extract int[2][2](int[2](1, 2), int[2](3, 4)), %i
        %q: int = extract %row, %x
        return %p, %q
    }";
    assert_snapshot!(check("spill prune", text), @"
    %2: int[2] = construct %1, 5
    %3: int[2]* = variable
    store %3, %2
    %4: int* = access %3, %0
    %5: int = load %4
    %6: table int[2]* = access table(int[2][2](int[2](1, 2), int[2](3, 4))), %0
    %7: table int* = access %6, %1
    %8: int = load %7
    return %5, %8
    ");
}

#[test]
fn choice_within_one_array_of_resources_becomes_a_choice_of_index() {
    assert_snapshot!(check("handles prune", &CHOICE.replace("OTHER", "%b")), @"
    %2: uint = if ^1 %0 {
      exit ^1 %1
    } else {
      exit ^1 2u
    }
    %3: uint = nonuniform %2
    %4: handle<Buffer<float>> = extract @many, %3
    %5: float = resource.load.texel handle: %4, coord: 0u
    return %5
    ");
}

#[test]
fn loads_are_shared_until_something_may_write() {
    let text = "
        groupshared @g: int
        fn main(%c: bool) {
            %a: int = load @g; %b: int = load @g
            if ^a %c { barrier 2u, 9u; exit ^a } else { exit ^a }
            %d: int = load @g; return %a, %b, %d
        }";
    assert_snapshot!(check("unroll", text), @"
    %1: int = load @g
    if ^1 %0 {
      barrier 2u, 9u
      exit ^1
    } else {
      exit ^1
    }
    %2: int = load @g
    return %1, %1, %2
    ");
}

#[test]
fn part_is_loaded_before_its_memory_changes() {
    let text = "
        struct S { int, float }
        groupshared @g: S
        fn main(%c: bool, %new: S) {
            %s: S = load @g; store @g, %new
            %r: int = if ^a %c { %i: int = extract %s, 0u; exit ^a %i } else { exit ^a 0 }
            return %r
        }";
    assert_snapshot!(check("narrow prune", text), @"
    %2: groupshared int* = access @g, 0u
    %3: int = load %2
    store @g, %1
    %4: int = if ^1 %0 {
      exit ^1 %3
    } else {
      exit ^1 0
    }
    return %4
    ");
}

#[test]
fn copy_of_an_array_shares_its_memory_only_if_that_stays_the_same() {
    let text = "fn main(%i: uint) {
        %v: uint[2]* = variable; %p: uint* = access %v, %i; store %p, 1u
        %before: uint[2] = load %v; store %p, 2u; %after: uint[2] = load %v
        barrier 2u, 9u
        %a: uint = extract %before, %i; %b: uint = extract %after, %i; return %a, %b
    }";
    assert_snapshot!(check("spill prune", text), @"
    %1: uint[2]* = variable
    %2: uint* = access %1, %0
    store %2, 1u
    %3: uint[2] = load %1
    %4: uint[2]* = variable
    store %4, %3
    store %2, 2u
    barrier 2u, 9u
    %5: uint* = access %4, %0
    %6: uint = load %5
    %7: uint = load %2
    return %6, %7
    ");
}

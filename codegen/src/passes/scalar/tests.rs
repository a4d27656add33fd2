//! The scalar form of small functions: text in, text out.

use insta::assert_snapshot;

use crate::passes::tests::check;

#[test]
fn only_the_components_that_are_read_are_computed() {
    let text = "
        fn main(%a: float, %b: float) {
            %v: float3 = construct %a, %b, %b
            %s: float3 = sqrt %v
            %y: float = extract %s, 1u
            return %y
        }";
    assert_snapshot!(check("scalar prune", text), @"
    %2: float = sqrt %1
    return %2
    ");
}

#[test]
fn run_time_index_into_a_vector_is_selects() {
    let text = "
        fn main(%a: int, %b: int, %i: uint) {
            %v: int2 = construct %a, %b
            %w: int2 = insert %v, %i, 7
            return %w
        }";
    assert_snapshot!(check("scalar prune", text), @"
    %3: bool = eq %2, 0u
    %4: int = select %3, 7, %0
    %5: bool = eq %2, 1u
    %6: int = select %5, 7, %1
    return %4, %6
    ");
}

#[test]
fn array_of_structs_falls_into_columns() {
    let text = "
        struct S { bool, float2 }
        fn main(%i: uint, %j: uint, %c: bool, %x: float) {
            %f: float2 = construct %x, 1.0
            %s: S = construct %c, %f
            %v: S[3][2]* = variable
            %row: S[2]* = access %v, %i
            %p: S* = access %row, %j
            store %p, %s
            %first: S[2]* = access %v, 0u
            %q: S* = access %first, %i
            %r: S = load %q
            return %r
        }";
    assert_snapshot!(check("scalar prune", text), @"
    %4: uint[6]* = variable
    %5: float[6]* = variable
    %6: float[6]* = variable
    %7: uint = mul %0, 2u
    %8: uint = add %1, %7
    %9: uint* = access %4, %8
    %10: uint = convert %2
    store %9, %10
    %11: float* = access %5, %8
    store %11, %3
    %12: float* = access %6, %8
    store %12, 1.0
    %13: uint* = access %4, %0
    %14: uint = load %13
    %15: bool = convert %14
    %16: float* = access %5, %0
    %17: float = load %16
    %18: float* = access %6, %0
    %19: float = load %18
    return %15, %17, %19
    ");
}

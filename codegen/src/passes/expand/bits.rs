//! The formulas of the operations that count, pack or take apart bits.

use stdlib::Op::{self, *};
use stdlib::Scalar::{self, Bool, Float, Int, Uint};

use super::term::{Term, Terms};
use crate::ir::Type;

pub(super) fn manipulation<'a>(op: Op, ty: Type, operands: &[Term<'a>]) -> Option<Term<'a>> {
    let result = ty.numeric().map_or(Uint, |numeric| numeric.scalar);
    Some(match (op, operands) {
        (AddUint64, &[a, b]) => {
            let pair = |pair: u8| {
                let (low, high) = (u32::from(pair) * 2, u32::from(pair) * 2 + 1);
                let sum = a.at(low) + b.at(low);
                [sum, a.at(high) + b.at(high) + sum.compare(Less, a.at(low)).to(Uint)]
            };
            Term::join((0..a.form().count() / 2).flat_map(pair))
        }
        (ColorToBytes, &[color]) => (Term::join([2, 1, 0, 3].map(|i| color.at(i))) * 255.001953).to(result),
        (CountBits | FirstBitHigh | FirstBitLow | ReverseBits, &[x]) => match x.scalar().bits() {
            16 => on_16_bits(op, x).to(result),
            _ => on_64_bits(op, x).to(result),
        },
        (Dot2Add, &[a, b, sum]) => (a * b).to(Float).reduce(Add) + sum,
        (Dot4AddPacked, &[a, b, sum]) => (bytes(a, result) * bytes(b, result)).reduce(Add) + sum,
        (Frexp, &[x]) => x.expander.construct(ty, frexp(x)),
        (IsFinite, &[x]) => finiteness(x).0,
        (IsNormal, &[x]) => {
            let (is_finite, exponent) = finiteness(x);
            is_finite & exponent.to(Bool)
        }
        (Msad4, &[reference, source, sums]) => {
            let (low, high) = (source.at(0), source.at(1));
            let window = |at: i64| if at == 0 { low } else { (low >> at) | (high << (32 - at)) };
            Term::join([0, 8, 16, 24].map(|at| masked_differences(reference, window(at)))) + sums
        }
        (Pack, &[x]) => pack(x).to(result),
        (PackClampSigned, &[x]) => pack(x.clamp(-128, 127)).to(result),
        (PackClampUnsigned, &[x]) => pack(x.clamp(0, 255)).to(result),
        (SplitDouble, &[x]) => x.expander.construct(ty, split_parts(x)),
        (Unpack, &[packed]) => bytes(packed, if result.is_signed() { Int } else { Uint }).to(result),
        _ => return None,
    })
}

/// The low and the high words of a vector or matrix of doubles.
fn split_parts(x: Term) -> [Term; 2] {
    let parts = x.parts();
    let pair = x.expander.builder.borrow_mut().types.tuple(&[parts[0].retyped(Uint); 2]);
    let pairs: Terms = parts.iter().map(|&part| x.expander.op(SplitDouble, pair, &[part])).collect();
    [0, 1].map(|word| Term::join(pairs.iter().map(|pair| pair.at(word))))
}

fn on_16_bits(op: Op, x: Term) -> Term {
    let unsigned = x.to(Scalar::Uint16).to(Uint);
    match op {
        FirstBitHigh if x.scalar().is_signed() => x.to(Int).apply_as(op, Uint),
        ReverseBits => unsigned.apply(op) >> 16,
        _ => unsigned.apply(op),
    }
}

fn on_64_bits(op: Op, x: Term) -> Term {
    // A negative number's highest bit is its highest zero.
    let is_complemented = op == FirstBitHigh && x.scalar().is_signed();
    let x = if is_complemented { x.with(Xor, x >> 63) } else { x }.to(Scalar::Uint64);
    let (low, high) = (x.to(Uint), (x >> 32).to(Uint));
    let (of_low, of_high) = (low.apply(op), high.apply(op));
    match op {
        CountBits => of_low + of_high,
        // "None" is all ones, which the `or` keeps.
        FirstBitLow => low.to(Bool).select(of_low, of_high | 32),
        FirstBitHigh => high.to(Bool).select(of_high | 32, of_low),
        _ => (of_low.to(Scalar::Uint64) << 32) | of_high.to(Scalar::Uint64),
    }
}

/// The four bytes of `packed`, lowest first, as `int` or `uint`.
fn bytes(packed: Term, scalar: Scalar) -> Term {
    let packed = packed.to(scalar);
    (packed << Term::join([24, 16, 8, 0].map(|count| packed.like(count)))) >> 24
}

fn pack(x: Term) -> Term {
    let bytes = x.to(Uint) & 0xFF;
    let first = bytes.at(0);
    (bytes << Term::join([0, 8, 16, 24].map(|count| first.like(count)))).reduce(Or)
}

/// The sum of the bytes' absolute differences, but for those whose reference is zero.
fn masked_differences<'a>(reference: Term<'a>, source: Term<'a>) -> Term<'a> {
    let (reference, source) = (bytes(reference, Uint), bytes(source, Uint));
    let differences = reference.with(Max, source) - reference.with(Min, source);
    reference.to(Bool).select(differences, 0).reduce(Add)
}

/// Whether `x` is finite, and the bits of its exponent.
fn finiteness(x: Term) -> (Term, Term) {
    let (unsigned, infinity) = match x.scalar().bits() {
        16 => (Scalar::Uint16, 0x1F << 10),
        32 => (Uint, 0xFF << 23),
        _ => (Scalar::Uint64, 0x7FF << 52),
    };
    let exponent = x.apply_as(Bitcast, unsigned) & infinity;
    (exponent.compare(NotEqual, infinity), exponent)
}

/// The mantissa and the exponent of `x`.
fn frexp(x: Term) -> [Term; 2] {
    let kept =
        if x.expander.options.target.capabilities().frexp_keeps_sign { 0x807F_FFFF } else { 0x007F_FFFF };
    let (bits, is_nonzero) = (x.to(Float).apply_as(Bitcast, Int), x.compare(NotEqual, 0));
    let mantissa = is_nonzero.select((bits & kept) | 0x3F00_0000, 0).apply_as(Bitcast, Float);
    let exponent = is_nonzero.select(((bits >> 23) & 0xFF) - 126, 0);
    [mantissa, exponent].map(|part| part.to(x.scalar()))
}

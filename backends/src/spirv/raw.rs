//! Byte-address buffers. They are arrays of `uint`, so other widths are put together from words.

use codegen::ir::{Type, Value};
use rspirv::spirv::{Op as S, Word};
use stdlib::{Op, Scalar, Slot};

use super::Emitter;
use super::memory::Chain;
use super::types::{Stored, numeric, width, with_scalar};
use super::writer::Ids;

const UINT2: Type = Type::vector(Scalar::Uint, 2);
const UINT16: Type = Type::scalar(Scalar::Uint16);

impl Emitter<'_> {
    /// The buffer's array of words and the address that `access` names.
    fn raw_operands(&mut self, access: Value) -> (Chain, Word) {
        let words = self.contents(self.operand(access, Slot::Handle), Type::VOID);
        (words, self.id_as(self.operand(access, Slot::Address), Scalar::Uint))
    }

    /// Applies `op` to a `uint` and a constant. If the `uint` is a constant too, `fold` works the result out.
    fn address_bits(&mut self, op: S, fold: fn(u32, u32) -> u32, id: Word, constant: u32) -> Word {
        if let Some(number) = self.number(id) {
            return self.uint(fold(number, constant));
        }
        let (uint, constant) = (self.type_id(Type::UINT), self.uint(constant));
        self.w.shared(op, uint, &[id, constant], &[])
    }

    /// The word that is `index` after the one that holds the byte at `address`.
    fn word(&mut self, words: &Chain, address: Word, index: u32) -> Chain {
        let first = self.address_bits(S::ShiftRightLogical, |a, b| a >> b, address, 2);
        let offset = self.uint(index);
        let mut word = words.clone();
        word.indices.push(self.scale_and_add(first, 1, offset));
        Chain { ty: Type::UINT, stored: Stored::Plain(Type::UINT), ..word }
    }

    /// The word that holds the 16-bit component `index`, and the bit at which it starts there.
    fn half_word(&mut self, words: &Chain, address: Word, index: u32) -> (Chain, Word) {
        let odd = self.uint(index % 2 * 2);
        let base = self.scale_and_add(address, 1, odd);
        let byte = self.address_bits(S::BitwiseAnd, |a, b| a & b, base, 2);
        let bit = self.address_bits(S::ShiftLeftLogical, |a, b| a << b, byte, 3);
        (self.word(words, base, index / 2), bit)
    }

    pub(super) fn load_bytes(&mut self, load: Value) -> Word {
        let ty = self.ty(load);
        let (words, address) = self.raw_operands(load);
        let scalar = numeric(ty).scalar;
        let word = |this: &mut Self, index| {
            let chain = this.word(&words, address, index);
            this.load(&chain)
        };
        let component = |index| match scalar.bits() {
            16 => {
                let (chain, bit) = self.half_word(&words, address, index);
                let word = self.load(&chain);
                let shifted = self.apply(Op::Shr, Type::UINT, &[word, bit]);
                self.convert(shifted, Type::UINT, UINT16)
            }
            32 => word(self, index),
            _ => {
                let pair = self.build(UINT2, |this, half| word(this, 2 * index + half));
                self.bitcast(pair, UINT2, Type::scalar(scalar))
            }
        };
        let components: Ids = (0..width(ty).into()).map(component).collect();
        let held = with_scalar(ty, raw_scalar(scalar));
        let id = self.construct(held, &components);
        if scalar == Scalar::Bool { self.convert(id, held, ty) } else { self.bitcast(id, held, ty) }
    }

    pub(super) fn store_bytes(&mut self, store: Value) {
        let (words, address) = self.raw_operands(store);
        let value = self.operand(store, Slot::Value);
        let (id, ty) = (self.id(value), self.ty(value));
        let scalar = numeric(ty).scalar;
        let held = with_scalar(ty, raw_scalar(scalar));
        let id = if scalar == Scalar::Bool { self.convert(id, ty, held) } else { self.bitcast(id, ty, held) };
        for (index, component) in (0..).zip(self.components(id, held)) {
            let values = match scalar.bits() {
                16 => {
                    self.store_half_word(&words, address, index, component);
                    continue;
                }
                32 => Ids::from_slice(&[component]),
                _ => {
                    let pair = self.op(S::Bitcast, UINT2, &[component]);
                    self.components(pair, UINT2)
                }
            };
            for (word, &value) in (index * values.len() as u32..).zip(&values) {
                let chain = self.word(&words, address, word);
                self.store(&chain, value);
            }
        }
    }

    /// Stores a 16-bit component. Another lane may be storing the word's other half, so this clears and sets its own
    /// atomically.
    fn store_half_word(&mut self, words: &Chain, address: Word, index: u32, half: Word) {
        let (chain, bit) = self.half_word(words, address, index);
        let [ones, value] = [self.uint(0xffff), self.convert(half, UINT16, Type::UINT)];
        let [ones, value] = [ones, value].map(|id| self.apply(Op::Shl, Type::UINT, &[id, bit]));
        let others = self.apply(Op::Not, Type::UINT, &[ones]);
        self.atomic_at(S::AtomicAnd, &chain, Type::UINT, &[others]);
        self.atomic_at(S::AtomicOr, &chain, Type::UINT, &[value]);
    }

    /// The word that a `resource.byte.pointer` points to.
    pub(super) fn atomic_word(&mut self, pointer: Value) -> Chain {
        let (words, address) = self.raw_operands(pointer);
        self.word(&words, address, 0)
    }
}

/// The type in which components of type `scalar` are gathered, before one cast of them all.
fn raw_scalar(scalar: Scalar) -> Scalar {
    match scalar.bits() {
        16 => Scalar::Uint16,
        32 => Scalar::Uint,
        _ => scalar,
    }
}

//! The lists of numbers in a test: how they are spelt, stored in memory and compared with results.

use std::fmt;

use anyhow::{Context, Result, bail};
use half::f16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    pub class: Class,
    pub size: usize,
}

/// The scalar types of test values. A name comes before the shorter names that it starts with.
const SCALARS: [(&str, Class, usize); 11] = [
    ("int16_t", Class::Signed, 2),
    ("int64_t", Class::Signed, 8),
    ("int", Class::Signed, 4),
    ("uint16_t", Class::Unsigned, 2),
    ("uint64_t", Class::Unsigned, 8),
    ("uint", Class::Unsigned, 4),
    ("bool", Class::Unsigned, 4),
    ("float16_t", Class::Float, 2),
    ("half", Class::Float, 2),
    ("float", Class::Float, 4),
    ("double", Class::Float, 8),
];

impl Scalar {
    pub const INT: Self = Self { class: Class::Signed, size: 4 };
    pub const FLOAT: Self = Self { class: Class::Float, size: 4 };

    /// Splits the name of a scalar, vector or matrix type into its scalar and its dimensions: `3` or `2x2`.
    pub fn split(type_name: &str) -> Option<(Self, &str)> {
        let (scalar, rest) = SCALARS
            .iter()
            .find_map(|&(name, class, size)| Some((Self { class, size }, type_name.strip_prefix(name)?)))?;
        rest.chars().all(|c| "1234x".contains(c)).then_some((scalar, rest))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Number {
    Integer(i128),
    Float(f64),
    /// Padding in an input, and anything at all in a result.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    scalar: Scalar,
    number: Number,
}

impl Value {
    pub fn whole(scalar: Scalar, number: i64) -> Self {
        let is_float = scalar.class == Class::Float;
        Self {
            scalar,
            number: if is_float { Number::Float(number as f64) } else { Number::Integer(number.into()) },
        }
    }

    pub fn size(self) -> usize {
        self.scalar.size
    }

    pub fn to_bytes(self) -> impl Iterator<Item = u8> {
        let bits = match (self.number, self.size()) {
            (Number::Any, _) => 0,
            (Number::Integer(integer), _) => integer as u64,
            (Number::Float(float), 2) => f16::from_f64(float).to_bits().into(),
            (Number::Float(float), 4) => (float as f32).to_bits().into(),
            (Number::Float(float), _) => float.to_bits(),
        };
        bits.to_le_bytes().into_iter().take(self.size())
    }

    /// The value of the same type as `self` that `bytes` hold.
    pub fn read(self, bytes: impl IntoIterator<Item = u8>) -> Self {
        let bits = bytes
            .into_iter()
            .zip(0..self.size())
            .fold(0, |bits, (byte, at)| bits | u64::from(byte) << (8 * at));
        let spare = 64 - 8 * self.size();
        let number = match (self.scalar.class, self.size()) {
            (Class::Unsigned, _) => Number::Integer(bits.into()),
            (Class::Signed, _) => Number::Integer(((bits << spare) as i64 >> spare).into()),
            (Class::Float, 2) => Number::Float(f16::from_bits(bits as u16).into()),
            (Class::Float, 4) => Number::Float(f32::from_bits(bits as u32).into()),
            (Class::Float, _) => Number::Float(f64::from_bits(bits)),
        };
        Self { number, ..self }
    }

    /// Whether `actual` is this value. The `tolerance` of floats is absolute up to 1, and relative above.
    pub fn admits(self, actual: Self, tolerance: f64) -> bool {
        match (self.read(self.to_bytes()).number, actual.number) {
            _ if self.number == Number::Any => true,
            (Number::Float(wanted), Number::Float(got)) if wanted.is_finite() => {
                (wanted - got).abs() <= tolerance * wanted.abs().max(1.0)
            }
            (Number::Float(wanted), Number::Float(got)) if wanted.is_nan() => got.is_nan(),
            (wanted, got) => wanted == got,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.number {
            Number::Integer(integer) => write!(formatter, "{integer}"),
            Number::Float(float) => write!(formatter, "{float:?}"),
            Number::Any => write!(formatter, "_"),
        }
    }
}

/// Parses a list such as `1 2.5 0*4 0..8 _ half 1 0x3c00`, whose values have the type `scalar` until it names another.
pub fn parse(list: &str, mut scalar: Option<Scalar>) -> Result<Vec<Value>> {
    let mut values = Vec::new();
    for word in list.split([' ', ',']).filter(|word| !word.is_empty()) {
        if let Some((named, "")) = Scalar::split(word) {
            scalar = Some(named);
        } else {
            values.extend(parse_run(word, scalar).with_context(|| format!("`{word}` is not a value"))?);
        }
    }
    Ok(values)
}

fn parse_run(word: &str, scalar: Option<Scalar>) -> Result<Vec<Value>> {
    if let Some((start, end)) = word.split_once("..") {
        let range = start.parse()?..end.parse()?;
        return Ok(range.map(|number| Value::whole(scalar.unwrap_or(Scalar::INT), number)).collect());
    }
    let (word, count) = word.split_once('*').unwrap_or((word, "1"));
    Ok(vec![parse_one(word, scalar)?; count.parse()?])
}

fn parse_one(word: &str, given: Option<Scalar>) -> Result<Value> {
    let scalar = given.unwrap_or(Scalar::INT);
    if word == "_" {
        return Ok(Value { scalar, number: Number::Any });
    }
    if let Some(digits) = word.strip_prefix("0x") {
        let number = Number::Integer(i128::from_str_radix(digits, 16)?);
        return Ok(Value { scalar: Scalar { class: Class::Unsigned, ..scalar }, number });
    }
    match (word.parse(), scalar.class, given) {
        (Ok(integer), Class::Signed | Class::Unsigned, _) => {
            Ok(Value { scalar, number: Number::Integer(integer) })
        }
        (_, Class::Float, _) | (_, _, None) => {
            Ok(Value { scalar: given.unwrap_or(Scalar::FLOAT), number: Number::Float(word.parse()?) })
        }
        _ => bail!("an integer belongs here"),
    }
}

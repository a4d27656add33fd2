//! The values of number, character and string tokens. An `Err` is the message to report.

use std::borrow::Cow;

use crate::ast::{FloatSuffix, IntSuffix, Literal};

pub fn number(text: &str) -> Result<Literal, String> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (whole, rest) = split_digits(digits, radix.max(10));
    let is_octal = radix == 10 && whole.len() > 1 && whole.starts_with('0');
    let literal = match (radix, rest.bytes().next()) {
        (10, Some(b'.' | b'e' | b'E')) => decimal_float(text),
        (16, Some(b'.' | b'p' | b'P')) => hex_float(whole, rest),
        _ => match u64::from_str_radix(whole, if is_octal { 8 } else { radix }) {
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
                return Err(format!("the integer `{text}` does not fit in 64 bits"));
            }
            value => value.ok().zip(int_suffix(rest)).map(|(value, suffix)| Literal::Int {
                value,
                suffix,
                is_decimal: radix == 10 && !is_octal,
            }),
        },
    };
    literal.ok_or_else(|| format!("`{text}` is not a valid number"))
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !char::from(byte).is_digit(radix)).unwrap_or(text.len()))
}

/// Finds `text` among the spellings of a suffix, in either letter case.
fn suffix<T: Copy>(spellings: &[(&str, T)], text: &str) -> Option<T> {
    spellings.iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(text)).map(|&(_, suffix)| suffix)
}

fn int_suffix(text: &str) -> Option<IntSuffix> {
    use IntSuffix::{Long, LongLong, Unsigned, UnsignedLong, UnsignedLongLong};
    const SPELLINGS: &[(&str, IntSuffix)] = &[
        ("", IntSuffix::None),
        ("u", Unsigned),
        ("l", Long),
        ("ll", LongLong),
        ("ul", UnsignedLong),
        ("lu", UnsignedLong),
        ("ull", UnsignedLongLong),
        ("llu", UnsignedLongLong),
    ];
    suffix(SPELLINGS, text)
}

fn float_suffix(text: &str) -> Option<FloatSuffix> {
    use FloatSuffix::{Double, Float, Half};
    const SPELLINGS: &[(&str, FloatSuffix)] = &[
        ("", FloatSuffix::None),
        ("f", Float),
        ("h", Half),
        ("l", Double),
        ("f16", Half),
        ("f32", Float),
        ("f64", Double),
    ];
    suffix(SPELLINGS, text)
}

/// Splits `text` where a float's suffix would start.
fn split_suffix(text: &str) -> (&str, &str) {
    text.split_at(
        text.bytes()
            .position(|byte| matches!(byte.to_ascii_lowercase(), b'f' | b'h' | b'l'))
            .unwrap_or(text.len()),
    )
}

fn decimal_float(text: &str) -> Option<Literal> {
    let (digits, suffix) = split_suffix(text);
    if digits.ends_with("#IN") {
        return Some(Literal::Float {
            value: f64::INFINITY,
            suffix: float_suffix(suffix.strip_prefix('F')?)?,
        });
    }
    let suffix = float_suffix(suffix)?;
    // Going by way of 64 bits would round twice.
    let value = if suffix == FloatSuffix::Float {
        digits.parse::<f32>().ok()?.into()
    } else {
        digits.parse().ok()?
    };
    Some(Literal::Float { value, suffix })
}

/// The value of a hexadecimal float such as `0x1.8p3`, given as `1` and `.8p3`.
fn hex_float(whole: &str, rest: &str) -> Option<Literal> {
    let (fraction, rest) = split_digits(rest.strip_prefix('.').unwrap_or(rest), 16);
    let (exponent, suffix) = split_suffix(rest.strip_prefix(['p', 'P'])?);
    let suffix = float_suffix(suffix)?;
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    // Two steps, since the whole power of two may be out of range where the product is not.
    let exponent = exponent.clamp(-2044, 2046);
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    let value = mantissa as f64 * power(exponent / 2) * power(exponent - exponent / 2);
    Some(Literal::Float {
        value: if suffix == FloatSuffix::Float { f64::from(value as f32) } else { value },
        suffix,
    })
}

/// The value of a character literal. As in C, several characters pack into one number, the first on top.
pub fn character(token: &str) -> Result<u32, String> {
    let packed = unquote(token).chars().map(u32::from).reduce(|packed, next| packed << 8 | next);
    packed.ok_or_else(|| "a character literal cannot be empty".into())
}

/// The text between a literal's quotes, with its escapes decoded.
pub fn unquote(token: &str) -> Cow<'_, str> {
    let mut rest = &token[1..token.len() - 1];
    let mut text = String::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let (character, len) = escape(escaped);
        text.push_str(plain);
        text.push(character);
        rest = &escaped[len..];
    }
    if text.is_empty() { rest.into() } else { (text + rest).into() }
}

/// The character that the text after a backslash stands for, and the length of that text.
fn escape(text: &str) -> (char, usize) {
    let code = |skip: usize, radix, most: usize| {
        let digits = split_digits(&text[skip..], radix).0;
        let digits = &digits[..digits.len().min(most)];
        let character = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
        (character.unwrap_or(char::REPLACEMENT_CHARACTER), skip + digits.len())
    };
    match text.chars().next() {
        Some('0'..='7') => code(0, 8, 3),
        Some('x' | 'U') => code(1, 16, 8),
        Some('u') => code(1, 16, 4),
        Some('a') => ('\x07', 1),
        Some('b') => ('\x08', 1),
        Some('f') => ('\x0c', 1),
        Some('n') => ('\n', 1),
        Some('r') => ('\r', 1),
        Some('t') => ('\t', 1),
        Some('v') => ('\x0b', 1),
        Some(other) => (other, other.len_utf8()),
        None => ('\\', 0),
    }
}

/// The string literal whose value is `text`.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

//! Turns an `RTS0` part back into text, with every field spelt out.

use super::grammar::{
    ClauseField, ClauseKind, ClauseRole, FILTERS, IN_TABLE, REDUCTIONS, ROOT_FLAGS, Syntax, TOP_LEVEL,
    VISIBILITY, Version,
};
use crate::dxil::container::Words;

/// The version and one line for each clause, or `None` if the part is damaged.
pub fn describe(part: &[u8]) -> Option<(&'static str, Vec<String>)> {
    let [version, parameter_count, parameters_at, sampler_count, samplers_at, flags] =
        Words::at(part, 0)?.array()?;
    let (version, name) =
        [(Version::V1_0, "1.0"), (Version::V1_1, "1.1")].into_iter().find(|it| it.0 as u32 == version)?;
    let mut lines = vec![format!("RootFlags({})", value(ROOT_FLAGS.syntax, flags))];
    let mut headers = Words::at(part, parameters_at)?;
    for _ in 0..parameter_count {
        let [code, visibility, payload_at] = headers.array()?;
        let kind = TOP_LEVEL.iter().find(|kind| kind.role.parameter_code() == Some(code))?;
        let (mut payload, visibility) =
            (Words::at(part, payload_at)?, argument(kind, &VISIBILITY, visibility));
        if kind.role != ClauseRole::Table {
            lines.push(format!("{}({}, {visibility})", kind.name, arguments(kind, &mut payload, version)?));
            continue;
        }
        let [range_count, ranges_at] = payload.array()?;
        let mut ranges = Words::at(part, ranges_at)?;
        lines.push(format!("{}(", kind.name));
        for _ in 0..range_count {
            let class = ranges.next()?;
            let kind = IN_TABLE.iter().find(|kind| kind.role.class().is_some_and(|it| it as u32 == class))?;
            lines.push(format!("    {}({}),", kind.name, arguments(kind, &mut ranges, version)?));
        }
        lines.push(format!("    {visibility})"));
    }
    let kind = TOP_LEVEL.iter().find(|kind| kind.role == ClauseRole::StaticSampler)?;
    let mut samplers = Words::at(part, samplers_at)?;
    for _ in 0..sampler_count {
        lines.push(format!("{}({})", kind.name, arguments(kind, &mut samplers, version)?));
    }
    Some((name, lines))
}

/// Reads the stored fields of one clause. The register comes first in the text.
fn arguments(kind: &ClauseKind, words: &mut Words, version: Version) -> Option<String> {
    let stored = kind.fields.iter().filter(|field| kind.stores(field, version));
    let mut all: Vec<_> = stored.map(|field| Some((field, words.next()?))).collect::<Option<_>>()?;
    tiny_sort::stable::sort_by_key(&mut all, |(field, _)| !matches!(field.syntax, Syntax::Register));
    Some(all.into_iter().map(|(field, word)| argument(kind, field, word)).collect::<Vec<_>>().join(", "))
}

fn argument(kind: &ClauseKind, field: &ClauseField, word: u32) -> String {
    match (field.syntax, kind.role.class()) {
        (Syntax::Register, Some(class)) => format!("{}{word}", class.letter()),
        (syntax, _) => format!("{} = {}", field.key, value(syntax, word)),
    }
}

/// Spells a field's value. One that has no name is given as its number.
fn value(syntax: Syntax, word: u32) -> String {
    let name = match syntax {
        Syntax::NumberOr(name) if word == u32::MAX => Some(name.into()),
        Syntax::Register | Syntax::Number | Syntax::NumberOr(_) => None,
        Syntax::Float => Some(format!("{:?}", f32::from_bits(word))),
        Syntax::Choice(prefix, first, names) => {
            names.get(word.wrapping_sub(first) as usize).map(|name| format!("{prefix}{name}"))
        }
        Syntax::Flags(names) => {
            let (set, bits): (Vec<&str>, Vec<u32>) =
                names.iter().filter(|(_, bit)| word & bit != 0).copied().unzip();
            (word != 0 && bits.iter().sum::<u32>() == word).then(|| set.join(" | "))
        }
        Syntax::Filter => REDUCTIONS.iter().find_map(|&(reduction, bits)| {
            let (name, _) = FILTERS.iter().find(|filter| filter.1 | bits == word)?;
            Some(format!("FILTER_{reduction}{name}"))
        }),
    };
    name.unwrap_or_else(|| word.to_string())
}

//! Which warnings are shown, and which are errors: `-WX`, `-no-warnings` and `-W`.

use frontend::preprocessor::WarningLevel;

/// The names that DXC's `-W` takes, but for those about Objective-C and modules. Most name no warning of ours.
const DXC_NAMES: &str = include_str!("dxc-warnings.txt");

/// The warnings that DXC gives under no name, or that only we give. `-WX` makes errors of them.
const OTHER_NAMES: &[&str] = &[
    "everything",
    "ignored-initializer",
    "rootsig-define",
    "semantic-overridden",
    "unwritten-output",
    "vk-emulated-features",
    "vk-ignored-features",
];

/// The warnings about what DXC passes in silence. `-WX` leaves them warnings, so that a build which passes with DXC
/// passes here. `-Werror=NAME` still makes an error of one.
const ADVISORY: &[&str] = &[
    "array-bounds",
    "comment",
    "division-by-zero",
    "nonportable-include-path",
    "undefined-topology",
    "uninitialized",
    "unroll-count",
];

/// What each prefix after `-W` asks for. `None` turns the warning on, and leaves the rest to `-WX`.
const PREFIXES: [(&str, Option<WarningLevel>); 4] = [
    ("no-error=", Some(WarningLevel::Warning)),
    ("error=", Some(WarningLevel::Error)),
    ("no-", Some(WarningLevel::Ignored)),
    ("", None),
];

#[derive(Clone, Debug, Default)]
pub struct WarningPolicy {
    /// `-WX`
    pub are_errors: bool,
    /// `-no-warnings`
    pub are_hidden: bool,
    /// `-Wname` and its like, in order.
    named: Vec<(String, Option<WarningLevel>)>,
}

impl WarningPolicy {
    /// Obeys the text after `-W`. An `Err` is the message for a name that is not known.
    pub fn set(&mut self, text: &str) -> Result<(), String> {
        if text == "no-error" {
            self.are_errors = false;
            return Ok(());
        }
        let split = |(prefix, level)| Some((prefix, text.strip_prefix(prefix)?, level));
        let (prefix, name, level) = PREFIXES.into_iter().find_map(split).unwrap_or(("", text, None));
        self.named.push((name.into(), level));
        if known_names().any(|known| known == name) {
            return Ok(());
        }
        let distances = known_names().map(|known| (strsim::levenshtein(known, name), known));
        let nearest = distances.min().filter(|&(distance, _)| distance <= name.len() / 3);
        let hint = nearest.map_or(String::new(), |(_, known)| format!("; did you mean `-W{prefix}{known}`?"));
        Err(format!("unknown warning option `-W{text}`{hint}"))
    }

    /// What becomes of the warning `name`. A pragma overrules `-Wno-name`, but not `-no-warnings`.
    pub fn level(&self, name: &str, by_pragma: Option<WarningLevel>) -> WarningLevel {
        let named = self.named.iter().rfind(|(named, _)| named == name || named == "everything");
        match by_pragma.or(named.and_then(|&(_, level)| level)) {
            Some(WarningLevel::Warning) | None if self.are_hidden => WarningLevel::Ignored,
            None if self.are_errors && !ADVISORY.contains(&name) => WarningLevel::Error,
            level => level.unwrap_or(WarningLevel::Warning),
        }
    }
}

fn known_names() -> impl Iterator<Item = &'static str> {
    DXC_NAMES.split_ascii_whitespace().chain(OTHER_NAMES.iter().chain(ADVISORY).copied())
}

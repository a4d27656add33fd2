//! `#pragma`: `once`, `pack_matrix`, `message` and `dxc diagnostic`. Like DXC, we ignore all others,
//! among them FXC's `warning`, whose numbers name no warning of ours.

use super::{Guard, Preprocessor};
use crate::token::{Flags, Kind, Token};
use crate::{Diagnostic, Sources, Span, literal};

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningLevel {
    Ignored,
    Warning,
    Error,
}

/// Every `#pragma dxc diagnostic`, in source order.
#[derive(Debug, Default)]
pub struct WarningPragmas {
    settings: Vec<Setting>,
    /// From each place on, the newest setting in force.
    changes: Vec<(Span, Option<usize>)>,
    pushed: Vec<Option<usize>>,
}

#[derive(Debug)]
struct Setting {
    name: String,
    level: WarningLevel,
    /// The newest setting that was in force before this one.
    previous: Option<usize>,
}

impl WarningPragmas {
    /// The level that pragmas give the warning `name` at `span`, if they give it one.
    pub fn level(&self, name: &str, span: Span, sources: &Sources) -> Option<WarningLevel> {
        let before = self.changes.partition_point(|&(at, _)| sources.order(at) <= sources.order(span));
        let setting = |index: Option<usize>| Some(&self.settings[index?]);
        std::iter::successors(setting(self.changes[..before].last()?.1), |newer| setting(newer.previous))
            .find(|setting| setting.name == name || setting.name == "everything")
            .map(|setting| setting.level)
    }

    fn newest(&self) -> Option<usize> {
        self.changes.last()?.1
    }

    /// How many `push`es have had no `pop`.
    pub(super) fn depth(&self) -> usize {
        self.pushed.len()
    }

    /// Applies one pragma. Returns `None` for a `pop` with nothing to pop.
    pub(super) fn obey(&mut self, pragma: &WarningPragma) -> Option<()> {
        match *pragma {
            WarningPragma::Push => self.pushed.push(self.newest()),
            WarningPragma::Pop(span) => self.changes.push((span, self.pushed.pop()?)),
            WarningPragma::Set(span, ref name, level) => {
                self.settings.push(Setting { name: name.clone(), level, previous: self.newest() });
                self.changes.push((span, Some(self.settings.len() - 1)));
            }
        }
        Some(())
    }
}

/// One `#pragma dxc diagnostic`.
pub enum WarningPragma {
    Push,
    Pop(Span),
    Set(Span, String, WarningLevel),
}

impl WarningPragma {
    /// Reads the words after `diagnostic`.
    fn parse(words: &[&str], span: Span) -> Option<Self> {
        let (level, option) = match *words {
            ["push"] => return Some(Self::Push),
            ["pop"] => return Some(Self::Pop(span)),
            ["ignored", option] => (WarningLevel::Ignored, option),
            ["warning", option] => (WarningLevel::Warning, option),
            ["error" | "fatal", option] => (WarningLevel::Error, option),
            _ => return None,
        };
        Some(Self::Set(span, option.strip_prefix("\"-W")?.strip_suffix('"')?.into(), level))
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn pragma(&mut self, line: &[Token], span: Span) {
        let words: Vec<_> = line.iter().map(|token| token.text(self.symbols)).collect();
        match words[..] {
            ["once", ..] => {
                let identity = self.files.last().and_then(|file| Some(file.header.as_ref()?.identity));
                return self.guards.extend(identity.map(|identity| (identity, Guard::Once)));
            }
            ["pack_matrix", ..] => self.pack_matrix(&line[1..], span),
            ["message", ..] => {
                let strings =
                    self.expand_list(&line[1..]).into_iter().filter(|token| token.kind == Kind::String);
                let message: String = strings.map(|token| literal::unquote(self.text(token))).collect();
                self.report(Diagnostic::warning(span, "#pragma-messages", message));
            }
            ["dxc", "diagnostic", ref rest @ ..] => {
                self.warning_pragma(WarningPragma::parse(rest, span), span)
            }
            _ => {}
        }
        self.output.pragmas.push((self.output.tokens.len(), self.spell(line)));
    }

    fn warning_pragma(&mut self, pragma: Option<WarningPragma>, span: Span) {
        match pragma.filter(|pragma| self.output.warning_pragmas.obey(pragma).is_some()) {
            Some(pragma) => {
                if let Some(recording) = &mut self.recording {
                    recording.warning_pragmas.push(pragma);
                }
            }
            None => {
                let help = "it takes `push`, `pop`, or `ignored`, `warning` or `error` and \"-Wname\"";
                self.report(
                    Diagnostic::warning(span, "unknown-pragmas", "this pragma is ignored").help(help),
                );
            }
        }
    }

    fn pack_matrix(&mut self, tokens: &[Token], span: Span) {
        let tokens = self.expand_list(tokens);
        match tokens.iter().map(|&token| self.text(token)).collect::<Vec<_>>()[..] {
            ["(", "row_major", ")"] => self.pack_matrix = Flags::ROW_MAJOR,
            ["(", "column_major", ")"] => self.pack_matrix = Flags::COLUMN_MAJOR,
            // DXC ignores the pragma when more follows it, and the layout must be the one that DXC gives.
            ["(", "row_major" | "column_major", ")", ..] => {
                let message = "this pragma is ignored, since there is more on its line";
                self.report(Diagnostic::warning(span, "ignored-pragmas", message));
            }
            _ => self.error(span, "expected `(row_major)` or `(column_major)` after `#pragma pack_matrix`"),
        }
    }
}

//! What an editor asks about a place in a file. The language server and the playground both answer from here.
//!
//! A question is answered from a survey of the file, which is the front end's work on it whatever its errors.

// Public only for the playground, which asks less than the language server does.
#![allow(missing_docs)]
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

pub(crate) mod completion;
pub(crate) mod cursor;
pub(crate) mod declarations;
mod flags;
mod hover;
pub(crate) mod macros;
pub(crate) mod meaning;
mod question;
pub(crate) mod references;
pub(crate) mod site;
pub(crate) mod survey;
mod targets;

pub use completion::{Candidate, completions};
pub use declarations::NameKind;
pub use flags::flags_under;
pub use hover::{describe_word, hover};
pub use question::Question;
pub use survey::TranslationUnit;

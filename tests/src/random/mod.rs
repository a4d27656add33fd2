//! Random programs whose results are known, and the check that the compiler's output gives those results.
//!
//! The generator makes each piece of a program as text and as a closure, and running the closures gives the
//! expected values. None of it uses the compiler's code. Statements and expressions are numbered, and any of
//! them can be left out without changing the others. That one mechanism both removes what the interpreter
//! finds undefined, such as a division by zero or a float that rounds, and shrinks a failing program.

mod check;
mod effects;
mod expressions;
mod functions;
mod generator;
mod lanes;
mod layout;
mod lli;
mod machine;
mod memory;
mod operators;
mod program;
mod statements;
mod types;
mod waves;

pub use check::{Checker, Fault, Step, Variant};
pub use program::{Program, Threads};

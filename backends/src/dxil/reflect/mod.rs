//! Reflection in a container: writing the `STAT` part, and reading ours and DXC's.
//!
//! `STAT` is a second module with no code. It has the metadata of the first, but its resources keep their names,
//! their symbols have the types of their contents, and `dx.typeAnnotations` describes the fields of those types.

mod container;
mod pdb;
mod read;
mod read_entries;
mod read_functions;
mod read_resources;
mod read_types;
mod tags;
mod write;

pub(super) use container::bitcode;
pub use container::{Container, ContainerPart};
pub(super) use pdb::MAGIC as PDB_MAGIC;
pub use pdb::Pdb;
pub use read::read;
pub(super) use write::statistics;

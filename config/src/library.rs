//! The flags that only `-T lib_…` reads.

/// Whether a function with neither `export` nor `static` is visible from outside its library.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    Internal,
    External,
}

/// One name of `-exports`.
#[derive(Clone, Debug)]
pub struct Export {
    pub name: String,
    /// The function's name in the source.
    pub function: String,
}

#[derive(Clone, Debug, Default)]
pub struct LibraryOptions {
    /// The names of `-exports`. If there are any, no other function is visible.
    pub exports: Vec<Export>,
    pub exports_only_shaders: bool,
    pub default_linkage: Linkage,
    /// `-enable-payload-qualifiers` and its opposite. Without either, they are in force from shader model 6.7.
    pub payload_qualifiers: Option<bool>,
}

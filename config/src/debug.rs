//! The flags that say where DXIL's debug information goes.

#[derive(Clone, Debug, Default)]
pub struct DebugOptions {
    /// Whether the container holds the debug module too, and not only the PDB.
    pub is_embedded: bool,
    /// The file that `-Fd` names. Without one the PDB is named after the shader's hash.
    pub pdb_name: Option<String>,
    /// `-Zss`: the shader's hash is that of the debug module, and so of the sources.
    pub hashes_sources: bool,
    /// The flags of the command line, with which a debugger compiles edited sources.
    pub arguments: Vec<String>,
    /// The value of each `-D` among them.
    pub defines: Vec<String>,
}

//! The work on headers, kept from one compilation to the next.

use std::fmt;
use std::path::Path;

use crate::layers::Layers;
use crate::pipeline::{self, Shared};
use crate::texts::DecodeOnce;
use crate::{Files, Options, Output};

/// Compiles as [`compile`](crate::compile) does, with the same results, but preprocesses, parses and checks the
/// headers that shaders start with only once. Any number of threads may use one at the same time.
///
/// Each compilation still reads all its files, so they may change at any time. The work on a header is used again if
/// its text, the text of all that it includes, and the macros that it tested are the same.
///
/// ```
/// use hlslc::{HeaderCache, MemoryFiles, Options};
///
/// let files = MemoryFiles::default().with("tint.hlsli", "float4 tint(float level) { return level; }");
/// let source = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return tint(LEVEL); }";
/// let cache = HeaderCache::default();
/// for level in ["1", "10", "100"] {
///     let options = Options::from_args(["-T", "ps_6_0"])?.define("LEVEL", level);
///     assert!(cache.compile("a.hlsl", source, &options, &files).shader.is_some());
/// }
/// assert_eq!(cache.reuses(), 2);
/// # Ok::<(), hlslc::UsageError>(())
/// ```
pub struct HeaderCache {
    layers: Layers,
    texts: DecodeOnce,
}

impl HeaderCache {
    /// The budget of [`HeaderCache::default`] and of a [`Batch`](crate::Batch): 256 MiB.
    pub const DEFAULT_BUDGET: usize = 256 << 20;

    /// A cache that starts afresh once it holds more than about `bytes`.
    pub fn with_budget(bytes: usize) -> Self {
        let for_texts = bytes / 8;
        Self { layers: Layers::new(bytes - for_texts), texts: DecodeOnce::new(for_texts) }
    }

    /// As [`compile`](crate::compile).
    pub fn compile(
        &self,
        path: impl AsRef<Path>,
        source: impl AsRef<[u8]>,
        options: &Options,
        files: &dyn Files,
    ) -> Output {
        pipeline::compile_shared(path.as_ref(), source.as_ref(), options, files, self.shared())
    }

    /// As [`compile_file`](crate::compile_file).
    pub fn compile_file(&self, path: impl AsRef<Path>, options: &Options, files: &dyn Files) -> Output {
        pipeline::compile_file_shared(path.as_ref(), options, files, self.shared())
    }

    /// About how many bytes the cache holds.
    pub fn size(&self) -> usize {
        self.layers.size() + self.texts.size()
    }

    /// How often the work on a header has been used again.
    pub fn reuses(&self) -> usize {
        self.layers.reuses()
    }

    fn shared(&self) -> Shared<'_> {
        Shared { texts: &self.texts, layers: Some(&self.layers) }
    }
}

impl Default for HeaderCache {
    fn default() -> Self {
        Self::with_budget(Self::DEFAULT_BUDGET)
    }
}

impl fmt::Debug for HeaderCache {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("HeaderCache").field("size", &self.size()).finish_non_exhaustive()
    }
}

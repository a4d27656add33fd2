//! Many compilations that share the work on their headers.

use std::path::Path;

use crate::layers::Layers;
use crate::pipeline::Shared;
use crate::texts::ReadOnce;
use crate::{Files, HeaderCache, Options, Output, parallel, pipeline};

/// Compiles shaders as a [`HeaderCache`] does, but reads each included file only once. It therefore does not see a
/// later change to such a file.
///
/// ```
/// use hlslc::{Batch, MemoryFiles, Options};
///
/// let files = MemoryFiles::default()
///     .with("tint.hlsli", "float4 tint() { return LEVEL; }")
///     .with("a.hlsl", "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return tint(); }");
/// let options = Options::from_args(["-T", "ps_6_0"])?;
/// let jobs = ["0.5", "oops", "1"].map(|level| ("a.hlsl", options.clone().define("LEVEL", level)));
///
/// let mut compiled = Vec::new();
/// Batch::new(&files).compile_all(&jobs, |_job, output| compiled.push(output.shader.is_some()));
/// assert_eq!(compiled, [true, false, true]);
/// # Ok::<(), hlslc::UsageError>(())
/// ```
pub struct Batch<'a> {
    files: &'a (dyn Files + Sync),
    texts: ReadOnce,
    layers: Layers,
}

impl<'a> Batch<'a> {
    /// A batch that has read nothing yet.
    pub fn new(files: &'a (dyn Files + Sync)) -> Self {
        Self { files, texts: ReadOnce::default(), layers: Layers::new(HeaderCache::DEFAULT_BUDGET) }
    }

    /// Compiles one file on this thread. Any number of threads may do so at once.
    pub fn compile_file(&self, path: impl AsRef<Path>, options: &Options) -> Output {
        let shared = Shared { texts: &self.texts, layers: Some(&self.layers) };
        pipeline::compile_file_shared(path.as_ref(), options, self.files, shared)
    }

    /// Compiles files on all processors. `report` runs on this thread, in the order of `jobs`, as they finish.
    pub fn compile_all<P: AsRef<Path> + Sync>(
        &self,
        jobs: &[(P, Options)],
        report: impl FnMut(&(P, Options), Output),
    ) {
        parallel::in_order(jobs, |(path, options)| self.compile_file(path, options), report);
    }
}

//! One compilation, from a client's arguments to the outputs that DXC would give it. Nothing here is about COM.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use hlslc::{Command, Emit, Files, HeaderCache, Output, Outputs, Shader};

use crate::abi::HResult;
use crate::result::OutputKind;

/// What DXC calls a source that has no name.
const NAMELESS: &str = "hlsl.hlsl";

/// The header cache. There is one for the whole process, since many engines make a compiler object for each shader.
static HEADERS: LazyLock<HeaderCache> = LazyLock::new(HeaderCache::default);

pub struct Outcome {
    pub status: HResult,
    pub primary: OutputKind,
    pub outputs: Vec<Product>,
    pub shader: Option<Shader>,
    /// The files that flags have named. The library writes none of them, but passes their names on.
    names: Outputs,
}

/// One output.
pub struct Product {
    pub kind: OutputKind,
    pub bytes: Vec<u8>,
    pub name: Option<String>,
}

pub fn compile(arguments: &[String], source: &[u8], files: &dyn Files) -> Outcome {
    let command = match parse(arguments) {
        Ok(command) => command,
        Err(problem) => {
            return Outcome::failure(HResult::INVALID_ARGUMENT, format!("hlslc: error: {problem}\n"));
        }
    };
    let name = command.inputs.first().map_or(NAMELESS, String::as_str);
    let mut output = HEADERS.compile(name, source, &command.options, files);
    let has_errors = output.has_errors();
    let (primary, bytes) = primary_output(&command, name, &mut output);
    let mut names = command.outputs;
    names.preprocessed.get_or_insert_with(|| Path::new(name).with_extension("i").display().to_string());
    let mut outcome = Outcome {
        status: if has_errors { HResult::FAIL } else { HResult::OK },
        primary,
        outputs: Vec::new(),
        shader: output.shader.take().filter(|_| !has_errors),
        names,
    };
    // Clients take the primary output even after errors, and find it empty.
    outcome.add(primary, Some(if has_errors { Vec::new() } else { bytes }));
    outcome.add(OutputKind::Errors, Some(messages(&output, &outcome.names).into()));
    let report = output.time_report();
    outcome.add(OutputKind::TimeReport, Some(report.into_bytes()).filter(|report| !report.is_empty()));
    outcome
}

fn parse(arguments: &[String]) -> Result<Command, String> {
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    // The source's name need not be on disk, and may start as a flag does: `/Engine/a.hlsl`.
    let is_name =
        |word: &str| word.ends_with(".hlsl") && word.matches('/').count() > 1 || Path::new(word).is_file();
    let command = Command::parse(&arguments, is_name).map_err(|error| error.to_string())?;
    let Outputs { disassembles, prints_help, prints_version, .. } = command.outputs;
    match &command.inputs[..] {
        _ if disassembles || prints_help || prints_version => {
            Err("-dumpbin, --help and --version are for the command line only".into())
        }
        [first, second, ..] => Err(format!("the source has two names: `{first}` and `{second}`")),
        _ => Ok(command),
    }
}

fn primary_output(command: &Command, name: &str, output: &mut Output) -> (OutputKind, Vec<u8>) {
    let text = output.text.take().unwrap_or_default().into_bytes();
    match command.emit() {
        _ if command.outputs.prints_dependencies => {
            let target = Path::new(command.outputs.object.as_deref().unwrap_or(name));
            (
                OutputKind::Text,
                hlslc::make_rule(target, output.dependencies.iter().map(PathBuf::as_path)).into(),
            )
        }
        Emit::Shader => (OutputKind::Object, output.shader.as_ref().map(Shader::bytes).unwrap_or_default()),
        Emit::Preprocessed => (OutputKind::Preprocessed, text),
        _ => (OutputKind::Text, text),
    }
}

/// All that the command would print on standard error, but for the times.
fn messages(output: &Output, flags: &Outputs) -> String {
    let includes = output.dependencies.iter().skip(1).filter(|_| flags.prints_includes);
    let includes = includes.map(|path| format!("Opening file [{}]\n", path.display()));
    let diagnostics = output.diagnostics.iter().map(|diagnostic| match flags.is_coloured {
        _ if flags.prints_json => diagnostic.to_json() + "\n",
        Some(true) => diagnostic.to_coloured_string(),
        _ => diagnostic.to_string(),
    });
    [output.trace.clone()].into_iter().chain(includes).chain(diagnostics).collect()
}

impl Outcome {
    fn failure(status: HResult, message: String) -> Outcome {
        let outputs = vec![Product { kind: OutputKind::Errors, bytes: message.into(), name: None }];
        Outcome { status, primary: OutputKind::None, outputs, shader: None, names: Outputs::default() }
    }

    /// The outcome of a fault of ours, which looks like that of an error in the source.
    pub fn fault(message: String) -> Outcome {
        let mut outcome =
            Outcome { primary: OutputKind::Object, ..Outcome::failure(HResult::INTERNAL_ERROR, message) };
        outcome.add(OutputKind::Object, Some(Vec::new()));
        outcome
    }

    fn add(&mut self, kind: OutputKind, bytes: Option<Vec<u8>>) {
        let name = match kind {
            OutputKind::Object | OutputKind::Text => &self.names.object,
            OutputKind::Errors => &self.names.diagnostics,
            OutputKind::Hash => &self.names.hash,
            OutputKind::Preprocessed => &self.names.preprocessed,
            OutputKind::Reflection => &self.names.reflection_part,
            OutputKind::RootSignature => &self.names.root_signature,
            _ => &None,
        };
        self.outputs.extend(bytes.map(|bytes| Product { kind, bytes, name: name.clone() }));
    }

    /// Adds the outputs that go with a DXIL container, and lets go of the shader.
    pub fn with_container_outputs(mut self) -> Outcome {
        if let Some(shader) = self.shader.take() {
            self.add(OutputKind::Hash, shader.hash());
            self.add(OutputKind::Reflection, shader.reflection_part());
            self.add(OutputKind::RootSignature, shader.root_signature());
            let pdb =
                shader.pdb().map(|bytes| Product { kind: OutputKind::Pdb, bytes, name: shader.pdb_name() });
            self.outputs.extend(pdb);
        }
        self
    }

    /// The bytes of an output, which are none if there is no such output.
    pub fn take(&mut self, kind: OutputKind) -> Vec<u8> {
        let output = self.outputs.iter_mut().find(|output| output.kind == kind);
        output.map(|output| std::mem::take(&mut output.bytes)).unwrap_or_default()
    }
}

//! Carries out one command line, as far as that can be done without writing or showing anything.

use std::io;
use std::path::{Path, PathBuf};

use super::heap::WeighedFiles;
use super::response::Expanded;
use super::{formats, help};
use crate::files::{decode, read_source};
use crate::options::arguments::{Command, Outputs};
use crate::write::Destination;
use crate::{Batch, Diagnostic, Emit, FileSystem, Files, Output, Severity, Shader, make_rule};

/// What diagnostics call standard input.
const STDIN: &str = "<stdin>";

type Results = Vec<(Destination, Vec<u8>)>;

/// The file that a flag names, if it is given, and what makes that file's contents.
type OutputForm<'a> = (&'a Option<String>, &'a dyn Fn() -> Option<Vec<u8>>);

/// The results of one command line, before any is shown or written.
#[derive(Default)]
pub struct Job {
    /// What flags such as `-ftime-report` print.
    pub log: String,
    pub results: Results,
    pub diagnostics: Vec<Diagnostic>,
    pub outputs: Outputs,
    /// Every file that was read, or named as an input.
    pub inputs: Vec<PathBuf>,
}

impl Job {
    pub fn run(arguments: Result<Expanded, String>, batch: Option<&Batch>) -> Self {
        let mut job = Self::default();
        let result = arguments.and_then(|Expanded { words, response_files }| {
            job.inputs = response_files;
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            let mut command =
                Command::parse(&words, |path| Path::new(path).is_file()).map_err(|error| error.0)?;
            let result = job.obey(&mut command, batch);
            job.inputs.extend(command.inputs.iter().filter(|&input| input != "-").map(PathBuf::from));
            job.outputs = command.outputs;
            result
        });
        job.diagnostics.extend(result.err().map(Diagnostic::error));
        job
    }

    fn obey(&mut self, command: &mut Command, batch: Option<&Batch>) -> Result<(), String> {
        if command.outputs.prints_help || command.outputs.prints_version {
            let text = if command.outputs.prints_help { help::usage() } else { help::version() };
            self.results.push((Destination::Stdout, text.into()));
            return Ok(());
        }
        if batch.is_some() && command.inputs.iter().any(|input| input == "-") {
            return Err("a command in a batch cannot read standard input".into());
        }
        if command.outputs.disassembles {
            return dump(command).map(|result| self.results.push(result));
        }
        take_old_preprocessor_output(command)?;
        let mut output = compile(command, batch)?;
        self.log = std::mem::take(&mut output.trace) + &output.time_report();
        if command.outputs.prints_includes {
            let includes = output.dependencies.iter().skip(1);
            self.log.extend(includes.map(|path| format!("Opening file [{}]\n", path.display())));
        }
        if !output.has_errors() {
            self.results = results(command, &mut output);
        }
        if batch.is_none() {
            // The process is about to end, which frees it sooner than a walk over it would.
            std::mem::forget(output.shader);
        }
        self.diagnostics = output.diagnostics;
        self.inputs.append(&mut output.dependencies);
        Ok(())
    }
}

/// Older releases of DXC took `-P OUTPUT INPUT`. Since `-P INPUT OUTPUT` is an easy mistake, the first file is
/// replaced only if it is what `-P` writes.
fn take_old_preprocessor_output(
    Command { options, inputs, outputs, .. }: &mut Command,
) -> Result<(), String> {
    let ([first, second], None) = (&inputs[..], &outputs.preprocessed) else { return Ok(()) };
    if options.emit != Emit::Preprocessed || outputs.prints_dependencies {
        return Ok(());
    }
    let is_preprocessed = |bytes: Vec<u8>| {
        let text = decode(&bytes);
        text.lines().find(|line| !line.starts_with("#pragma ")).is_none_or(|line| line.starts_with("#line "))
    };
    let may_be_source = Path::new(first).is_file() && !read(first).is_ok_and(is_preprocessed);
    if may_be_source || second.ends_with(".i") {
        return Err(format!("-P has two files, `{first}` and `{second}`; name the one to write with -Fi"));
    }
    outputs.preprocessed = Some(inputs.remove(0));
    Ok(())
}

fn compile(command: &Command, batch: Option<&Batch>) -> Result<Output, String> {
    let options = &command.options;
    match (&command.inputs[..], batch) {
        ([], _) => Err("no input file; name one, or - for standard input".into()),
        ([first, second, ..], _) => Err(format!("more than one input file: `{first}` and `{second}`")),
        ([input], _) if input == "-" => match read(input) {
            Ok(source) => Ok(crate::compile(STDIN, source, options, &WeighedFiles::default())),
            Err(error) => Err(format!("cannot read standard input: {error}")),
        },
        ([input], Some(batch)) => Ok(batch.compile_file(input, options)),
        ([input], None) => Ok(crate::compile_file(input, options, &WeighedFiles::default())),
    }
}

/// `-dumpbin`.
fn dump(Command { inputs, outputs, .. }: &Command) -> Result<(Destination, Vec<u8>), String> {
    let ([input], None, None, None) = (&inputs[..], &outputs.object, &outputs.header, &outputs.reflection)
    else {
        return Err("-dumpbin takes one input file, and no output but -Fc".into());
    };
    let text = read(input).map_err(|error| error.to_string()).and_then(|bytes| crate::disassemble(&bytes));
    let text = text.map_err(|problem| format!("cannot read `{input}`: {problem}"))?;
    Ok((outputs.listing.as_ref().map_or(Destination::Stdout, Destination::named), text.into()))
}

/// Reads a file, or for `-` standard input.
pub fn read(path: &str) -> io::Result<Vec<u8>> {
    if path == "-" { read_source(io::stdin(), 0) } else { FileSystem.read(Path::new(path)) }
}

/// Everything to write after a compilation without errors.
fn results(command: &Command, output: &mut Output) -> Results {
    let mut results = match (&output.shader, &output.text) {
        (Some(shader), _) => forms_of_shader(command, shader, &mut output.diagnostics),
        (_, Some(text)) if !command.outputs.prints_dependencies => {
            vec![(destination_of_text(command), text.as_str().into())]
        }
        _ => Vec::new(),
    };
    results.extend(depfile(command, &output.dependencies));
    results
}

fn forms_of_shader(
    Command { options, outputs, .. }: &Command,
    shader: &Shader,
    warnings: &mut Vec<Diagnostic>,
) -> Results {
    let header = || {
        let name = outputs.variable.clone().unwrap_or_else(|| format!("g_{}", options.compiler.entry));
        formats::header(&name, &shader.bytes()).into()
    };
    let pdb = outputs.pdb.clone().map(|path| match options.compiler.debug.pdb_name {
        Some(_) => path,
        None => path + &shader.pdb_name().unwrap_or_default(),
    });
    let forms: &[OutputForm] = &[
        (&outputs.object, &|| Some(shader.bytes())),
        (&outputs.header, &|| Some(header())),
        (&outputs.listing, &|| Some(shader.listing().into())),
        (&outputs.reflection, &|| Some(shader.reflection().into())),
        (&outputs.reflection_part, &|| shader.reflection_part()),
        (&outputs.root_signature, &|| shader.root_signature()),
        (&outputs.hash, &|| shader.hash()),
        (&pdb, &|| shader.pdb()),
    ];
    if forms.iter().all(|(path, _)| path.is_none()) {
        return vec![(Destination::Stdout, shader.listing().into())];
    }
    let result = |(path, make): &OutputForm| {
        let (path, bytes) = (path.as_ref()?, make());
        if bytes.is_none() {
            let message = format!("`{path}` is not written: the shader has no such part");
            warnings.push(Diagnostic::unplaced(Severity::Warning, message));
        }
        Some((Destination::named(path), bytes?))
    };
    forms.iter().filter_map(result).collect()
}

/// Where a compilation that stops early puts its text.
fn destination_of_text(Command { options, inputs, outputs, .. }: &Command) -> Destination {
    match (options.emit, &outputs.preprocessed) {
        (Emit::Preprocessed, Some(path)) => Destination::named(path),
        (Emit::Preprocessed, None) if inputs[0] == "-" => Destination::Stdout,
        (Emit::Preprocessed, None) => Destination::named(Path::new(&inputs[0]).with_extension("i")),
        _ => outputs
            .listing
            .as_ref()
            .or(outputs.object.as_ref())
            .map_or(Destination::Stdout, Destination::named),
    }
}

fn depfile(
    Command { inputs, outputs, .. }: &Command,
    dependencies: &[PathBuf],
) -> Option<(Destination, Vec<u8>)> {
    let target = [&outputs.object, &outputs.header, &outputs.listing, &outputs.preprocessed];
    let target = Path::new(target.into_iter().flatten().next().unwrap_or(&inputs[0]));
    let destination = match &outputs.depfile {
        Some(path) => Destination::named(path),
        None if outputs.writes_depfile => Destination::named(target.with_extension("d")),
        None => outputs.prints_dependencies.then_some(Destination::Stdout)?,
    };
    let sources = dependencies.iter().map(PathBuf::as_path).filter(|&path| path != Path::new(STDIN));
    Some((destination, make_rule(target, sources).into()))
}

//! One compilation: the phases in order, stopping after the first that finds an error.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use codegen::ir::Module;
use frontend::preprocessor::{self, WarningLevel, WarningPragmas};
use frontend::{Preprocessed, Sources, Span, Symbols};
use rustc_hash::FxHashSet;
use sema::Program;

use crate::files::decode;
use crate::includes::{HeaderCache, Search};
use crate::prefixes::{Prefixes, Progress};
use crate::{Diagnostic, Emit, Files, Options, Severity, Shader};

const MAX_WARNINGS: usize = 1000;

/// What a compilation gives.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The result of [`Emit::Shader`], unless there are errors.
    pub shader: Option<Shader>,
    /// The result of any other [`Emit`], unless there are errors.
    pub text: Option<String>,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The source and every file that it included.
    pub dependencies: Vec<PathBuf>,
    /// Under `-print-after-all`, the IR after each pass that changed it.
    pub trace: String,
    /// Under `-ftime-report`, the time that each phase took.
    pub timings: Vec<(&'static str, Duration)>,
}

impl Output {
    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The table of [`timings`](Self::timings) that `-ftime-report` prints, which is empty without that flag.
    pub fn time_report(&self) -> String {
        let total = self.timings.iter().map(|&(_, time)| time).reduce(|sum, time| sum + time);
        let rows = self.timings.iter().copied().chain(total.map(|total| ("total", total)));
        rows.map(|(phase, time)| format!("{:>10.3} ms  {phase}\n", time.as_secs_f64() * 1000.0)).collect()
    }
}

/// Compiles the file at `path`, which is read from `files` like those that it includes.
pub fn compile_file(path: impl AsRef<Path>, options: &Options, files: &dyn Files) -> Output {
    read_and_compile(path.as_ref(), options, files, None)
}

/// What the compilations of a batch have in common.
#[derive(Default)]
pub(crate) struct Shared {
    headers: HeaderCache,
    prefixes: Prefixes,
}

pub(crate) fn read_and_compile(
    path: &Path,
    options: &Options,
    files: &dyn Files,
    shared: Option<&Shared>,
) -> Output {
    match files.read(path) {
        Ok(source) => {
            let mut compilation = Compilation { shared, ..Compilation::new(options) };
            compilation.run(path, &source, files);
            compilation.output
        }
        Err(error) => {
            let error =
                Diagnostic::unplaced(Severity::Error, format!("cannot read `{}`: {error}", path.display()));
            Output { diagnostics: vec![error], ..Output::default() }
        }
    }
}

/// Compiles `source`, which is UTF-8, or UTF-16 with a byte-order mark. `path` names it in diagnostics, and
/// the search for its includes starts beside it.
pub fn compile(
    path: impl AsRef<Path>,
    source: impl AsRef<[u8]>,
    options: &Options,
    files: &dyn Files,
) -> Output {
    let mut compilation = Compilation::new(options);
    compilation.run(path.as_ref(), source.as_ref(), files);
    compilation.output
}

/// What a compilation made on its way, as far as it got.
#[derive(Default)]
pub(crate) struct Stages {
    pub sources: Sources,
    pub program: Option<Program>,
    pub lowered: Option<Module>,
    pub optimised: Option<Module>,
    pub output: Output,
}

pub(crate) fn compile_in_stages(path: &Path, source: &[u8], options: &Options, files: &dyn Files) -> Stages {
    let mut compilation = Compilation { stages: Some(Stages::default()), ..Compilation::new(options) };
    compilation.run(path, source, files);
    Stages {
        sources: compilation.sources,
        output: compilation.output,
        ..compilation.stages.unwrap_or_default()
    }
}

struct Compilation<'a> {
    options: &'a Options,
    shared: Option<&'a Shared>,
    sources: Sources,
    pragmas: WarningPragmas,
    /// What the current phase has found.
    found: Vec<frontend::Diagnostic>,
    /// When the current phase began, if phases are timed.
    clock: Option<Instant>,
    /// Copies of what the phases make, if they are wanted.
    stages: Option<Stages>,
    output: Output,
}

impl<'a> Compilation<'a> {
    fn new(options: &'a Options) -> Self {
        Compilation {
            options,
            shared: None,
            sources: Sources::default(),
            pragmas: WarningPragmas::default(),
            found: Vec::new(),
            clock: options.reports_time.then(Instant::now),
            stages: None,
            output: Output { diagnostics: options.warnings(), ..Output::default() },
        }
    }

    /// Returns `None` as soon as there is nothing more to do.
    fn run(&mut self, path: &Path, source: &[u8], files: &dyn Files) -> Option<()> {
        let options = &self.options.compiler;
        let mut symbols = Symbols::default();
        let mut preprocessed = self.preprocess(path, source, files, &mut symbols)?;
        self.stop_at(Emit::Preprocessed, |this| preprocessed.print(&this.sources, &symbols))?;

        let root_signature = self.root_signature(&mut preprocessed);
        let Progress { parser, mut analysis } = match self.shared {
            Some(shared) => shared.prefixes.skip(&mut preprocessed, symbols, options.dialect()),
            None => Progress::new(symbols, options.dialect()),
        };
        let ast = parser.finish(&preprocessed, analysis.symbols(), &mut self.found);
        drop(preprocessed);
        self.found.sort_by_cached_key(|found| self.sources.order(found.span));
        let ast = self.end_phase("parse").and(ast)?;

        let entry = (options.profile != config::Profile::Library).then_some(options.entry.as_str());
        let program = analysis.finish(&ast, entry, &mut self.found);
        drop(ast);
        self.found.sort_by_cached_key(|found| self.sources.order(found.span));
        self.end_phase("check")?;
        self.stop_at(Emit::Ast, |_| sema::dump(&program))?;

        let description = sema::interface::describe(&program, options, root_signature, &mut self.found);
        let description = self.end_phase("interface").and(description)?;
        let mut module = self.end_with("lower", codegen::lower(&program, description, options))?;
        if let Some(stages) = &mut self.stages {
            (stages.program, stages.lowered) = (Some(program), Some(module.clone()));
        }
        self.stop_at(Emit::Ir, |_| module.to_string())?;

        self.run_passes(&mut module)?;
        if let Some(stages) = &mut self.stages {
            stages.optimised = Some(module.clone());
        }
        self.stop_at(Emit::OptimisedIr, |_| module.to_string())?;
        let shader = Shader::emit(module, options, &self.sources);
        self.output.shader = self.end_with("emit", shader);
        Some(())
    }

    fn preprocess(
        &mut self,
        path: &Path,
        source: &[u8],
        files: &dyn Files,
        symbols: &mut Symbols,
    ) -> Option<Preprocessed> {
        let mut search =
            Search::new(files, self.shared.map(|shared| &shared.headers), &self.options.include_directories);
        let input = preprocessor::Input {
            main: search.add(path, decode(source).into()),
            prelude: &self.options.prelude(),
            includes: &mut search,
            string_macro: self.options.root_signature_macro.as_deref(),
            expands_pasted_arguments: self.options.expands_pasted_arguments,
        };
        let mut preprocessed = frontend::preprocess(input, &mut self.sources, symbols, &mut self.found);
        self.output.dependencies = search.paths();
        self.pragmas = std::mem::take(&mut preprocessed.warning_pragmas);
        self.end_phase("preprocess").map(|()| preprocessed)
    }

    /// The text of `-rootsig-define`. Like DXC, we look for it only where there is a container to put it in.
    fn root_signature(&mut self, preprocessed: &mut Preprocessed) -> Option<(String, Span)> {
        let name = self.options.root_signature_macro.as_ref()?;
        if preprocessed.string_macro.is_none() && self.options.compiler.target == config::Target::Dxil {
            let message = format!("the macro `{name}` that -rootsig-define names is not defined");
            self.found.push(frontend::Diagnostic::warning(Span::NONE, "rootsig-define", message));
        }
        preprocessed.string_macro.take()
    }

    fn run_passes(&mut self, module: &mut Module) -> Option<()> {
        let options = self.options;
        let mut previous = options.prints_passes.then(|| module.to_string());
        let rules = backends::rules(options.compiler.target);
        self.found = codegen::passes::run(module, &options.compiler, rules, &mut |pass, module| {
            self.lap(pass);
            if let Some(previous) = &mut previous {
                let text = module.to_string();
                if text != *previous {
                    self.output.trace += &format!("; after {pass}\n{text}\n");
                    *previous = text;
                }
            }
        });
        self.end_phase("bind")
    }

    /// If `emit` is what was asked for, keeps its text and returns `None`.
    fn stop_at(&mut self, emit: Emit, text: impl FnOnce(&Self) -> String) -> Option<()> {
        self.output.text = (self.options.emit == emit).then(|| text(self));
        self.output.text.is_none().then_some(())
    }

    fn end_with<T>(
        &mut self,
        phase: &'static str,
        result: Result<T, Vec<frontend::Diagnostic>>,
    ) -> Option<T> {
        let value = result.map_err(|errors| self.found = errors).ok();
        self.end_phase(phase).and(value)
    }

    /// Reports what the phase found, and returns `None` if any of it is an error.
    fn end_phase(&mut self, phase: &'static str) -> Option<()> {
        // A template or an unrolled loop finds the same fault many times.
        let mut seen = FxHashSet::default();
        let mut errors = 0;
        for found in std::mem::take(&mut self.found) {
            let Some(severity) = self.severity(&found) else { continue };
            if !seen.insert((found.span, found.message.clone())) {
                continue;
            }
            if severity == Severity::Warning && self.output.diagnostics.len() >= MAX_WARNINGS {
                continue;
            }
            errors += usize::from(severity == Severity::Error);
            if errors > self.options.error_limit {
                let message = "there are more errors; -ferror-limit=0 shows them all";
                self.output.diagnostics.push(Diagnostic::unplaced(Severity::Error, message));
                break;
            }
            self.output.diagnostics.push(Diagnostic::placed(found, severity, &self.sources));
        }
        self.lap(phase);
        (errors == 0).then_some(())
    }

    /// `None` for a warning that is turned off.
    fn severity(&self, found: &frontend::Diagnostic) -> Option<Severity> {
        let frontend::Severity::Warning(name) = found.severity else { return Some(Severity::Error) };
        match self.options.warning_level(name, self.pragmas.level(name, found.span, &self.sources)) {
            WarningLevel::Ignored => None,
            WarningLevel::Warning => Some(Severity::Warning),
            WarningLevel::Error => Some(Severity::Error),
        }
    }

    /// Charges the time since the last lap to `phase`.
    fn lap(&mut self, phase: &'static str) {
        let Some(start) = &mut self.clock else { return };
        let time = std::mem::replace(start, Instant::now()).elapsed();
        match self.output.timings.iter_mut().find(|(name, _)| *name == phase) {
            Some((_, total)) => *total += time,
            None => self.output.timings.push((phase, time)),
        }
    }
}

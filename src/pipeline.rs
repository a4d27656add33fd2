//! One compilation: the phases in order, stopping after the first that finds an error.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use codegen::ir::Module;
use frontend::preprocessor::{self, LayerStore, WarningLevel, WarningPragmas};
use frontend::{Preprocessed, Sources, Span, Symbols};
use rustc_hash::FxHashSet;
use sema::{Analysis, Program};

use crate::files::decode;
use crate::includes::Search;
use crate::layers::{Climber, Layers, Progress};
use crate::texts::{ReadAfresh, TextSource};
use crate::{Diagnostic, Emit, Files, Options, Severity, Shader};

const MAX_WARNINGS: usize = 1000;

type RootSignatureText = Option<(String, Span)>;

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
    compile_file_shared(path.as_ref(), options, files, Shared::NOTHING)
}

/// Compiles `source`, which is UTF-8, or UTF-16 with a byte-order mark. `path` names it in diagnostics, and
/// the search for its includes starts beside it.
pub fn compile(
    path: impl AsRef<Path>,
    source: impl AsRef<[u8]>,
    options: &Options,
    files: &dyn Files,
) -> Output {
    compile_shared(path.as_ref(), source.as_ref(), options, files, Shared::NOTHING)
}

/// What a compilation has in common with others.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    pub texts: &'a dyn TextSource,
    pub layers: Option<&'a Layers>,
}

impl Shared<'_> {
    const NOTHING: Self = Self { texts: &ReadAfresh, layers: None };
}

pub(crate) fn compile_file_shared(
    path: &Path,
    options: &Options,
    files: &dyn Files,
    shared: Shared,
) -> Output {
    match files.read(path) {
        Ok(source) => compile_shared(path, &source, options, files, shared),
        Err(error) => {
            let error = Diagnostic::error(format!("cannot read `{}`: {error}", path.display()));
            Output { diagnostics: vec![error], ..Output::default() }
        }
    }
}

pub(crate) fn compile_shared(
    path: &Path,
    source: &[u8],
    options: &Options,
    files: &dyn Files,
    shared: Shared,
) -> Output {
    let mut pipeline = Pipeline { shared, ..Pipeline::new(options) };
    pipeline.run(path, source, files);
    pipeline.output
}

/// What a compilation made on its way, as far as it got.
#[derive(Default)]
pub(crate) struct Intermediates {
    pub sources: Sources,
    pub program: Option<Program>,
    pub lowered: Option<Module>,
    pub optimised: Option<Module>,
    pub output: Output,
}

pub(crate) fn compile_in_stages(
    path: &Path,
    source: &[u8],
    options: &Options,
    files: &dyn Files,
) -> Intermediates {
    let mut stages = Intermediates::default();
    let mut pipeline = Pipeline { stages: Some(&mut stages), ..Pipeline::new(options) };
    pipeline.run(path, source, files);
    Intermediates { sources: pipeline.sources, output: pipeline.output, ..stages }
}

struct Pipeline<'a> {
    options: &'a Options,
    shared: Shared<'a>,
    sources: Sources,
    pragmas: WarningPragmas,
    /// What the current phase has found.
    found: Vec<frontend::Diagnostic>,
    /// When the current phase began, if phases are timed.
    clock: Option<Instant>,
    /// Copies of what the phases make, if they are wanted.
    stages: Option<&'a mut Intermediates>,
    output: Output,
}

impl<'a> Pipeline<'a> {
    fn new(options: &'a Options) -> Self {
        Pipeline {
            options,
            shared: Shared::NOTHING,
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
        let (mut unit, analysis, root_signature) = self.parse(path, source, files)?;
        let entry = (options.profile != config::Profile::Library).then_some(options.entry.as_str());
        let every_body = self.stages.is_some() || self.options.emit == Emit::Ast;
        let program = analysis.finish(&mut unit, sema::Wanted { entry, every_body }, &mut self.found);
        drop(unit);
        self.end_phase_in_source_order("check")?;
        self.stop_at(Emit::Ast, |_| sema::dump(&program))?;

        let description = sema::interface::describe(&program, options, root_signature, &mut self.found);
        let description = self.end_phase("interface").and(description)?;
        let mut module = self.end_with("lower", codegen::lower(&program, description, options))?;
        match &mut self.stages {
            Some(stages) => (stages.program, stages.lowered) = (Some(program), Some(module.clone())),
            None => drop(program),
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

    /// Gives the syntax tree, a checker that has read the part of it that was shared, and the text of `-rootsig-define`.
    fn parse(
        &mut self,
        path: &Path,
        source: &[u8],
        files: &dyn Files,
    ) -> Option<(frontend::Unit, Analysis, RootSignatureText)> {
        let (options, dialect) = (self.options, self.options.compiler.dialect());
        let layers = self
            .shared
            .layers
            .filter(|_| options.emit != Emit::Preprocessed && !options.is_root_signature_only);
        let mut climber = layers.map(|layers| layers.climber((dialect, options.expands_pasted_arguments)));
        let mut symbols = Symbols::default();
        let mut preprocessed = self.preprocess(path, source, files, climber.as_mut(), &mut symbols)?;
        self.stop_at(Emit::Preprocessed, |this| preprocessed.print(&this.sources, &symbols))?;

        if options.is_root_signature_only {
            let shader = Shader::of_root_signature(preprocessed.string_macro, &options.compiler);
            self.output.shader = self.end_with("emit", shader);
            return None;
        }
        let root_signature = self.root_signature(&mut preprocessed);
        let Progress { parser, mut analysis } =
            climber.map_or_else(|| Progress::new(dialect), |climber| climber.progress());
        let unit = parser.skim(preprocessed, &mut symbols, &mut self.found);
        *analysis.symbols() = symbols;
        Some((self.end_phase_in_source_order("parse").and(unit)?, analysis, root_signature))
    }

    fn preprocess(
        &mut self,
        path: &Path,
        source: &[u8],
        files: &dyn Files,
        climber: Option<&mut Climber>,
        symbols: &mut Symbols,
    ) -> Option<Preprocessed> {
        let mut search = Search::new(files, self.shared.texts, &self.options.include_directories);
        let input = preprocessor::Input {
            main: search.add(path, decode(source)),
            prelude: &self.options.prelude(),
            includes: &mut search,
            string_macro: self.options.root_signature_macro.as_deref(),
            expands_pasted_arguments: self.options.expands_pasted_arguments,
        };
        let store = climber.map(|climber| climber as &mut dyn LayerStore);
        let mut preprocessed =
            frontend::preprocess_in_layers(input, store, &mut self.sources, symbols, &mut self.found);
        self.output.dependencies = search.paths();
        self.pragmas = std::mem::take(&mut preprocessed.warning_pragmas);
        self.end_phase_in_source_order("preprocess").map(|()| preprocessed)
    }

    /// The text of `-rootsig-define`. Like DXC, we look for it only where there is a container to put it in.
    fn root_signature(&mut self, preprocessed: &mut Preprocessed) -> RootSignatureText {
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

    /// As [`Self::end_phase`], for a phase whose order of work depends on which headers were shared.
    fn end_phase_in_source_order(&mut self, phase: &'static str) -> Option<()> {
        let mut found = std::mem::take(&mut self.found);
        found.retain(|found| self.severity(found).is_some());
        found.sort_by_cached_key(|found| self.sources.order(found.span));
        self.found = found;
        self.end_phase(phase)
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

    /// The severity that the flags and pragmas give `found`. `None` for a warning that is turned off.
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

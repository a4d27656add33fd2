//! Compiles a random program in each way, runs it, and says whose fault a wrong result is.

use std::{fmt, panic};

use anyhow::{Error, Result, anyhow};

use super::{Program, Threads, lli};
use crate::{Case, Runner, Shader, Target, Tools};

/// One way to compile a program.
#[derive(Clone, Copy)]
pub struct Variant {
    pub target: Target,
    pub level: &'static str,
}

impl Variant {
    pub fn all() -> impl Iterator<Item = Self> {
        Target::ALL.into_iter().flat_map(|target| ["-Od", "-O3"].map(|level| Self { target, level }))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.target.name(), self.level)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Compile,
    Panic,
    Validate,
    Run,
    /// The DXIL is right under `lli`, but not through the converter and lavapipe. The compiler is not at fault.
    Convert,
    /// The converter refuses the DXIL of a full wave, which `lli` cannot run.
    Unjudged,
}

pub struct Fault {
    pub step: Step,
    pub error: Error,
}

pub struct Checker {
    tools: Tools,
    runner: Runner,
}

impl Checker {
    pub fn new(tools: Tools) -> Result<Self> {
        Ok(Self { runner: Runner::new(tools.clone())?, tools })
    }

    /// Checks the values that a program gives, after `validate` has accepted its code.
    pub fn check(
        &mut self,
        program: &Program,
        variant: Variant,
        validate: impl Fn(&Tools, &Shader) -> Result<()>,
    ) -> Result<(), Fault> {
        let at = |step| move |error| Fault { step, error };
        let case = Case::parse(&program.source).map_err(at(Step::Compile))?;
        let shaders = panic::catch_unwind(|| case.compile(variant.target, &[variant.level]))
            .map_err(|_| at(Step::Panic)(anyhow!("the compiler panicked")))?
            .map_err(at(Step::Compile))?;
        validate(&self.tools, &shaders[0]).map_err(at(Step::Validate))?;
        let outputs = self.runner.run(&case, &shaders);
        let has_run = outputs.is_ok();
        let Err(error) = outputs.and_then(|outputs| case.check(&outputs)) else { return Ok(()) };
        match (variant.target, program.threads) {
            (Target::Dxil, Threads::One) => {}
            (Target::Dxil, Threads::Wave) if !has_run => return Err(at(Step::Unjudged)(error)),
            _ => return Err(at(Step::Run)(error)),
        }
        self.check_under_lli(program, &case, &shaders[0]).map_err(at(Step::Run))?;
        Err(at(Step::Convert)(error))
    }

    pub fn check_under_lli(&self, program: &Program, case: &Case, shader: &Shader) -> Result<()> {
        case.check(&lli::run(&self.tools, program, case, shader)?)
    }
}

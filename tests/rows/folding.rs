//! For every operation and target, folding equals running.
//!
//! Each check computes one expression twice, from constants and from the same values hidden behind a run-time
//! choice, and the shader reports whether the two agree.

use anyhow::Result;
use hlslc_tests::{Case, Runner, Target, Tools, trial_with_tools};
use libtest_mimic::Trial;
use stdlib::Scalar::*;
use stdlib::{Action, Effect, Form, Numeric, Op, Scalar, Slot, Stages, Ty};

use crate::calls::{self, Overload};

const CHECKS_PER_SHADER: usize = 100;

/// The first three operands. Only the first is ever zero, and the third is above the second.
const SAMPLES: [[f64; 3]; 4] = [[-8.0, 1.5, 3.0], [0.125, 2.0, 2.5], [0.0, 1.0, 2.0], [13.0, -3.0, 5.0]];
/// What each component multiplies its operand's sample by.
const FACTORS: [f64; 9] = [1.0, 2.0, 4.0, 3.0, 1.0, 5.0, 2.0, 3.0, 1.0];

/// A float may differ by what targets allow an intrinsic. Where folding gives no finite number, SPIR-V promises none.
const HEADER: &str = "// profile: cs_6_6
// flags: -enable-16bit-types -w
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 0
template<typename T> T hide(T value) { return select(In[0] != 0, (T)0, value); }
template<typename T> bool agree(T folded, T run, float tolerance) {
    if (tolerance == 0) return all(folded == run);
    return all(or(!(abs(folded) < 60000), abs(folded - run) <= tolerance * max(abs(folded), 1)));
}";

const OPERATORS: [&str; 11] = ["+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!="];
const BIT_OPERATORS: [&str; 5] = ["&", "|", "^", "<<", ">>"];
const OPERATOR_SCALARS: [Scalar; 9] = [Float, Int, Uint, Float16, Int16, Uint16, Int64, Uint64, Double];

pub fn trials() -> impl Iterator<Item = Trial> {
    Target::ALL.into_iter().map(|target| {
        trial_with_tools(format!("folding::{}", target.name()), move |tools| run(tools, target))
    })
}

fn run(tools: Tools, target: Target) -> Result<()> {
    let mut runner = Runner::new(tools)?;
    let mut faults = Vec::new();
    // The converter that runs DXIL has no `IsNormal`.
    let mut checks = checks();
    checks.retain(|check| target != Target::Dxil || !check.contains("isnormal"));
    for checks in checks.chunks(CHECKS_PER_SHADER) {
        let lines = checks
            .iter()
            .enumerate()
            .map(|(at, check)| format!("{{ {} }} // => 1\n", check.replace('#', &at.to_string())));
        let source =
            format!("{HEADER}\n[numthreads(1, 1, 1)] void main() {{\n{}}}\n", lines.collect::<String>());
        if let Err(error) = runner.test(&Case::parse(&source)?, target, &[]) {
            let is_named = |&(line, _): &(usize, &str)| error.to_string().contains(&format!("line {line}:"));
            faults.push(format!("{error:#}"));
            faults.extend(
                (1..).zip(source.lines()).filter(is_named).map(|(line, text)| format!("{line}: {text}")),
            );
        }
    }
    anyhow::ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

/// Statements that write 1 to `Out[#]` if all is well.
fn checks() -> Vec<String> {
    let is_foldable =
        |op: Op| op.effect() == Effect::Pure && op.slots().is_empty() && op.stages() == Stages::all();
    let rows = calls::rows().filter(|row| match row.action {
        Action::Op(op) => is_foldable(op) && !row.required.is_empty() && op != Op::FullyMapped,
        action => action == Action::Product,
    });
    let overloads = rows.flat_map(calls::overloads).filter(|overload| !overload.t.scalar.is_min_precision());
    let mut checks: Vec<String> =
        overloads.flat_map(|overload| SAMPLES.map(|sample| intrinsic(overload, sample))).flatten().collect();
    for (scalar, sample) in
        OPERATOR_SCALARS.into_iter().flat_map(|scalar| SAMPLES.map(|sample| (scalar, sample)))
    {
        let ty = Numeric::new(scalar, Form::Scalar);
        let operands = [literal(ty, sample[0]), literal(ty, sample[1])];
        let mut check = |result: Scalar, spell: &dyn Fn(&str, &str) -> String| {
            let hidden = operands.each_ref().map(|operand| format!("hide({operand})"));
            checks.push(format!(
                "Out[#] = agree({}, {}, {});",
                spell(&operands[0], &operands[1]),
                spell(&hidden[0], &hidden[1]),
                tolerance(result)
            ));
        };
        let operators = OPERATORS.iter().chain(BIT_OPERATORS.iter().filter(|_| scalar.is_integer()));
        operators
            .filter(|&&operator| (operator, scalar) != ("%", Double))
            .for_each(|operator| check(scalar, &|a, b| format!("{a} {operator} {b}")));
        let converts =
            |to: &&Scalar| !scalar.is_float() || to.is_float() || to.is_signed() || sample[0] >= 0.0;
        OPERATOR_SCALARS
            .iter()
            .filter(converts)
            .for_each(|to| check(*to, &|a, _| format!("({}){a}", to.name())));
    }
    checks
}

fn tolerance(scalar: Scalar) -> f64 {
    match scalar {
        Float16 => 2e-2,
        _ if scalar.is_float() => 1e-3,
        _ => 0.0,
    }
}

/// The check of one call, unless its result is not defined for `sample`.
fn intrinsic(overload: Overload, sample: [f64; 3]) -> Option<String> {
    let Overload { row, t, .. } = overload;
    let is_defined = match row.action {
        Action::Op(Op::Pow) => sample[0] > 0.0,
        Action::Op(Op::Lit) => sample[1] > 0.0,
        Action::Op(Op::Smoothstep) => sample[0] < sample[1],
        Action::Op(Op::Clamp) => sample[1] > 0.0 || t.scalar.is_float() || t.scalar.is_signed(),
        Action::Op(Op::Pack | Op::PackClampSigned | Op::PackClampUnsigned) => t.scalar.bits() < 64,
        _ => true,
    };
    let (mut locals, mut folded, mut run, mut verdicts) = (String::new(), Vec::new(), Vec::new(), Vec::new());
    let tolerance = |ty| tolerance(overload.numeric(ty).unwrap_or(t).scalar);
    for (index, parameter) in row.required.iter().enumerate() {
        let ty = overload.numeric(parameter.ty).filter(|_| is_defined)?;
        if parameter.slot == Slot::Result {
            locals += &format!("{ty} a{index}, b{index}; ");
            folded.push(format!("a{index}"));
            run.push(format!("b{index}"));
            verdicts.push(format!("agree(a{index}, b{index}, {})", tolerance(parameter.ty)));
        } else {
            folded.push(literal(ty, sample[index]));
            run.push(format!("hide({})", folded[index]));
        }
    }
    let [folded, run] = [folded, run].map(|arguments| format!("{}({})", row.name, arguments.join(", ")));
    if row.result == Ty::Void && row.action != Action::Product {
        locals += &format!("{folded}; {run}; ");
    } else {
        verdicts.insert(0, format!("agree({folded}, {run}, {})", tolerance(row.result)));
    }
    Some(format!("{locals}Out[#] = {};", verdicts.join(" && ")))
}

fn literal(ty: Numeric, number: f64) -> String {
    let component = |factor: &f64| match ty.scalar.is_float() {
        true => format!("{:?}", number * factor),
        false => format!("({})({})", ty.scalar.name(), (number * factor).ceil() as i64),
    };
    format!(
        "{ty}({})",
        FACTORS[..ty.form.count().into()].iter().map(component).collect::<Vec<_>>().join(", ")
    )
}

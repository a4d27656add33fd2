//! What the two small debuggers share. Each runs a module from its disassembly, as the thread group [`GROUP`], and
//! knows nothing of variables but what the module's debug information says.
//!
//! Every number is an `f64`, which is enough for the small values of the tests.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, bail};

/// The value of `SV_GroupID`.
pub const GROUP: [f64; 3] = [3.0, 4.0, 5.0];

/// A scalar's value, unless it is undefined or gone.
pub type Number = Option<f64>;

/// What a debugger shows at a store to a buffer.
pub struct Snapshot {
    pub line: u32,
    /// The scalars of each variable that is in scope and has been declared.
    pub variables: BTreeMap<String, Vec<Number>>,
}

#[derive(Default)]
pub struct Trace {
    /// The line of each instruction that exists only as a place to stop.
    pub stops: Vec<u32>,
    pub snapshots: Vec<Snapshot>,
}

/// The scalars of each value and of each piece of memory, by its name.
pub type Registers = HashMap<String, Vec<Number>>;

/// One inlined copy of a variable.
pub struct Watched {
    pub name: String,
    pub line: u32,
    /// How many scopes lie around its own.
    pub depth: usize,
    /// For each scalar, a register and a position in it. That is read when the variable is shown, so a mapping that
    /// has outlived its value shows as a wrong one.
    pub scalars: Vec<Option<(String, usize)>>,
}

pub fn snapshot<'a>(
    line: u32,
    in_scope: impl Iterator<Item = &'a Watched>,
    registers: &Registers,
) -> Snapshot {
    let mut declared: Vec<_> = in_scope.filter(|variable| variable.line < line).collect();
    declared.sort_by_key(|variable| variable.depth);
    let read = |place: &Option<(String, usize)>| {
        place.as_ref().and_then(|(name, at)| *registers.get(name)?.get(*at)?)
    };
    let shown = declared.iter().map(|it| (it.name.clone(), it.scalars.iter().map(read).collect()));
    Snapshot { line, variables: shown.collect() }
}

/// The operation that SPIR-V or LLVM calls `name`, on scalars.
pub fn operate(name: &str, operands: &[Number]) -> Result<Number> {
    if let ("OpSelect" | "select", &[condition, a, b]) = (name, operands) {
        return Ok(condition.and_then(|condition| if condition != 0.0 { a } else { b }));
    }
    let Some(operands) = operands.iter().copied().collect::<Option<Vec<_>>>() else { return Ok(None) };
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    let (x, y) = (a as i64, b as i64);
    Ok(Some(match name {
        "OpIAdd" | "OpFAdd" | "add" | "fadd" => a + b,
        "OpISub" | "OpFSub" | "sub" | "fsub" => a - b,
        "OpIMul" | "OpFMul" | "OpVectorTimesScalar" | "mul" | "fmul" => a * b,
        "OpSNegate" | "OpFNegate" => -a,
        "OpShiftLeftLogical" | "shl" => (x << y) as f64,
        "OpBitwiseAnd" | "OpLogicalAnd" | "and" => (x & y) as f64,
        "OpBitwiseOr" | "OpLogicalOr" | "or" => (x | y) as f64,
        "OpBitwiseXor" | "xor" => (x ^ y) as f64,
        "OpLogicalNot" => f64::from(a == 0.0),
        "OpIEqual" | "eq" => f64::from(a == b),
        "OpINotEqual" | "ne" => f64::from(a != b),
        "OpSLessThan" | "OpULessThan" | "OpFOrdLessThan" | "slt" | "ult" | "olt" => f64::from(a < b),
        "OpSGreaterThan" | "OpUGreaterThan" | "OpFOrdGreaterThan" | "sgt" | "ugt" | "ogt" => f64::from(a > b),
        "OpSLessThanEqual" | "OpULessThanEqual" | "sle" | "ule" => f64::from(a <= b),
        "OpSGreaterThanEqual" | "OpUGreaterThanEqual" | "sge" | "uge" => f64::from(a >= b),
        "OpCopyObject" | "OpBitcast" | "OpConvertSToF" | "OpConvertUToF" | "sitofp" | "uitofp" | "zext" => a,
        "OpConvertFToS" | "fptosi" => a.trunc(),
        _ => bail!("the test's debugger lacks `{name}`"),
    }))
}

//! Decides whether `[unroll(n)]` ends a loop after n iterations, as it can in Direct3D.
//!
//! DXC ends the loop only if its early passes move the test to the bottom and keep the attribute while they do. That
//! depends on the size of the test, the shape of the body, the shader model and `-Od`. The cases here are those in
//! which it is known to. Any other loop runs as it is written.

use config::Options;
use sema::{Block, Body, ExprId, ExprKind, Program, Statement, StatementKind, Type};
use stdlib::{Form, Op, ShaderModel};

/// The most instructions in a test that DXC moves, as [`Sizer`] counts them.
const MAX_TEST_SIZE: u32 = 13;
/// The instructions that reading from a matrix takes beyond the load.
const MATRIX_SIZE: u32 = 8;
/// The instructions that a `?:` takes beyond its operands.
const CHOICE_SIZE: u32 = 3;
/// The shader model from which DXC marks the lifetimes of variables, which changes the shape of its loops.
const LIFETIMES_SINCE: ShaderModel = ShaderModel(6);

/// Whether the count of `[unroll(n)]` ends `statement`, which is a loop in `body`.
pub fn is_ended_by_count(program: &Program, body: &Body, statement: &Statement, options: &Options) -> bool {
    let StatementKind::Loop { condition, step, body: block, tests_first, .. } = statement.kind else {
        return false;
    };
    let test = condition.filter(|&test| !is_constant(body, test));
    let last = last_statement(body, block);
    if !tests_first {
        let marks_lifetimes = options.optimise && options.model >= LIFETIMES_SINCE;
        let is_choice = |test| matches!(body.exprs[test].kind, ExprKind::Conditional { .. });
        let joins_test = options.optimise && last.is_some_and(|last| exit_test(body, last).is_some());
        return !joins_test && test.is_some_and(|test| !(marks_lifetimes && is_choice(test)));
    }
    let leading_test = || exit_test(body, body.statements[block.statements].first()?);
    let Some(test) = test.or_else(|| leading_test().filter(|_| options.optimise)) else { return false };
    let sizer = Sizer { program, body, simplifies: options.optimise, is_callee: false };
    // Without a step, the attribute is on a block that DXC may find empty and remove.
    let ends_plainly = || last.is_some_and(|last| body.blocks(last).is_empty());
    let keeps_attribute = step.is_some()
        || !jumps(body, block, Jump::Continue)
            && if options.optimise { ends_plainly() } else { !jumps(body, block, Jump::Out) };
    keeps_attribute && sizer.size(test).is_some_and(|size| size <= MAX_TEST_SIZE)
}

fn is_constant(body: &Body, id: ExprId) -> bool {
    matches!(body.exprs[id].kind, ExprKind::Constant(_))
}

/// The last statement of `block`, or of the plain block that it ends in.
fn last_statement(body: &Body, block: Block) -> Option<&Statement> {
    let last = body.statements[block.statements].last()?;
    if let StatementKind::Block(inner) = last.kind { last_statement(body, inner) } else { Some(last) }
}

/// The condition of `if (…) break;` or `if (…) return;`.
fn exit_test(body: &Body, statement: &Statement) -> Option<ExprId> {
    let StatementKind::If { branches, otherwise } = statement.kind else { return None };
    let [branch] = &body.branches[branches] else { return None };
    let [only] = &body.statements[branch.then.statements] else { return None };
    (otherwise.is_empty() && matches!(only.kind, StatementKind::Break | StatementKind::Return(None)))
        .then_some(branch.condition)
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    /// `break` or `return`.
    Out,
    Continue,
}

/// Whether the body of a loop has such a jump. Those of inner loops are not its own.
fn jumps(body: &Body, block: Block, jump: Jump) -> bool {
    let returns = |inner| body.any_statement(inner, &|it| matches!(it.kind, StatementKind::Return(_)));
    body.statements[block.statements].iter().any(|statement| match (statement.kind, jump) {
        (StatementKind::Break | StatementKind::Return(_), _) => jump == Jump::Out,
        (StatementKind::Continue, _) => jump == Jump::Continue,
        (StatementKind::Loop { .. }, Jump::Continue) => false,
        (StatementKind::Loop { .. } | StatementKind::Switch { .. }, Jump::Out) => {
            body.blocks(statement).into_iter().any(returns)
        }
        _ => body.blocks(statement).into_iter().any(|inner| jumps(body, inner, jump)),
    })
}

/// Counts the instructions that DXC has for an expression before it promotes variables.
#[derive(Clone, Copy)]
struct Sizer<'a> {
    program: &'a Program,
    body: &'a Body,
    /// Whether DXC first merges the blocks of a small call or choice.
    simplifies: bool,
    is_callee: bool,
}

impl Sizer<'_> {
    /// `None` for what branches or reaches a resource, which is always too much.
    fn size(self, id: ExprId) -> Option<u32> {
        let (body, operands) = (self.body, self.body.operands(id));
        let form = |id: ExprId| body.exprs[id].ty.numeric().map(|numeric| numeric.form);
        let is_plain = |id| matches!(body.exprs[id].kind, ExprKind::Constant(_) | ExprKind::Local(_));
        let own = match body.exprs[id].kind {
            ExprKind::Constant(_) | ExprKind::Field(..) | ExprKind::Contents(_) => 0,
            // A function gets the handle of a constant buffer for itself.
            ExprKind::Global(_) if self.is_callee => return None,
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This => {
                1 + u32::from(body.exprs[id].ty == Type::BOOL)
            }
            ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _)
                if matches!(form(whole), Some(Form::Matrix(..))) =>
            {
                MATRIX_SIZE
            }
            ExprKind::Index(whole, index) => u32::from(form(whole).is_some() || !is_constant(body, index)),
            ExprKind::Convert(from) => {
                let is_word = |id: ExprId| matches!(body.exprs[id].ty, Type::INT | Type::UINT);
                u32::from(!is_word(from) || !is_word(id))
            }
            ExprKind::Swizzle(..) => 1,
            ExprKind::Operation(op, _) if is_operator(op) => 1,
            ExprKind::Operation(..) | ExprKind::Compose(_) | ExprKind::Modify { .. } => {
                2 + operands.len() as u32
            }
            ExprKind::Conditional { condition, then, otherwise }
                if self.simplifies && is_plain(then) && is_plain(otherwise) =>
            {
                let arms = self.size(then)? + self.size(otherwise)?;
                return Some(CHOICE_SIZE + arms + Sizer { simplifies: false, ..self }.size(condition)?);
            }
            ExprKind::Call { function, arguments, .. } if self.simplifies && !self.is_callee => {
                let callee = self.program.functions[function].body.as_deref()?;
                let [Statement { kind: StatementKind::Return(Some(result)), .. }] =
                    callee.statements[callee.root.statements]
                else {
                    return None;
                };
                arguments.len() as u32 + Sizer { body: callee, is_callee: true, ..self }.size(result)?
            }
            _ => return None,
        };
        operands.into_iter().try_fold(own, |sum, operand| Some(sum + self.size(operand)?))
    }
}

/// Whether `op` is an instruction for DXC, and not a call.
fn is_operator(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Sub | Mul | Div | Rem | Neg | Not | And | Or | Xor | Shl | Shr)
        || matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

//! The rules that the grammar recurses through, as a table.
//!
//! The grammar's files form layers: types, expressions, annotations, declarations, and then records and
//! statements. Where a lower one holds a higher one, as an array's type holds an expression, it takes the
//! rule from here.

use chumsky::prelude::custom;
use smallvec::SmallVec;

use super::input::{Parsed, Rule, Stream};
use super::scope::SyntaxScopeId;
use crate::ast::{Attribute, BaseType, DeclId, ExprId, StmtId};

type RuleFn<T> = fn(&mut Stream) -> Parsed<T>;

pub struct InnerRules {
    pub expression: RuleFn<ExprId>,
    /// An expression that stops at a comma or a `>`.
    pub template_value: RuleFn<ExprId>,
    pub attributes: RuleFn<Vec<Attribute>>,
    pub structure: fn(&mut Stream, &mut Preamble) -> Parsed<BaseType>,
    pub enumeration: fn(&mut Stream, &mut Preamble) -> Parsed<BaseType>,
    pub block: RuleFn<StmtId>,
}

/// The rule that `pick` takes from the table, as a parser.
pub fn inner<'t, T>(pick: fn(&InnerRules) -> RuleFn<T>) -> impl Rule<'t, T> {
    custom(move |input: &mut Stream<'t, '_>| pick(input.state().rules)(input))
}

/// The declarations that one in the source becomes: `struct S { .. } a, b;` is three.
pub type Decls = SmallVec<[DeclId; 4]>;

/// What may turn up among a declaration's specifiers, besides its type.
#[derive(Default)]
pub struct Preamble {
    pub attributes: Vec<Attribute>,
    pub is_typedef: bool,
    /// A struct or enum defined in place.
    pub definitions: Decls,
    /// In a template, the scope that the declared name belongs to: the one around the parameters.
    pub template_of: Option<SyntaxScopeId>,
}

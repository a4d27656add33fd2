//! The syntax tree: what was written, with nothing resolved.
//!
//! Nodes are small and `Copy`, and live in an [`Ast`], which any id or list indexes: `ast[expr].kind`,
//! `for &argument in &ast[arguments]`. Built-in types (`void`, `float4x4`, `vector<T, N>`, `Texture2D`)
//! and `auto` are names like any other. Parentheses leave no node. A tree comes only from a parse without
//! errors. It is no deeper than [`MAX_DEPTH`], so a recursive walk over it is safe, but for the left
//! operands of a run of binary operators and commas, which may be any number.

mod code;
mod declarations;
mod types;

use std::ops::Index;

pub use stdlib::MatrixOrder;

pub use self::code::*;
pub use self::declarations::*;
pub use self::types::*;
use crate::arena::List;
use crate::freezable::Freezable;
use crate::{Span, define_id};

/// The deepest that declarations, statements and expressions may nest.
pub const MAX_DEPTH: u32 = 512;
/// How many operators of a run such as `a + b + …` count towards [`MAX_DEPTH`].
pub const MAX_RUN: u32 = 64;

define_id! { pub DeclId; pub StmtId; pub ExprId; pub TypeId; pub LiteralId; pub DeferredId }

/// Declares the stores of [`Ast`], each with the `Index` that reaches into it.
macro_rules! ast {
    (arenas { $($arena:ident: $id:ty => $node:ty,)* } pools { $($pool:ident: $item:ty,)* }) => {
        /// One translation unit.
        #[derive(Clone, Debug, Default)]
        pub struct Ast {
            /// The declarations at file scope, in order.
            pub root: Vec<DeclId>,
            $(pub $arena: Freezable<$id, $node>,)*
            $(pub $pool: Freezable<List<$item>, $item>,)*
        }

        /// The size of each store of an [`Ast`] at one time.
        pub(crate) struct AstSizes {
            $($arena: usize,)*
            $($pool: usize,)*
        }

        impl Ast {
            pub(crate) fn sizes(&self) -> AstSizes {
                AstSizes { $($arena: self.$arena.len(),)* $($pool: self.$pool.len(),)* }
            }

            /// Drops the nodes that have been added since `sizes`, but for literals, which later nodes share.
            pub(crate) fn truncate(&mut self, sizes: AstSizes) {
                let sizes = AstSizes { literals: self.literals.len(), ..sizes };
                $(self.$arena.truncate(sizes.$arena);)*
                $(self.$pool.truncate(sizes.$pool);)*
            }

            /// Lets copies share the nodes so far.
            pub fn freeze(&mut self) {
                $(self.$arena.freeze();)*
                $(self.$pool.freeze();)*
            }
        }

        $(impl Index<$id> for Ast {
            type Output = $node;

            #[inline]
            fn index(&self, id: $id) -> &$node {
                &self.$arena[id]
            }
        })*

        $(impl Index<List<$item>> for Ast {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$pool[list]
            }
        })*
    };
}

ast! {
    arenas {
        decls: DeclId => Decl,
        stmts: StmtId => Stmt,
        exprs: ExprId => Expr,
        types: TypeId => Type,
        literals: LiteralId => Literal,
    }
    pools {
        decl_lists: DeclId,
        stmt_lists: StmtId,
        expr_lists: ExprId,
        type_lists: TypeId,
        dimensions: Option<ExprId>,
        segments: Segment,
        template_arguments: TemplateArgument,
        template_parameters: TemplateParameter,
        attributes: Attribute,
        annotations: Annotation,
        enumerators: Enumerator,
        branches: IfBranch,
    }
}

impl Ast {
    /// The last segment of `path`: `c<T>` of `a::b::c<T>`.
    #[inline(always)]
    pub fn last(&self, path: Path) -> Segment {
        self[path.segments][path.segments.len() - 1]
    }

    /// The path that a template argument is, if it is nothing more.
    pub fn path_of(&self, argument: TemplateArgument) -> Option<Path> {
        match argument {
            TemplateArgument::Type(ty) => match self[ty].base {
                BaseType::Named(path) if self[ty].dimensions.is_empty() => Some(path),
                _ => None,
            },
            TemplateArgument::Value(value) => match self[value].kind {
                ExprKind::Path(path) => Some(path),
                _ => None,
            },
        }
    }

    pub fn span_of(&self, argument: TemplateArgument) -> Span {
        match argument {
            TemplateArgument::Type(ty) => self[ty].span,
            TemplateArgument::Value(value) => self[value].span,
        }
    }

    /// The name, if `path` is one bare identifier.
    #[inline]
    pub fn simple_name(&self, path: Path) -> Option<Name> {
        match self[path.segments] {
            [Segment { name, arguments: None }] if !path.is_global => Some(name),
            _ => None,
        }
    }
}

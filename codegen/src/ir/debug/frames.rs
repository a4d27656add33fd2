//! The scopes of an inlined root as both debug formats have them: functions, blocks in those, and calls.

use rustc_hash::FxHashMap;

use super::SourceFunctionId;
use crate::ir::{Function, Module, Scope, ScopeId, Span};

/// A block or a function of the source, as one copy of it stands in the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SourceFrame<Node> {
    pub scope: Node,
    /// The call that its function was inlined at.
    pub inlined_at: Option<Node>,
}

/// Makes the nodes of one debug format.
pub trait SourceScopeWriter {
    type Node: Copy;

    fn function(&mut self, id: SourceFunctionId) -> Self::Node;

    fn block(&mut self, parent: Self::Node, span: Span) -> Self::Node;

    /// A new node for the call at `span`.
    fn call(&mut self, caller: SourceFrame<Self::Node>, span: Span) -> Self::Node;
}

/// The frames of one root's scopes, each made when it is first asked for.
pub struct SourceFrames<'a, Node> {
    module: &'a Module,
    root: &'a Function,
    known: FxHashMap<ScopeId, SourceFrame<Node>>,
}

impl<'a, Node: Copy> SourceFrames<'a, Node> {
    /// `outermost` is the node of the user's function that `root` stands around.
    pub fn new(module: &'a Module, root: &'a Function, outermost: Node) -> Self {
        let known =
            [(ScopeId::BODY, SourceFrame { scope: outermost, inlined_at: None })].into_iter().collect();
        SourceFrames { module, root, known }
    }

    pub fn get(
        &mut self,
        writer: &mut impl SourceScopeWriter<Node = Node>,
        scope: ScopeId,
    ) -> SourceFrame<Node> {
        let scopes = &self.root.scopes;
        let unknown: Vec<_> =
            scopes.outwards(scope).take_while(|scope| !self.known.contains_key(scope)).collect();
        for scope in unknown.into_iter().rev() {
            let frame = match scopes[scope] {
                Scope::Body => unreachable!("it is known from the start"),
                Scope::Block { parent, span } => {
                    let parent = self.known[&parent];
                    SourceFrame { scope: writer.block(parent.scope, span), ..parent }
                }
                Scope::Inlined { callee, call } => {
                    let caller = self.known[&call.scope];
                    match self.module.functions[callee].source.filter(|&it| Some(it) != self.root.source) {
                        Some(id) => SourceFrame {
                            scope: writer.function(id),
                            inlined_at: Some(writer.call(caller, call.span)),
                        },
                        None => caller,
                    }
                }
            };
            self.known.insert(scope, frame);
        }
        self.known[&scope]
    }
}

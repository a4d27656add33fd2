//! The typed program: every name resolved, every conversion written out, templates instantiated.
//!
//! It holds the declarations. Each function's code, and each global's initialiser, is a [`Body`] of its own.
//! A program that was analysed without errors holds no [`Type::ERROR`], no value of a literal type that
//! anything uses, and no recursion that an entry point reaches.

use std::sync::Arc;

use frontend::arena::List;
use frontend::ast::Annotation;
use frontend::freezable::Freezable;
use frontend::{Span, Symbol, Symbols};

use crate::{
    Attribute, AttributeValue, Body, ExprId, FunctionId, GlobalId, Home, LocalId, NameUse, NamespaceId, Type,
    Types, Variable,
};

#[derive(Clone, Debug)]
pub struct Program {
    pub symbols: Symbols,
    pub types: Types,
    pub namespaces: Freezable<NamespaceId, Namespace>,
    /// Every global, in the order of declaration. Those of bodies and of template instances stand in no particular
    /// place.
    pub globals: Freezable<GlobalId, Global>,
    pub constants: Freezable<usize, NamedConstant>,
    pub functions: Freezable<FunctionId, Function>,
    /// The name of each subobject of a ray-tracing pipeline, with its row of [`stdlib::SUBOBJECTS`] and its values.
    pub subobjects: Vec<(Symbol, Attribute)>,
    /// The functions that can run, in no particular order. In a library that is all of them.
    pub reached: Vec<FunctionId>,
    pub annotations: Freezable<List<Annotation>, Annotation>,
    pub attributes: Freezable<List<Attribute>, Attribute>,
    pub attribute_values: Freezable<List<AttributeValue>, AttributeValue>,
    /// The names that are used outside any body, such as the types of fields and parameters.
    pub uses: Freezable<usize, NameUse>,
}

#[derive(Clone, Copy, Debug)]
pub struct Namespace {
    pub name: Symbol,
    pub home: Home,
}

/// An enumerator, or a `static const` scalar with a known value. It has no storage: its uses are constants.
#[derive(Clone, Copy, Debug)]
pub struct NamedConstant {
    pub name: Symbol,
    pub home: Home,
    pub ty: Type,
    /// The constant's value, encoded as [`crate::constant`] says.
    pub bits: u64,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub variable: Variable,
    pub home: Home,
    pub storage: Storage,
    /// The global's first value. Only `Static` and `Specialization` globals have one, and a static without one starts
    /// as zero.
    pub initializer: Option<Arc<Initializer>>,
}

/// The expression that gives a global its first value.
#[derive(Clone, Debug)]
pub struct Initializer {
    pub body: Body,
    pub value: ExprId,
    /// Initialisers with a turn run in that order. One without depends only on constants, on what the application
    /// sets and on others like it, and runs before them all.
    pub turn: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// `static`, at any scope, `const` or not.
    Static,
    Shared,
    /// Given by the application: a resource, a constant, or an array or struct of either or both.
    /// Its numbers lie in `buffer`, or else in `$Globals` or, with `vk::push_constant`, in a block of their own.
    Uniform {
        buffer: Option<GlobalId>,
    },
    /// A `cbuffer` or `tbuffer` itself, which no expression names. Its type is `void`.
    Buffer {
        is_tbuffer: bool,
    },
    /// `vk::constant_id`. Its initialiser is a constant.
    Specialization,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The function's name, result type, result semantic, modifiers and attributes.
    pub result: Variable,
    /// The struct that a method belongs to, unless it is static.
    pub this: Option<Type>,
    pub home: Home,
    /// Whether it was made from a function template.
    pub is_instance: bool,
    pub parameters: Vec<Variable>,
    /// The function's code. `None` for one that is never defined; one that is not reached may have none either.
    pub body: Option<Arc<Body>>,
}

impl Function {
    /// Each parameter with the local that it is in the body, which declares them first.
    pub fn parameter_locals(&self) -> impl Iterator<Item = (LocalId, &Variable)> {
        (0..).map(LocalId::new).zip(&self.parameters)
    }

    /// Whether it stands outside any namespace, struct or template.
    pub fn is_at_file_scope(&self) -> bool {
        self.home == Home::File && !self.is_instance
    }
}

impl Program {
    /// A program that declares nothing yet.
    pub(crate) fn new(symbols: Symbols) -> Program {
        Program {
            symbols,
            types: Types::default(),
            namespaces: Freezable::default(),
            globals: Freezable::default(),
            constants: Freezable::default(),
            functions: Freezable::default(),
            subobjects: Vec::new(),
            reached: Vec::new(),
            annotations: Freezable::default(),
            attributes: Freezable::default(),
            attribute_values: Freezable::default(),
            uses: Freezable::default(),
        }
    }

    /// Lets copies share the declarations so far.
    pub(crate) fn freeze(&mut self) {
        self.types.records.freeze();
        self.types.enums.freeze();
        self.namespaces.freeze();
        self.globals.freeze();
        self.constants.freeze();
        self.functions.freeze();
        self.annotations.freeze();
        self.attributes.freeze();
        self.attribute_values.freeze();
        self.uses.freeze();
    }

    /// The last of `attributes` that is called `name`.
    pub fn attribute(&self, attributes: List<Attribute>, name: &str) -> Option<&Attribute> {
        self.attributes[attributes].iter().rfind(|attribute| attribute.name == name)
    }

    /// The functions that are defined outside any struct under `name`.
    pub fn functions_named(&self, name: &str) -> impl Iterator<Item = FunctionId> {
        let symbol = self.symbols.find(name);
        let is_named = move |function: &Function| {
            Some(function.result.name) == symbol && function.this.is_none() && function.body.is_some()
        };
        self.functions.iter().filter(move |(_, function)| is_named(function)).map(|(id, _)| id)
    }

    /// The code of every function and initialiser.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        let initializers =
            self.globals.values().filter_map(|global| Some(&global.initializer.as_ref()?.body));
        initializers.chain(self.functions.values().filter_map(|function| function.body.as_deref()))
    }

    /// What stands before the name of a member of `home`, such as `A::S::`. A local has nothing there.
    pub fn qualifier(&self, home: Home) -> String {
        match home {
            Home::File | Home::Function(_) => String::new(),
            Home::Namespace(id) => {
                self.qualified_name(self.namespaces[id].home, self.namespaces[id].name) + "::"
            }
            Home::Type(ty) => self.types.name(ty) + "::",
        }
    }

    pub fn qualified_name(&self, home: Home, name: Symbol) -> String {
        self.qualifier(home) + self.symbols.text(name)
    }
}

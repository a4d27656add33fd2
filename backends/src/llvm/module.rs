//! The module and the things that it owns: types, constants, globals, functions and metadata.

use std::ops::{Index, IndexMut};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::debug::DebugCall;
use super::notes::PlacedNote;
use super::{DebugLocation, Instruction};

type Interner<T> = IndexSet<T, FxBuildHasher>;

/// Declares the 32-bit handle of one of the module's arenas.
macro_rules! handle {
    ($name:ident, $arena:ident, $item:ty) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(super) u32);

        impl $name {
            /// A dense index, for side tables.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$name> for Module {
            type Output = $item;
            fn index(&self, id: $name) -> &$item {
                &self.$arena[id.index()]
            }
        }
    };
    (mut $name:ident, $arena:ident, $item:ty) => {
        handle!($name, $arena, $item);

        impl IndexMut<$name> for Module {
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self.$arena[id.index()]
            }
        }
    };
}

handle!(Type, types, TypeKind);
handle!(ConstantId, constants, Constant);
handle!(MetadataId, metadata, Metadata);
handle!(mut GlobalId, globals, Global);
handle!(mut FunctionId, functions, Function);
handle!(mut BlockId, blocks, Block);
handle!(mut InstructionId, instructions, Instruction);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    /// Of the parameters of the `llvm.dbg` functions.
    Metadata,
    /// An integer of so many bits.
    Int(u32),
    /// `half`, `float` or `double`, by its bits.
    Float(u32),
    Pointer {
        pointee: Type,
        space: u32,
    },
    Array(Type, u32),
    Vector(Type, u32),
    /// A literal struct if the name is empty.
    Struct {
        name: Box<str>,
        fields: Box<[Type]>,
    },
    Function {
        result: Type,
        parameters: Box<[Type]>,
    },
}

impl Type {
    pub const VOID: Type = Type(0);
    pub const I1: Type = Type(1);
    pub const I8: Type = Type(2);
    pub const I16: Type = Type(3);
    pub const I32: Type = Type(4);
    pub const I64: Type = Type(5);
    pub const F16: Type = Type(6);
    pub const F32: Type = Type(7);
    pub const F64: Type = Type(8);

    pub fn is_float(self) -> bool {
        matches!(self, Type::F16 | Type::F32 | Type::F64)
    }
}

/// What the constants of [`Type`] stand for, in order.
const SCALAR_TYPES: [TypeKind; 9] = {
    use TypeKind::{Float, Int, Void};
    [Void, Int(1), Int(8), Int(16), Int(32), Int(64), Float(16), Float(32), Float(64)]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Constant(ConstantId),
    /// The global's address.
    Global(GlobalId),
    Function(FunctionId),
    Instruction(InstructionId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// The bits of an integer or a float, zero-extended.
    Scalar(Type, u64),
    Undef(Type),
    Aggregate(Type, Box<[Value]>),
    /// A constant `getelementptr inbounds`: a global, then the indices.
    Address(Type, Box<[Value]>),
    /// A global's address as another type of pointer.
    Bitcast(Type, Value),
}

impl Constant {
    pub fn ty(&self) -> Type {
        use Constant::*;
        let (Scalar(ty, _) | Undef(ty) | Aggregate(ty, _) | Address(ty, _) | Bitcast(ty, _)) = self;
        *ty
    }

    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Scalar(..) | Self::Undef(_) => &[],
            Self::Aggregate(_, operands) | Self::Address(_, operands) => operands,
            Self::Bitcast(_, operand) => std::slice::from_ref(operand),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External = 0,
    Internal = 3,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    /// The type of the contents, not of the address.
    pub ty: Type,
    pub space: u32,
    pub linkage: Linkage,
    pub is_constant: bool,
    pub initializer: Option<Value>,
}

/// What a call may do. It decides the callee's attributes, and whether an unused call may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    ReadNone,
    ReadOnly,
    /// `nounwind` alone.
    Writes,
    /// A barrier: `noduplicate`.
    NoDuplicate,
    /// The call ends the shader, and `unreachable` follows it.
    NoReturn,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The function's type, which is a `TypeKind::Function`.
    pub ty: Type,
    /// The type of the function's address.
    pub(super) pointer: Type,
    pub effect: Effect,
    /// The calling convention; empty for the default one.
    pub convention: &'static str,
    /// The values by which a definition reads its arguments. For AMDGPU, `ty` does not list them.
    pub parameters: Vec<Value>,
    /// The attributes of the form `"key"="value"`. The value may be empty.
    pub attributes: Vec<(&'static str, String)>,
    /// The body in layout order; empty for a declaration.
    pub blocks: Vec<BlockId>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The block's instructions: phis first, the terminator last.
    pub instructions: Vec<InstructionId>,
    pub(super) is_placed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    String(Box<str>),
    Value(Value),
    Node(Box<[Option<MetadataId>]>),
    /// `distinct !{itself, operands…}`, the form of hints on branches. The id is its own.
    Distinct(MetadataId, Box<[Option<MetadataId>]>),
    /// One of the debug nodes, as the code and the operands of its record. It is written, but never printed.
    Debug(u64, Box<[u64]>),
}

/// Which LLVM a module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// LLVM 3.7.
    Dxil,
    /// Today's LLVM: pointers have no pointee, and intrinsics need no declaration.
    Amdgpu,
}

impl Dialect {
    pub fn private_space(self) -> u32 {
        if self == Dialect::Amdgpu { 5 } else { 0 }
    }

    pub fn constant_space(self) -> u32 {
        if self == Dialect::Amdgpu { 4 } else { 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Module {
    pub dialect: Dialect,
    pub triple: &'static str,
    pub data_layout: &'static str,
    pub named_metadata: Vec<(&'static str, Vec<MetadataId>)>,
    pub(super) types: Interner<TypeKind>,
    struct_names: FxHashMap<String, Type>,
    pub(super) constants: Interner<Constant>,
    pub(super) metadata: Interner<Metadata>,
    /// The metadata of the least `i32`s, once they are made. Those are the tags, and most of any annotation.
    pub(super) tags: [Option<MetadataId>; 16],
    pub(super) globals: Vec<Global>,
    /// The name of each global, with the type of its address.
    global_pointers: IndexMap<String, Type, FxBuildHasher>,
    pub(super) functions: IndexMap<Box<str>, Function, FxBuildHasher>,
    pub(super) blocks: Vec<Block>,
    pub(super) instructions: Vec<Instruction>,
    /// The instructions that stay though nothing uses them.
    pub(super) kept: Vec<InstructionId>,
    pub(super) notes: FxHashMap<BlockId, Vec<PlacedNote>>,
    /// The calls that stand before each instruction.
    pub(super) debug_calls: FxHashMap<InstructionId, Vec<DebugCall>>,
    pub(super) debug_locations: FxHashMap<InstructionId, DebugLocation>,
}

/// Room for the constants, and for the metadata, of a small shader.
const USUAL_ITEMS: usize = 56;

impl Module {
    pub fn new(triple: &'static str, data_layout: &'static str) -> Module {
        Module {
            dialect: Dialect::Dxil,
            triple,
            data_layout,
            named_metadata: Vec::new(),
            types: SCALAR_TYPES.into_iter().collect(),
            struct_names: FxHashMap::default(),
            constants: Interner::with_capacity_and_hasher(USUAL_ITEMS, FxBuildHasher),
            metadata: Interner::with_capacity_and_hasher(USUAL_ITEMS, FxBuildHasher),
            tags: [None; 16],
            globals: Vec::new(),
            global_pointers: IndexMap::default(),
            functions: IndexMap::default(),
            blocks: Vec::new(),
            instructions: Vec::new(),
            kept: Vec::new(),
            notes: FxHashMap::default(),
            debug_calls: FxHashMap::default(),
            debug_locations: FxHashMap::default(),
        }
    }

    pub fn intern_type(&mut self, kind: TypeKind) -> Type {
        Type(self.types.insert_full(kind).0 as u32)
    }

    pub fn pointer_type(&mut self, pointee: Type, space: u32) -> Type {
        self.intern_type(TypeKind::Pointer { pointee, space })
    }

    pub fn array_type(&mut self, element: Type, length: u32) -> Type {
        self.intern_type(TypeKind::Array(element, length))
    }

    /// A named struct, or a literal one if `name` is empty. A name that another struct has gets a number.
    pub fn struct_type(&mut self, name: &str, fields: &[Type]) -> Type {
        let (mut free, mut number) = (name.to_owned(), 0);
        while let Some(&known) = self.struct_names.get(&free) {
            if matches!(&self[known], TypeKind::Struct { fields: its, .. } if **its == *fields) {
                return known;
            }
            (free, number) = (format!("{name}.{number}"), number + 1);
        }
        let ty = self.intern_type(TypeKind::Struct { name: free.as_str().into(), fields: fields.into() });
        if !name.is_empty() {
            self.struct_names.insert(free, ty);
        }
        ty
    }

    pub fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Constant(id) => self[id].ty(),
            Value::Global(id) => self.global_pointers[id.index()],
            Value::Function(id) => self[id].pointer,
            Value::Instruction(id) => self[id].ty,
        }
    }

    /// What a pointer points to, or the element of an array or vector.
    pub fn element_type(&self, ty: Type) -> Type {
        match self[ty] {
            TypeKind::Pointer { pointee: element, .. }
            | TypeKind::Array(element, _)
            | TypeKind::Vector(element, _) => element,
            _ => unreachable!("{:?} has no element", self[ty]),
        }
    }

    /// The type of a struct's field or an array's element.
    pub fn member_type(&self, ty: Type, index: u32) -> Type {
        match &self[ty] {
            TypeKind::Struct { fields, .. } => fields[index as usize],
            _ => self.element_type(ty),
        }
    }

    /// The address of the global of this name, added now if it is new. It is written out only if used.
    pub fn add_global(&mut self, global: Global) -> Value {
        let pointer = self.pointer_type(global.ty, global.space);
        let entry = self.global_pointers.entry(global.name.clone());
        let index = entry.index();
        entry.or_insert_with(|| {
            self.globals.push(global);
            pointer
        });
        Value::Global(GlobalId(index as u32))
    }

    /// The function of this name, declared now if it is new. A declaration is written out only if used.
    pub fn declare(&mut self, name: &str, result: Type, parameters: &[Type], effect: Effect) -> FunctionId {
        self.find_function(name).unwrap_or_else(|| {
            let ty = self.intern_type(TypeKind::Function { result, parameters: parameters.into() });
            let pointer = self.pointer_type(ty, 0);
            self.functions.insert(
                name.into(),
                Function {
                    ty,
                    pointer,
                    effect,
                    convention: "",
                    parameters: Vec::new(),
                    attributes: Vec::new(),
                    blocks: Vec::new(),
                },
            );
            FunctionId(self.functions.len() as u32 - 1)
        })
    }

    /// One of several functions that share a name, and that LLVM tells apart by their types.
    pub fn declare_overload(
        &mut self,
        name: &str,
        result: Type,
        parameters: &[Type],
        effect: Effect,
    ) -> FunctionId {
        let ty = self.intern_type(TypeKind::Function { result, parameters: parameters.into() });
        self.declare(&format!("{name}\0{}", ty.index()), result, parameters, effect)
    }

    pub fn find_function(&self, name: &str) -> Option<FunctionId> {
        self.functions.get_index_of(name).map(|index| FunctionId(index as u32))
    }

    pub fn function_name(&self, function: FunctionId) -> &str {
        let key = self.functions.get_index(function.index()).map_or("", |(key, _)| key);
        if self.dialect == Dialect::Dxil { key } else { key.split('\0').next().unwrap_or(key) }
    }

    /// The result and parameter types of a function.
    pub fn signature(&self, function: FunctionId) -> (Type, &[Type]) {
        match &self[self[function].ty] {
            TypeKind::Function { result, parameters } => (*result, parameters),
            other => unreachable!("{other:?} is not a function type"),
        }
    }

    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = FunctionId> {
        (0..self.functions.len() as u32).map(FunctionId).filter(|&id| !self[id].blocks.is_empty())
    }

    /// The [`Op::Parameter`](super::Op::Parameter)s of a definition.
    pub fn parameters(&self, function: FunctionId) -> impl Iterator<Item = InstructionId> {
        self[function].parameters.iter().filter_map(|&parameter| match parameter {
            Value::Instruction(id) => Some(id),
            _ => None,
        })
    }

    /// A function's instructions in layout order.
    pub fn body(&self, function: FunctionId) -> impl Iterator<Item = InstructionId> {
        self[function].blocks.iter().flat_map(|&block| self[block].instructions.iter().copied())
    }

    /// The instructions of every function.
    pub fn code(&self) -> impl Iterator<Item = InstructionId> {
        self.definitions().flat_map(|function| self.body(function))
    }

    /// The length of a side table indexed by [`InstructionId::index`].
    pub fn instruction_count(&self) -> usize {
        self.instructions.len()
    }

    /// The length of a side table indexed by [`BlockId::index`].
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn terminator(&self, block: BlockId) -> Option<&Instruction> {
        self[block].instructions.last().map(|&id| &self[id]).filter(|last| last.op.is_terminator())
    }

    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.terminator(block).map_or(&[], |terminator| &terminator.blocks)
    }
}

//! The module and the things that it owns: types, constants, globals, functions and metadata.

use std::ops::{Index, IndexMut};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Instruction;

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
}

impl Constant {
    pub fn ty(&self) -> Type {
        let (Self::Scalar(ty, _) | Self::Undef(ty) | Self::Aggregate(ty, _) | Self::Address(ty, _)) = self;
        *ty
    }

    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Scalar(..) | Self::Undef(_) => &[],
            Self::Aggregate(_, operands) | Self::Address(_, operands) => operands,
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
}

#[derive(Clone, Debug)]
pub struct Function {
    /// A `TypeKind::Function`.
    pub ty: Type,
    /// The type of the function's address.
    pub(super) pointer: Type,
    pub effect: Effect,
    /// Empty for the default one.
    pub convention: &'static str,
    /// Of a definition; they are not part of `ty`.
    pub parameters: Vec<Value>,
    /// Those of the form `"key"="value"`. The value may be empty.
    pub attributes: Vec<(&'static str, String)>,
    /// The body in layout order; empty for a declaration.
    pub blocks: Vec<BlockId>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// Phis first, the terminator last.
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
    pub(super) constants: Interner<Constant>,
    pub(super) metadata: Interner<Metadata>,
    pub(super) globals: Vec<Global>,
    /// The type of each global's address.
    global_pointers: Vec<Type>,
    pub(super) functions: IndexMap<Box<str>, Function, FxBuildHasher>,
    pub(super) blocks: Vec<Block>,
    pub(super) instructions: Vec<Instruction>,
}

impl Module {
    pub fn new(triple: &'static str, data_layout: &'static str) -> Module {
        Module {
            dialect: Dialect::Dxil,
            triple,
            data_layout,
            named_metadata: Vec::new(),
            types: SCALAR_TYPES.into_iter().collect(),
            constants: Interner::default(),
            metadata: Interner::default(),
            globals: Vec::new(),
            global_pointers: Vec::new(),
            functions: IndexMap::default(),
            blocks: Vec::new(),
            instructions: Vec::new(),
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

    /// A named struct, or a literal one if `name` is empty. Different structs need different names.
    pub fn struct_type(&mut self, name: &str, fields: &[Type]) -> Type {
        self.intern_type(TypeKind::Struct { name: name.into(), fields: fields.into() })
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

    /// The alignment in bytes of a variable of this type. Variables are scalars or arrays of them.
    pub fn alignment(&self, ty: Type) -> u32 {
        match self[ty] {
            TypeKind::Int(bits) | TypeKind::Float(bits) if bits >= 16 => bits / 8,
            TypeKind::Array(element, _) => self.alignment(element),
            TypeKind::Vector(element, length) => self.alignment(element) * length,
            _ => 4,
        }
    }

    /// The number of scalars in a variable of this type.
    pub fn scalar_count(&self, ty: Type) -> u64 {
        match self[ty] {
            TypeKind::Array(element, length) => u64::from(length) * self.scalar_count(element),
            _ => 1,
        }
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        Value::Constant(ConstantId(self.constants.insert_full(constant).0 as u32))
    }

    /// The integer or float of type `ty` with the low bits of `bits`.
    pub fn scalar(&mut self, ty: Type, bits: u64) -> Value {
        let (TypeKind::Int(width) | TypeKind::Float(width)) = self[ty] else {
            unreachable!("{:?} is not a scalar", self[ty])
        };
        self.constant(Constant::Scalar(ty, bits & (u64::MAX >> (64 - width))))
    }

    pub fn i1(&mut self, value: bool) -> Value {
        self.scalar(Type::I1, value.into())
    }

    pub fn i8(&mut self, value: u8) -> Value {
        self.scalar(Type::I8, value.into())
    }

    pub fn i32(&mut self, value: u32) -> Value {
        self.scalar(Type::I32, value.into())
    }

    pub fn f32(&mut self, value: f32) -> Value {
        self.scalar(Type::F32, value.to_bits().into())
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.constant(Constant::Undef(ty))
    }

    /// A constant array, vector or struct.
    pub fn aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        self.constant(Constant::Aggregate(ty, members.into()))
    }

    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        match value {
            Value::Constant(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// The zero-extended bits of a scalar constant.
    pub fn as_bits(&self, value: Value) -> Option<u64> {
        match self.as_constant(value)? {
            Constant::Scalar(_, bits) => Some(*bits),
            _ => None,
        }
    }

    pub fn is_undef(&self, value: Value) -> bool {
        matches!(self.as_constant(value), Some(Constant::Undef(_)))
    }

    pub fn as_instruction(&self, value: Value) -> Option<&Instruction> {
        match value {
            Value::Instruction(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// Adds a global, whose name must be unique, and gives its address. It is written out only if used.
    pub fn add_global(&mut self, global: Global) -> Value {
        let pointer = self.pointer_type(global.ty, global.space);
        self.global_pointers.push(pointer);
        self.globals.push(global);
        Value::Global(GlobalId(self.globals.len() as u32 - 1))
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
        self.declare(&format!("{name} {}", ty.index()), result, parameters, effect)
    }

    pub fn find_function(&self, name: &str) -> Option<FunctionId> {
        self.functions.get_index_of(name).map(|index| FunctionId(index as u32))
    }

    pub fn function_name(&self, function: FunctionId) -> &str {
        self.functions.get_index(function.index()).map_or("", |(key, _)| key.split(' ').next().unwrap_or(key))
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

    fn intern_metadata(&mut self, metadata: Metadata) -> MetadataId {
        MetadataId(self.metadata.insert_full(metadata).0 as u32)
    }

    pub fn metadata_string(&mut self, text: &str) -> MetadataId {
        self.intern_metadata(Metadata::String(text.into()))
    }

    pub fn metadata_value(&mut self, value: Value) -> MetadataId {
        self.intern_metadata(Metadata::Value(value))
    }

    pub fn metadata_i32(&mut self, value: u32) -> MetadataId {
        let value = self.i32(value);
        self.metadata_value(value)
    }

    pub fn metadata_node(&mut self, operands: &[Option<MetadataId>]) -> MetadataId {
        self.intern_metadata(Metadata::Node(operands.into()))
    }

    /// A new node whose first operand is itself, followed by `operands`.
    pub fn distinct_node(&mut self, operands: &[Option<MetadataId>]) -> MetadataId {
        let itself = MetadataId(self.metadata.len() as u32);
        self.intern_metadata(Metadata::Distinct(itself, operands.into()))
    }
}

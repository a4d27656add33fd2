//! Reads the bitcode of a DXIL shader, ours or DXC's, into a module that is fit to be printed.
//!
//! What the model lacks is an error, but for alignments, `nsw` and its like, and the names of local values,
//! which are dropped. Types and metadata may refer only to earlier ones, so nothing read is cyclic.

mod function;
mod outline;
mod records;

use rustc_hash::FxHashMap;

pub use self::outline::{NodeOutline, Outline, TypeOutline};
pub use self::records::Read;
use self::records::{DAMAGED, RecordBlock};
use super::bitcode::{
    ATTRIBUTE_BLOCK, ATTRIBUTE_GROUP_BLOCK, CONSTANT_BLOCK, FUNCTION_BLOCK, METADATA_BLOCK, SYMBOL_BLOCK,
    TYPE_BLOCK, code,
};
use super::{
    CastOp, Constant, Effect, FunctionId, Global, Linkage, MetadataId, Module, Type, TypeKind, Value,
};

/// The names that the model holds as constants: of attributes, of named metadata and of attachments.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "fp32-denorm-mode", "waveops-include-helper-lanes",
    "disable-tail-calls", "less-precise-fpmad", "no-frame-pointer-elim", "no-infs-fp-math", "no-nans-fp-math",
    "no-realign-stack", "stack-protector-buffer-size", "unsafe-fp-math", "use-soft-float",
    "dx.dxrPayloadAnnotations", "dx.subobjects",
    "dx.counters", "dx.entryPoints", "dx.resources", "dx.rootSignature", "dx.shaderModel", "dx.typeAnnotations",
    "dx.valver", "dx.version", "dx.viewIdState", "llvm.ident",
    "alias.scope", "dx.controlflow.hints", "dx.nonuniform", "dx.precise", "llvm.loop", "noalias", "range", "tbaa",
];
/// Bounds the depth of metadata, and the number of types that are spelled out to print one.
const MAX_WEIGHT: u32 = 256;
const MAX_VECTOR: u64 = 1024;
const TOO_HEAVY: &str = "its types or metadata nest too deeply";

/// Reads a module whose data layout is one of `layouts`.
pub fn read(bitcode: &[u8], triple: &'static str, layouts: &[&'static str]) -> Read<Module> {
    let root = records::parse(bitcode, &[])?;
    let stated = |code| root.records.iter().find_map(|record| record.strip_prefix(&[code]).map(text));
    let layout = layouts.iter().find(|&&layout| stated(code::DATA_LAYOUT).as_deref() == Some(layout));
    let layout = layout.filter(|_| stated(code::TRIPLE).as_deref() == Some(triple));
    let module = Module::new(triple, layout.ok_or("its bitcode is for another target")?);
    let mut reader =
        Reader { module, types: vec![], values: vec![], nodes: vec![], kinds: FxHashMap::default() };
    reader.types(&root)?;
    let definitions = reader.declarations(&root)?;
    reader.metadata(&root)?;
    for (function, body) in definitions.into_iter().zip(root.inner(FUNCTION_BLOCK)) {
        reader.function(function, body)?;
    }
    Ok(reader.module)
}

fn text(characters: &[u64]) -> String {
    String::from_utf8_lossy(&Vec::from_iter(characters.iter().map(|&byte| byte as u8))).into()
}

fn name(characters: &[u64]) -> Read<&'static str> {
    let name = text(characters);
    NAMES
        .iter()
        .copied()
        .find(|&known| known == name)
        .ok_or("it has an unknown attribute or kind of metadata")
}

fn at<T: Copy>(items: &[T], index: u64) -> Read<T> {
    usize::try_from(index).ok().and_then(|index| items.get(index)).copied().ok_or(DAMAGED)
}

fn signed(field: u64) -> u64 {
    match (field >> 1, field & 1) {
        (0, 1) => 1 << 63,
        (magnitude, 1) => magnitude.wrapping_neg(),
        (magnitude, _) => magnitude,
    }
}

/// The state of reading one module. Each list maps the file's numbers to what they stand for.
struct Reader {
    module: Module,
    types: Vec<Type>,
    values: Vec<Value>,
    nodes: Vec<MetadataId>,
    kinds: FxHashMap<u64, Read<&'static str>>,
}

impl Reader {
    fn ty(&self, index: u64) -> Read<Type> {
        at(&self.types, index)
    }

    fn pointee(&self, pointer: Type) -> Read<Type> {
        if let TypeKind::Pointer { pointee, .. } = self.module[pointer] { Ok(pointee) } else { Err(DAMAGED) }
    }

    fn types(&mut self, root: &RecordBlock) -> Read<()> {
        const LABEL: u64 = 5;
        const METADATA: u64 = 16;
        let (mut name, mut weights) = (String::new(), Vec::new());
        for record in root.records_in(TYPE_BLOCK) {
            let list = |parts: &[u64]| parts.iter().map(|&part| self.ty(part)).collect::<Read<_>>();
            let (kind, parts) = match *record {
                [code::TYPE_COUNT, ..] => continue,
                [code::STRUCT_NAME, ref characters @ ..] => {
                    name = text(characters);
                    continue;
                }
                [code::VOID | LABEL | METADATA] => (TypeKind::Void, 0..0),
                [code::HALF] => (TypeKind::Float(16), 0..0),
                [code::FLOAT] => (TypeKind::Float(32), 0..0),
                [code::DOUBLE] => (TypeKind::Float(64), 0..0),
                [code::INTEGER, bits @ 1..=64] => (TypeKind::Int(bits as u32), 0..0),
                [code::POINTER, to, space] => {
                    (TypeKind::Pointer { pointee: self.ty(to)?, space: space as u32 }, 1..2)
                }
                [code::ARRAY, length, of] => (TypeKind::Array(self.ty(of)?, length as u32), 2..3),
                [code::VECTOR, length @ ..=MAX_VECTOR, of] => {
                    (TypeKind::Vector(self.ty(of)?, length as u32), 2..3)
                }
                [code::LITERAL_STRUCT | code::NAMED_STRUCT, _, ref fields @ ..] => {
                    let name = std::mem::take(&mut name).into();
                    (TypeKind::Struct { name, fields: list(fields)? }, 2..record.len())
                }
                [code::FUNCTION_TYPE, _, result, ref rest @ ..] => (
                    TypeKind::Function { result: self.ty(result)?, parameters: list(rest)? },
                    2..record.len(),
                ),
                _ => return Err("it has a kind of type that is not supported"),
            };
            let parts = record[parts].iter().map(|&part| weights[part as usize]);
            let is_named = matches!(&kind, TypeKind::Struct { name, .. } if !name.is_empty());
            let weight = if is_named { parts.max().unwrap_or(0) } else { parts.fold(0, u32::saturating_add) };
            weights.push((weight < MAX_WEIGHT).then(|| weight + 1).ok_or(TOO_HEAVY)?);
            self.types.push(self.module.intern_type(kind));
        }
        Ok(())
    }

    /// Reads the globals, functions and constants, and gives the functions that have bodies.
    fn declarations(&mut self, root: &RecordBlock) -> Read<Vec<FunctionId>> {
        let names = root.records_in(SYMBOL_BLOCK).filter_map(|record| record.get(1..)?.split_first());
        let names: FxHashMap<_, _> = names.map(|(&value, name)| (value as usize, text(name))).collect();
        let (mut definitions, mut initializers) = (Vec::new(), Vec::new());
        for record in &root.records {
            let number = self.values.len();
            let name = names.get(&number).cloned().unwrap_or_else(|| number.to_string());
            let value = match record[..] {
                [code::GLOBAL, ty, flags, initializer, linkage, ..] => {
                    initializers.push(initializer.checked_sub(1));
                    let linkage = if linkage == 0 { Linkage::External } else { Linkage::Internal };
                    let (ty, space, is_constant) = (self.ty(ty)?, (flags >> 2) as u32, flags & 1 == 1);
                    self.module.add_global(Global {
                        name,
                        ty,
                        space,
                        linkage,
                        is_constant,
                        initializer: None,
                    })
                }
                [code::FUNCTION, ty, _, is_declaration, _, attributes, ..] => {
                    let TypeKind::Function { result, parameters } = self.module[self.ty(ty)?].clone() else {
                        return Err(DAMAGED);
                    };
                    let function = self.module.declare(&name, result, &parameters, Effect::Writes);
                    self.attributes(function, root, attributes)?;
                    definitions.extend((is_declaration == 0).then_some(function));
                    Value::Function(function)
                }
                _ => continue,
            };
            self.values.push(value);
        }
        self.constants(root)?;
        for (global, initializer) in self.module.globals.iter_mut().zip(initializers) {
            global.initializer = initializer.map(|value| at(&self.values, value)).transpose()?;
            // A chain of globals would be followed by recursion.
            if let Some(Value::Global(_)) = global.initializer {
                return Err("it has a global that holds an address");
            }
        }
        Ok(definitions)
    }

    /// Gives a function the attributes of list number `list`, counting from 1.
    fn attributes(&mut self, function: FunctionId, root: &RecordBlock, list: u64) -> Read<()> {
        const OF_THE_FUNCTION: u64 = u32::MAX as u64;
        let Some(index) = list.checked_sub(1) else { return Ok(()) };
        let groups = root.records_in(ATTRIBUTE_BLOCK).nth(index as usize).ok_or(DAMAGED)?;
        let group = root.records_in(ATTRIBUTE_GROUP_BLOCK).find_map(|record| match record {
            [_, id, OF_THE_FUNCTION, fields @ ..] if groups.iter().skip(1).any(|it| it == id) => Some(fields),
            _ => None,
        });
        let (function, mut fields) = (&mut self.module[function], group.unwrap_or_default());
        while let [0, kind, rest @ ..] = fields {
            function.effect = match kind {
                12 => Effect::NoDuplicate,
                17 => Effect::NoReturn,
                20 => Effect::ReadNone,
                21 => Effect::ReadOnly,
                _ => function.effect,
            };
            fields = rest;
        }
        // The rest are strings that end in 0: a key after a 3, or a key and a value after a 4.
        let mut strings = fields.split(|&field| field == 0);
        while let Some([form, key @ ..]) = strings.next() {
            let value = if *form == 4 { strings.next().unwrap_or_default() } else { &[] };
            function.attributes.push((name(key)?, text(value)));
        }
        Ok(())
    }

    /// Reads the constants of a module or function. Those made of others wait for the plain ones.
    fn constants(&mut self, owner: &RecordBlock) -> Read<()> {
        let (mut ty, mut composites) = (Type::I32, Vec::new());
        for record in owner.records_in(CONSTANT_BLOCK) {
            let is_scalar = matches!(self.module[ty], TypeKind::Int(_) | TypeKind::Float(_));
            let value = match *record {
                [code::SET_TYPE, index] => {
                    ty = self.ty(index)?;
                    continue;
                }
                [code::ZERO] if is_scalar => self.module.scalar(ty, 0),
                [code::ZERO] => self.module.aggregate(ty, &[]),
                [code::INTEGER_VALUE, field] if is_scalar => self.module.scalar(ty, signed(field)),
                [code::FLOAT_VALUE, bits] if is_scalar => self.module.scalar(ty, bits),
                [code::DATA, ref members @ ..] => self.data(ty, members)?,
                [code::UNDEF] => self.module.undef(ty),
                _ => {
                    composites.push((self.values.len(), ty, record));
                    self.module.undef(ty)
                }
            };
            self.values.push(value);
        }
        let is_composite = |&part: &u64| composites.binary_search_by_key(&part, |it| it.0 as u64).is_ok();
        for &(number, ty, record) in &composites {
            let parts = match record {
                [code::AGGREGATE, members @ ..] => members.to_vec(),
                &[code::CAST_VALUE, op, _, value] if op == CastOp::Bitcast as u64 => vec![value],
                [code::ADDRESS, _, pairs @ ..] => pairs.iter().skip(1).step_by(2).copied().collect(),
                _ => return Err("it has a kind of constant that is not supported"),
            };
            let is_nested = parts.iter().any(is_composite);
            let parts: Box<[_]> = parts.iter().map(|&part| at(&self.values, part)).collect::<Read<_>>()?;
            let is_scalar =
                |&part: &Value| self.module.as_constant(part).is_some_and(|it| it.operands().is_empty());
            let constant = match (record[0], &parts[..]) {
                (code::AGGREGATE, members) if !is_nested && members.iter().all(is_scalar) => {
                    Constant::Aggregate(ty, parts)
                }
                (code::ADDRESS, [Value::Global(_), indices @ ..])
                    if !is_nested && indices.iter().all(is_scalar) =>
                {
                    Constant::Address(ty, parts)
                }
                (code::CAST_VALUE, &[global @ Value::Global(_)]) => Constant::Bitcast(ty, global),
                _ => return Err("it has nested constants"),
            };
            self.values[number] = self.module.constant(constant);
        }
        Ok(())
    }

    fn data(&mut self, ty: Type, members: &[u64]) -> Read<Value> {
        let (TypeKind::Array(element, _) | TypeKind::Vector(element, _)) = self.module[ty] else {
            return Err(DAMAGED);
        };
        let (TypeKind::Int(_) | TypeKind::Float(_)) = self.module[element] else { return Err(DAMAGED) };
        let members: Vec<_> = members.iter().map(|&bits| self.module.scalar(element, bits)).collect();
        Ok(self.module.aggregate(ty, &members))
    }

    fn metadata(&mut self, root: &RecordBlock) -> Read<()> {
        let (mut next_name, mut depths) = (Err(DAMAGED), Vec::new());
        for record in root.records_in(METADATA_BLOCK) {
            let mut depth = 0;
            let node = match *record {
                [code::STRING, ref characters @ ..] => self.module.metadata_string(&text(characters)),
                [code::VALUE, _, value] => self.module.metadata_value(at(&self.values, value)?),
                [code::NODE | code::DISTINCT_NODE, ref operands @ ..] => {
                    let after_itself = operands.strip_prefix(&[self.nodes.len() as u64 + 1]);
                    let numbers = after_itself.unwrap_or(operands).iter().map(|field| field.checked_sub(1));
                    let operands = numbers.clone().map(|it| it.map(|it| at(&self.nodes, it)).transpose());
                    let operands = operands.collect::<Read<Vec<_>>>();
                    let operands = operands.map_err(|_| "its metadata refers ahead")?;
                    depth = numbers.flatten().map(|it| depths[it as usize] + 1).max().unwrap_or(0);
                    match after_itself {
                        Some(_) => self.module.distinct_node(&operands),
                        None => self.module.metadata_node(&operands),
                    }
                }
                [code::NAME, ref characters @ ..] => {
                    next_name = name(characters);
                    continue;
                }
                [code::NAMED_NODE, ref nodes @ ..] => {
                    let nodes = nodes.iter().map(|&node| at(&self.nodes, node)).collect::<Read<_>>()?;
                    self.module.named_metadata.push((next_name?, nodes));
                    continue;
                }
                [code::KIND, id, ref characters @ ..] => {
                    self.kinds.insert(id, name(characters));
                    continue;
                }
                _ => return Err("it has debug information"),
            };
            depths.push((depth < MAX_WEIGHT).then_some(depth).ok_or(TOO_HEAVY)?);
            self.nodes.push(node);
        }
        Ok(())
    }
}

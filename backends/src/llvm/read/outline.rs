//! Reads a module's metadata and types without its code, which is all that reflection needs.
//!
//! Nothing is checked until it is asked for, so the rest of the module may hold anything that LLVM can write.
//! Nodes can be shared or cyclic. Each reading is therefore paid for from a budget that grows with the file.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::records::{self, DAMAGED, Read, RecordBlock};
use super::{at, signed, text};
use crate::llvm::codes::{CONSTANT_BLOCK, FUNCTION_BLOCK, METADATA_BLOCK, SYMBOL_BLOCK, TYPE_BLOCK, code};

const MALFORMED: &str = "its metadata is malformed";
const LEAST_BUDGET: usize = 1 << 24;
const BUDGET_PER_BYTE: usize = 64;

pub struct Outline {
    /// Each type's name and record.
    types: Vec<(String, Vec<u64>)>,
    /// The bits of each value that is an integer.
    values: Vec<Option<u64>>,
    nodes: Vec<Vec<u64>>,
    named: FxHashMap<String, Vec<u64>>,
    symbols: FxHashMap<u64, String>,
    budget: Cell<usize>,
}

/// A type, whose parts are the numbers of other types.
pub enum TypeOutline<'a> {
    Pointer(u64),
    Array(u64, u32),
    Vector(u32),
    Struct { name: &'a str, fields: &'a [u64] },
    Other,
}

impl Outline {
    pub fn read(bitcode: &[u8]) -> Read<Outline> {
        let mut root = records::parse(bitcode, &[FUNCTION_BLOCK])?;
        let symbols = root.records_in(SYMBOL_BLOCK).filter_map(|record| record.get(1..)?.split_first());
        let mut outline = Outline {
            symbols: symbols.map(|(&value, name)| (value, text(name))).collect(),
            values: values(&root),
            types: Vec::new(),
            nodes: Vec::new(),
            named: FxHashMap::default(),
            budget: Cell::new(bitcode.len().saturating_mul(BUDGET_PER_BYTE).saturating_add(LEAST_BUDGET)),
        };
        // A name is for the next record.
        let mut name = String::new();
        for block in std::mem::take(&mut root.blocks) {
            for record in block.records {
                match (block.id, &record[..]) {
                    (TYPE_BLOCK, [code::TYPE_COUNT, ..]) | (METADATA_BLOCK, [code::KIND, ..]) => {}
                    (TYPE_BLOCK, [code::STRUCT_NAME, characters @ ..])
                    | (METADATA_BLOCK, [code::NAME, characters @ ..]) => name = text(characters),
                    (METADATA_BLOCK, [code::NAMED_NODE, nodes @ ..]) => {
                        outline.named.insert(std::mem::take(&mut name), nodes.into());
                    }
                    (TYPE_BLOCK, _) => outline.types.push((std::mem::take(&mut name), record)),
                    (METADATA_BLOCK, _) => outline.nodes.push(record),
                    _ => break,
                }
            }
        }
        Ok(outline)
    }

    /// Takes `bytes` of output from the budget that keeps a small file from expanding without bound. Fails once it is
    /// spent.
    pub fn spend(&self, bytes: usize) -> Read<()> {
        let left = self.budget.get().checked_sub(bytes).ok_or("its metadata describes too much")?;
        self.budget.set(left);
        Ok(())
    }

    /// The operands of the named metadata `name`, which are none if there is no such metadata.
    pub fn named(&self, name: &str) -> impl Iterator<Item = NodeOutline<'_>> {
        self.named.get(name).into_iter().flatten().map(|&index| self.node(Some(index)))
    }

    /// The first operand of the named metadata `name`, or null.
    pub fn first(&self, name: &str) -> NodeOutline<'_> {
        self.named(name).next().unwrap_or(self.node(None))
    }

    pub fn ty(&self, index: u64) -> Read<TypeOutline<'_>> {
        let (name, record) = usize::try_from(index).ok().and_then(|it| self.types.get(it)).ok_or(DAMAGED)?;
        let length = |length: u64| u32::try_from(length).map_err(|_| DAMAGED);
        Ok(match record[..] {
            [code::POINTER, pointee, ..] => TypeOutline::Pointer(pointee),
            [code::ARRAY, count, element] => TypeOutline::Array(element, length(count)?),
            [code::VECTOR, count, _] => TypeOutline::Vector(length(count)?),
            [code::LITERAL_STRUCT | code::NAMED_STRUCT, _, ref fields @ ..] => {
                TypeOutline::Struct { name, fields }
            }
            _ => TypeOutline::Other,
        })
    }

    fn node(&self, index: Option<u64>) -> NodeOutline<'_> {
        let record = index.map(|index| usize::try_from(index).ok().and_then(|index| self.nodes.get(index)));
        NodeOutline { outline: self, record: record.map(|found| found.map_or(&[][..], Vec::as_slice)) }
    }
}

/// The bits of each of the module's values that is an integer. The values are its globals, functions and aliases, and
/// then its constants.
fn values(root: &RecordBlock) -> Vec<Option<u64>> {
    const ALIAS: u64 = 14;
    let symbols =
        root.records.iter().filter(|it| matches!(it[..], [code::GLOBAL | code::FUNCTION | ALIAS, ..]));
    let constants = root.records_in(CONSTANT_BLOCK).filter_map(|record| match *record {
        [code::SET_TYPE, ..] => None,
        [code::ZERO] => Some(Some(0)),
        [code::INTEGER_VALUE, field] => Some(Some(signed(field))),
        _ => Some(None),
    });
    symbols.map(|_| None).chain(constants).collect()
}

/// An operand of metadata: null, a string, a value or a list of operands.
#[derive(Clone, Copy)]
pub struct NodeOutline<'a> {
    outline: &'a Outline,
    /// Empty if the operand names no record.
    record: Option<&'a [u64]>,
}

impl<'a> NodeOutline<'a> {
    pub fn is_null(self) -> bool {
        self.record.is_none()
    }

    /// The operands of a list. Null has none.
    pub fn items(self) -> Read<Vec<NodeOutline<'a>>> {
        match self.record {
            None => Ok(Vec::new()),
            Some([code::NODE | code::DISTINCT_NODE, operands @ ..]) => {
                self.outline.spend(size_of_val(operands))?;
                Ok(operands.iter().map(|field| self.outline.node(field.checked_sub(1))).collect())
            }
            Some(_) => Err(MALFORMED),
        }
    }

    /// The first `N` operands of a list.
    pub fn fields<const N: usize>(self) -> Read<[NodeOutline<'a>; N]> {
        self.items()?.first_chunk().copied().ok_or(MALFORMED)
    }

    /// The first `N` operands of a list of numbers.
    pub fn numbers<const N: usize>(self) -> Read<[u32; N]> {
        let numbers = self.fields::<N>()?.into_iter().map(NodeOutline::number).collect::<Read<Vec<_>>>()?;
        numbers.try_into().map_err(|_| MALFORMED)
    }

    /// In a list of numbers that are each followed by an operand, the operand after `tag`.
    pub fn tagged(self, tag: u32) -> Read<Option<NodeOutline<'a>>> {
        for &[key, value] in self.items()?.as_chunks().0 {
            if key.number()? == tag {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// As [`NodeOutline::tagged`], where the operand is a number.
    pub fn tagged_number(self, tag: u32) -> Read<Option<u32>> {
        self.tagged(tag)?.map(NodeOutline::number).transpose()
    }

    pub fn text(self) -> Read<String> {
        let Some([code::STRING, characters @ ..]) = self.record else { return Err(MALFORMED) };
        self.outline.spend(characters.len()).map(|()| text(characters))
    }

    /// The numbers of a value's type and of the value.
    fn value(self) -> Read<(u64, u64)> {
        if let Some(&[code::VALUE, ty, value]) = self.record { Ok((ty, value)) } else { Err(MALFORMED) }
    }

    /// The number of a value's type.
    pub fn ty(self) -> Read<u64> {
        Ok(self.value()?.0)
    }

    /// An integer, with its sign extended.
    pub fn bits(self) -> Read<u64> {
        at(&self.outline.values, self.value()?.1)?.ok_or(MALFORMED)
    }

    pub fn number(self) -> Read<u32> {
        self.bits().map(|bits| bits as u32)
    }

    /// The name of a function or a global.
    pub fn symbol(self) -> Option<&'a str> {
        self.outline.symbols.get(&self.value().ok()?.1).map(String::as_str)
    }
}

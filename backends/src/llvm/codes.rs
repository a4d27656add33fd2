//! The numbers that LLVM 3.7's bitcode gives to its blocks and records.

pub const MODULE_BLOCK: u64 = 8;
pub const ATTRIBUTE_BLOCK: u64 = 9;
pub const ATTRIBUTE_GROUP_BLOCK: u64 = 10;
pub const CONSTANT_BLOCK: u64 = 11;
pub const FUNCTION_BLOCK: u64 = 12;
pub const SYMBOL_BLOCK: u64 = 14;
pub const METADATA_BLOCK: u64 = 15;
pub const ATTACHMENT_BLOCK: u64 = 16;
pub const TYPE_BLOCK: u64 = 17;

/// The codes of records, which have meaning only within their block.
pub mod code {
    pub const VERSION: u64 = 1;
    pub const TRIPLE: u64 = 2;
    pub const DATA_LAYOUT: u64 = 3;
    pub const GLOBAL: u64 = 7;
    pub const FUNCTION: u64 = 8;

    pub const ATTRIBUTE_LIST: u64 = 2;
    pub const ATTRIBUTE_GROUP: u64 = 3;
    pub const SYMBOL: u64 = 1;

    pub const TYPE_COUNT: u64 = 1;
    pub const VOID: u64 = 2;
    pub const FLOAT: u64 = 3;
    pub const DOUBLE: u64 = 4;
    pub const INTEGER: u64 = 7;
    pub const POINTER: u64 = 8;
    pub const HALF: u64 = 10;
    pub const ARRAY: u64 = 11;
    pub const VECTOR: u64 = 12;
    pub const METADATA_TYPE: u64 = 16;
    pub const LITERAL_STRUCT: u64 = 18;
    pub const STRUCT_NAME: u64 = 19;
    pub const NAMED_STRUCT: u64 = 20;
    pub const FUNCTION_TYPE: u64 = 21;

    pub const SET_TYPE: u64 = 1;
    pub const ZERO: u64 = 2;
    pub const UNDEF: u64 = 3;
    pub const INTEGER_VALUE: u64 = 4;
    pub const FLOAT_VALUE: u64 = 6;
    pub const AGGREGATE: u64 = 7;
    pub const CAST_VALUE: u64 = 11;
    pub const ADDRESS: u64 = 20;
    pub const DATA: u64 = 22;

    pub const STRING: u64 = 1;
    pub const VALUE: u64 = 2;
    pub const NODE: u64 = 3;
    pub const NAME: u64 = 4;
    pub const DISTINCT_NODE: u64 = 5;
    pub const KIND: u64 = 6;
    pub const LOCATION: u64 = 7;
    pub const NAMED_NODE: u64 = 10;
    pub const ATTACHMENT: u64 = 11;
    pub const SUBRANGE: u64 = 13;
    pub const BASIC_TYPE: u64 = 15;
    pub const DEBUG_FILE: u64 = 16;
    pub const DERIVED_TYPE: u64 = 17;
    pub const COMPOSITE_TYPE: u64 = 18;
    pub const SUBROUTINE_TYPE: u64 = 19;
    pub const COMPILE_UNIT: u64 = 20;
    pub const SUBPROGRAM: u64 = 21;
    pub const LEXICAL_BLOCK: u64 = 22;
    pub const LEXICAL_BLOCK_FILE: u64 = 23;
    pub const TEMPLATE_TYPE: u64 = 25;
    pub const TEMPLATE_VALUE: u64 = 26;
    pub const LOCAL_VARIABLE: u64 = 28;
    pub const EXPRESSION: u64 = 29;

    pub const BLOCK_COUNT: u64 = 1;
    pub const BINARY: u64 = 2;
    pub const CAST: u64 = 3;
    pub const EXTRACT_ELEMENT: u64 = 6;
    pub const INSERT_ELEMENT: u64 = 7;
    pub const SHUFFLE_VECTOR: u64 = 8;
    pub const RETURN: u64 = 10;
    pub const BRANCH: u64 = 11;
    pub const SWITCH: u64 = 12;
    pub const UNREACHABLE: u64 = 15;
    pub const PHI: u64 = 16;
    pub const ALLOCA: u64 = 19;
    pub const LOAD: u64 = 20;
    pub const EXTRACT_VALUE: u64 = 26;
    pub const COMPARE: u64 = 28;
    pub const SELECT: u64 = 29;
    pub const CALL: u64 = 34;
    pub const DEBUG_LOCATION: u64 = 35;
    pub const ATOMIC: u64 = 38;
    pub const GET_ELEMENT_PTR: u64 = 43;
    pub const STORE: u64 = 44;
    pub const COMPARE_EXCHANGE: u64 = 46;
}

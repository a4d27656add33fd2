//! Tokens, and the tables of the words that the grammar knows.

use std::hint::select_unpredictable;

use crate::ast::Modifiers;
use crate::{Span, Symbol, Symbols};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub flags: Flags,
    /// The text of a word or literal; [`Symbol::EMPTY`] for punctuation.
    pub symbol: Symbol,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u8 {
        const STARTS_LINE = 1;
        const AFTER_SPACE = 2;
        /// The name of a macro, met inside that macro's expansion. It never expands.
        const FINAL = 4;
        /// The `#pragma pack_matrix` in force.
        const ROW_MAJOR = 8;
        const COLUMN_MAJOR = 16;

        const SPACING = Self::STARTS_LINE.bits() | Self::AFTER_SPACE.bits();
    }
}

impl Kind {
    /// Whether the lexer gives such a token a symbol.
    pub fn has_text(self) -> bool {
        matches!(self, Self::Name | Self::Number | Self::String | Self::Char | Self::Invalid)
    }
}

/// Whether, outside all braces, a statement or declaration may end between tokens of these kinds.
pub fn ends_item(last: Kind, next: Kind) -> bool {
    matches!(last, Kind::Semicolon | Kind::CloseBrace)
        && !matches!(next, Kind::Else | Kind::Semicolon | Kind::Comma)
}

impl Token {
    pub fn new(kind: Kind, symbol: Symbol, span: Span) -> Self {
        Self { kind, flags: Flags::empty(), symbol, span }
    }

    pub fn text(self, symbols: &Symbols) -> &str {
        if self.symbol == Symbol::EMPTY { self.kind.spelling() } else { symbols.text(self.symbol) }
    }

    /// Turns a name that is a keyword into that keyword. To the preprocessor, all words are names.
    pub fn as_keyword(self) -> Self {
        let kind = KEYWORDS[self.symbol.index().min(WORDS.len())];
        Self { kind: select_unpredictable(self.kind == Kind::Name, kind, self.kind), ..self }
    }

    /// The modifier that this word can be; empty if none.
    pub fn modifier(self) -> Modifiers {
        WORDS.get(self.symbol.index()).map_or(Modifiers::empty(), |&(_, _, modifier)| modifier)
    }
}

/// The kind of each of [`WORDS`], and then of all other names.
static KEYWORDS: [Kind; WORDS.len() + 1] = {
    let (mut kinds, mut index) = ([Kind::Name; WORDS.len() + 1], 0);
    while index < WORDS.len() {
        kinds[index] = WORDS[index].1;
        index += 1;
    }
    kinds
};

macro_rules! tokens {
    (
        other { $($(#[$meta:meta])* $other:ident,)* }
        punctuation { $($mark:ident $mark_text:literal)* }
        names { $($name:literal)* }
        keywords { $($keyword:ident $keyword_text:literal $(| $alias:literal)*)* }
        modifiers { $($modifier_kind:ident { $($modifier_text:literal $($flag:ident)+,)* })* }
        reserved { $($reserved:literal)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($(#[$meta])* $other,)*
            $($mark,)*
            $($keyword,)*
        }

        impl Kind {
            /// The text of every token of this kind. Empty for a kind whose tokens differ in text.
            #[inline(always)]
            pub fn spelling(self) -> &'static str {
                match self {
                    $(Self::$other => "",)*
                    $(Self::$mark => $mark_text,)*
                    $(Self::$keyword => $keyword_text,)*
                }
            }
        }

        /// Every punctuation mark. Those that start alike stand together, the shortest first.
        pub const MARKS: &[(&str, Kind)] = &[$(($mark_text, Kind::$mark),)*];

        /// The words that the grammar knows. Row `n` describes symbol `n`.
        pub const WORDS: &[(&str, Kind, Modifiers)] = &[
            $(($name, Kind::Name, Modifiers::empty()),)*
            $(
                ($keyword_text, Kind::$keyword, Modifiers::empty()),
                $(($alias, Kind::$keyword, Modifiers::empty()),)*
            )*
            $($(($modifier_text, Kind::$modifier_kind, Modifiers::empty()$(.union(Modifiers::$flag))+),)*)*
            $(($reserved, Kind::Reserved, Modifiers::empty()),)*
        ];
    };
}

tokens! {
    other {
        Name,
        Number,
        String,
        Char,
        /// A keyword that can only be a modifier. The others, such as `sample`, are names.
        Modifier,
        /// A keyword of C++ that HLSL has no use for.
        Reserved,
        /// A stray character, or a quote that is never closed.
        Invalid,
        /// A parameter in a macro's body. The symbol's index is the parameter's position.
        Parameter,
        /// Follows the expansion of the macro that its symbol names.
        EndOfMacro,
        End,
    }
    punctuation {
        OpenParen "("  CloseParen ")"  OpenBracket "["  CloseBracket "]"  OpenBrace "{"  CloseBrace "}"
        Comma ","  Semicolon ";"  Question "?"  Tilde "~"  Colon ":"  Scope "::"  Dot "."  Ellipsis "..."
        Hash "#"  Paste "##"  Not "!"  NotEqual "!="  Assign "="  Equal "=="
        Plus "+"  Increment "++"  PlusAssign "+="  Minus "-"  Decrement "--"  MinusAssign "-="  Arrow "->"
        Star "*"  StarAssign "*="  Slash "/"  SlashAssign "/="  LineComment "//"  BlockComment "/*"
        Percent "%"  PercentAssign "%="  Caret "^"  CaretAssign "^="
        Ampersand "&"  And "&&"  AmpersandAssign "&="  Bar "|"  Or "||"  BarAssign "|="
        Less "<"  LessEqual "<="  ShiftLeft "<<"  ShiftLeftAssign "<<="
        Greater ">"  GreaterEqual ">="  ShiftRight ">>"  ShiftRightAssign ">>="
    }
    names { "" "auto" "void" "operator[]" }
    keywords {
        Break "break"  Case "case"  Continue "continue"  Default "default"  Discard "discard"  Do "do"
        Else "else"  For "for"  If "if"  Return "return"  Switch "switch"  While "while"
        Cbuffer "cbuffer"  Tbuffer "tbuffer"  Class "class"  Enum "enum"  Interface "interface"  Struct "struct"
        Namespace "namespace"  Operator "operator"  Template "template"  Typedef "typedef"  Typename "typename"
        Using "using"  StaticAssert "static_assert" | "_Static_assert"  Decltype "decltype" | "__decltype"
        True "true"  False "false"  Sizeof "sizeof"  This "this"  Register "register"  Packoffset "packoffset"
        SamplerState "sampler_state"  Technique "technique" | "Technique" | "technique10" | "technique11"
    }
    modifiers {
        Modifier {
            "const" CONST, "volatile" VOLATILE, "unsigned" UNSIGNED, "signed" SIGNED,
            "row_major" ROW_MAJOR, "column_major" COLUMN_MAJOR, "unorm" UNORM, "snorm" SNORM,
            "static" STATIC, "extern" EXTERN, "uniform" UNIFORM, "groupshared" GROUPSHARED,
            "inline" INLINE, "__inline" INLINE, "export" EXPORT, "in" IN, "out" OUT, "inout" IN OUT,
            "nointerpolation" NOINTERPOLATION, "noperspective" NOPERSPECTIVE,
        }
        Name {
            "globallycoherent" GLOBALLYCOHERENT, "reordercoherent" REORDERCOHERENT, "precise" PRECISE,
            "shared" SHARED, "linear" LINEAR, "center" CENTER, "centroid" CENTROID, "sample" SAMPLE,
            "point" POINT, "line" LINE, "triangle" TRIANGLE, "lineadj" LINEADJ, "triangleadj" TRIANGLEADJ,
            "vertices" VERTICES, "indices" INDICES, "primitives" PRIMITIVES, "payload" PAYLOAD,
        }
    }
    reserved {
        "asm" "catch" "char" "const_cast" "delete" "dynamic_cast" "explicit" "friend" "goto" "long" "mutable"
        "new" "private" "protected" "public" "reinterpret_cast" "short" "static_cast" "throw" "try" "typeid"
        "union" "virtual"
    }
}

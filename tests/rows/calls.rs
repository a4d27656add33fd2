//! Spells calls of each intrinsic and method, over the types and receivers that its row allows.

use stdlib::Scalar::*;
use stdlib::{
    Action, Family, Form, Forms, Function, INTRINSICS, METHODS, Numeric, Op, PointerAction, RESOURCES,
    Receivers, ResourceKind, Scalar, Scalars, Slot, Stages, Ty,
};

/// What every call may name. A pixel shader sets the statics to inputs.
pub const PRELUDE: &str = "ByteAddressBuffer In; RWByteAddressBuffer Out; SamplerState Plain; \
    SamplerComparisonState Comparing; RaytracingAccelerationStructure Scene; static float3 smooth, flat; \
    struct Data { float2 value; }; struct Vertex { float4 position : SV_Position; };";

/// One overload of a row.
#[derive(Clone, Copy)]
pub struct Overload {
    pub row: &'static Function,
    receiver: Option<&'static ResourceKind>,
    /// What `T` stands for, and the element of a receiver.
    pub t: Numeric,
}

/// Where a call's arguments come from.
#[derive(Clone, Copy, PartialEq)]
enum Operands {
    /// The required ones, from a buffer.
    Loaded,
    /// The optional ones too, from a buffer but for offsets.
    All,
    Constant,
    /// Constants, after this input of the pixel shader.
    Input(&'static str),
}

/// A statement that makes one call and stores its results.
#[derive(Clone)]
pub struct Call {
    pub row: &'static Function,
    /// The globals that only this call uses.
    pub declarations: String,
    pub statement: String,
    /// Whether it has the first type of its row.
    pub is_typical: bool,
}

/// The calls of every row. Those of one row are neighbours.
pub fn all() -> Vec<Call> {
    let mut calls = Vec::new();
    for row in rows() {
        let overloads = overloads(row);
        let is_for_pixels = matches!(row.action, Action::Op(op) if op.stages() == Stages::PIXEL);
        for overload in &overloads {
            let is_typical = overload.t == overloads[0].t;
            let takes_input = is_for_pixels && overload.t == Numeric::new(Float, Form::Vector(3));
            let ways = [
                (Operands::Loaded, true),
                (Operands::All, !row.optional.is_empty()),
                (Operands::Constant, is_typical),
                (Operands::Input("smooth"), takes_input),
                (Operands::Input("flat"), takes_input),
            ];
            for (operands, _) in ways.into_iter().filter(|way| way.1) {
                let (declarations, statement) = overload.spell(calls.len(), operands);
                calls.push(Call { row, declarations, statement, is_typical: is_typical || takes_input });
            }
        }
    }
    calls
}

/// The rows that can be called. `mips[level]` alone cannot, and is part of the call of its subscript.
/// An execution mode that is given by its number is as valid as the user makes it.
pub fn rows() -> impl Iterator<Item = &'static Function> {
    INTRINSICS.iter().chain(METHODS).filter(|row| {
        !matches!(
            row.action,
            Action::Unsupported(_) | Action::Slice | Action::Op(Op::ExecutionMode | Op::ExecutionModeId)
        )
    })
}

pub fn overloads(row: &'static Function) -> Vec<Overload> {
    let has_row = |kind: &&ResourceKind| {
        row.receivers.intersects(Receivers::of(kind))
            || row.receivers.contains(Receivers::SLICE) && kind.levels_field().is_some()
    };
    let mut receivers: Vec<_> = RESOURCES.iter().filter(has_row).map(Some).collect();
    if receivers.is_empty() {
        receivers.push(None);
    }
    let of_receiver = |(index, receiver): (usize, Option<&'static ResourceKind>)| {
        // Shapes and elements matter apart, so only the first receiver gets every element.
        let types = types(row, receiver).into_iter().take(if index == 0 { usize::MAX } else { 1 });
        types.map(move |t| Overload { row, receiver, t })
    };
    receivers.into_iter().enumerate().flat_map(of_receiver).collect()
}

/// Each scalar of the row in its first form, and each form with its first scalar.
fn types(row: &Function, receiver: Option<&ResourceKind>) -> Vec<Numeric> {
    let is_generic = |ty| matches!(ty, Ty::T | Ty::Any | Ty::Given | Ty::Element | Ty::Gathered);
    let has_element = receiver.is_some_and(|kind| kind.is_typed() || kind.is_structured());
    let mut mentioned = row.required.iter().map(|parameter| parameter.ty).chain([row.result]);
    if !has_element && !mentioned.any(is_generic) {
        return vec![Numeric::new(Float, Form::Scalar)];
    }
    let scalars: &[Scalar] = match row.scalars {
        Scalars::Any => &[Float, Int, Uint, Bool, Float16, Uint16, Int64, Double, Min16Float, Min16Int],
        Scalars::Numbers => &[Float, Int, Uint, Float16, Int16, Uint64, Double, Min16Float, Min16Uint],
        Scalars::Floats => &[Float, Float16, Min16Float],
        Scalars::FloatsOrDoubles => &[Float, Float16, Double, Min16Float],
        Scalars::Integers => &[Int, Uint, Int16, Uint16, Int64, Uint64],
        Scalars::Atomic => &[Uint, Int, Uint64, Int64],
        Scalars::IntegersOf(64) => &[Uint64, Int64],
        Scalars::IntegersOf(_) => &[Uint, Int],
        Scalars::Bits(16) => &[Float16, Int16, Uint16],
        Scalars::Bits(_) => &[Float, Int, Uint],
        Scalars::Only(ref scalar) => std::slice::from_ref(scalar),
    };
    let forms = match row.forms {
        Forms::Any | Forms::Anything => vec![Form::Vector(3), Form::Scalar, Form::Matrix(2, 2)],
        Forms::Scalar => vec![Form::Scalar],
        Forms::Vector => vec![Form::Vector(3), Form::Scalar],
        Forms::Wide(width) => vec![Form::wide(width)],
        Forms::Matrix => vec![Form::Matrix(2, 3), Form::Matrix(1, 2)],
        Forms::Square => vec![Form::Matrix(3, 3), Form::Matrix(1, 1)],
    };
    let by_scalar = scalars.iter().map(|&scalar| Numeric::new(scalar, forms[0]));
    by_scalar.chain(forms[1..].iter().map(|&form| Numeric::new(scalars[0], form))).collect()
}

impl Overload {
    /// The type of a parameter, if it is a scalar, vector or matrix.
    pub fn numeric(&self, ty: Ty) -> Option<Numeric> {
        let shape = self.receiver.and_then(ResourceKind::shape);
        let coordinates = shape.map_or(1, |shape| shape.coordinates());
        let (scalar, width) = match ty {
            Ty::Element if matches!(self.receiver?.family, Family::Stream(_)) => return None,
            Ty::T | Ty::Any | Ty::Given | Ty::Element => return Some(self.t),
            Ty::Like(scalar) => return Some(Numeric { scalar, ..self.t }),
            Ty::FloatMatrix(rows, columns) => return Some(Numeric::new(Float, Form::Matrix(rows, columns))),
            Ty::ScalarsOfT(width) => (self.t.scalar, width),
            Ty::Is(scalar, width) => (scalar, width),
            Ty::Coord(scalar) => (scalar, coordinates),
            Ty::CoordAndLevel => (Int, coordinates + 1),
            Ty::Axes(scalar) => (scalar, shape?.axes()),
            _ => return None,
        };
        Some(Numeric::new(scalar, Form::wide(width)))
    }

    /// The declarations and the statement of the call with this `number`.
    fn spell(&self, number: usize, operands: Operands) -> (String, String) {
        let mut text = Spelling { number, ..Spelling::default() };
        let receiver = self.receiver.map(|kind| self.receiver(kind, &mut text));
        let mut arguments = Vec::new();
        for (parameter, is_required) in self.row.parameters(self.receiver) {
            let is_offset =
                matches!(parameter.slot, Slot::Offset | Slot::Offset1 | Slot::Offset2 | Slot::Offset3);
            let position = arguments.len();
            arguments.push(match (self.numeric(parameter.ty), parameter.slot, operands) {
                _ if !is_required && operands != Operands::All => break,
                (None, ..) => self.object(parameter.ty, &mut text),
                (Some(ty), Slot::Result, _) => text.output(ty),
                (Some(ty), Slot::Pointer, _) => text.global(&format!("RWStructuredBuffer<{ty}>")) + "[1]",
                (Some(_), _, Operands::Input(name)) if position == 0 => name.into(),
                (Some(ty), _, Operands::Loaded) => format!("In.Load<{ty}>({})", position * 64),
                (Some(ty), _, Operands::All) if !is_offset => format!("In.Load<{ty}>({})", position * 64),
                (Some(ty), ..) => format!("({ty})1"),
            });
        }
        let (name, arguments) = (self.row.name, arguments.join(", "));
        let is_cast = matches!(
            self.row.action,
            Action::Pointer(PointerAction::StaticCast | PointerAction::ReinterpretCast)
        );
        let arguments = if is_cast { "In.Load<uint64_t>(0)".into() } else { arguments };
        let call = match receiver {
            None if is_cast => format!("{name}<Data>(vk::BufferPointer<Data>({arguments})).Get().value"),
            None if self.row.result == Ty::Given => format!("{name}<{}>({arguments})", self.t),
            None => format!("{name}({arguments})"),
            Some(receiver) if self.row.action == Action::Subscript => format!("{receiver}[{arguments}]"),
            Some(receiver) if self.row.result == Ty::Given => {
                format!("{receiver}.{name}<{}>({arguments})", self.t)
            }
            Some(receiver) => format!("{receiver}.{name}({arguments})"),
        };
        let is_void = self.row.result == Ty::Void && self.row.action != Action::Product;
        let call = match self.row.result {
            Ty::Named("dx::HitObject") => format!("Out.Store(0, {call}.IsHit());"),
            _ if is_void => format!("{call};"),
            _ => format!("Out.Store(0, {call});"),
        };
        let Spelling { globals, before, after, .. } = text;
        // The branch keeps what follows a call that ends the shader.
        (globals, format!("if (In.Load({})) {{ {before}{call}{after} }}", number * 4))
    }

    fn receiver(&self, kind: &ResourceKind, text: &mut Spelling) -> String {
        let name = match kind.family {
            Family::Stream(_) => return "stream".into(),
            Family::Patch { .. } => return "patch".into(),
            Family::RayQuery => return text.query(),
            Family::HitObject => return text.hit_object(),
            Family::Raw => text.global(kind.name),
            Family::Feedback(_) => text.global(&format!("{}<SAMPLER_FEEDBACK_MIN_MIP>", kind.name)),
            Family::Subpass { .. } => text.global(&format!(
                "[[vk::input_attachment_index({})]] {}<{}>",
                text.number, kind.name, self.t
            )),
            _ => text.global(&format!("{}<{}>", kind.name, self.t)),
        };
        match kind.levels_field().filter(|_| self.row.receivers.contains(Receivers::SLICE)) {
            Some(field) => format!("{name}.{field}[1]"),
            None => name,
        }
    }

    /// An argument that is no scalar, vector or matrix.
    fn object(&self, ty: Ty, text: &mut Spelling) -> String {
        match (ty, self.receiver) {
            (Ty::Sampler(Some(true)), _) => "Comparing".into(),
            (Ty::Sampler(_), _) => "Plain".into(),
            (Ty::Texture, Some(map)) => text.global(map.name.trim_start_matches("Feedback")),
            (Ty::Element, _) => "In.Load<Vertex>(0)".into(),
            (Ty::Query, _) => text.query(),
            (Ty::Writable, _) => text.global("RWByteAddressBuffer"),
            (Ty::Named("dx::HitObject"), _) => text.hit_object(),
            (Ty::Text, _) => "\"%f\"".into(),
            (Ty::Named(name), _) if ResourceKind::named(name).is_some() => text.global(name),
            (Ty::Named(name), _) => text.local(name),
            _ => text.local("Data"),
        }
    }
}

/// The text around one call.
#[derive(Default)]
struct Spelling {
    number: usize,
    names: usize,
    globals: String,
    before: String,
    after: String,
}

impl Spelling {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}_{}", self.number, self.names)
    }

    fn global(&mut self, ty: &str) -> String {
        let name = self.name();
        self.globals += &format!("{ty} {name}; ");
        name
    }

    fn local(&mut self, ty: &str) -> String {
        let name = self.name();
        self.before += &format!("{ty} {name} = In.Load<{ty}>(0); ");
        name
    }

    fn query(&mut self) -> String {
        self.before += "RayQuery<0> query; query.TraceRayInline(Scene, 0, 1, In.Load<RayDesc>(0)); ";
        "query".into()
    }

    fn hit_object(&mut self) -> String {
        self.before += "dx::HitObject hit; ";
        "hit".into()
    }

    fn output(&mut self, ty: Numeric) -> String {
        let name = self.name();
        self.before += &format!("{ty} {name}; ");
        self.after += &format!(" Out.Store({}, {name});", self.names * 64);
        name
    }
}

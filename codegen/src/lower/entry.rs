//! The functions that the pipeline calls: they load the inputs, call the user's function and store
//! the outputs.
//!
//! An array of vertices is a `zip` of each varying's array, so indexing it at run time loads only
//! what is used.

use sema::interface::{EntryId, EntryPoint, EntryWiring, VaryingId, WiredFunction, WiredParameter, Wiring};
use stdlib::{Op, Stage, SystemValue};

use super::Lowerer;
use crate::ir::interface::{Direction, Domain};
use crate::ir::{EntryCode, FunctionId, Hint, Opcode, Space, Type, TypeKind, Value, Values};

/// Which of the values in the varyings below a [`Wiring`] is meant.
#[derive(Clone, Copy, Default)]
struct VaryingPosition {
    vertex: Option<Value>,
    /// The index of the value, with all the arrays that enclose it counted as one.
    element: u32,
}

impl VaryingPosition {
    fn inside(self, length: u32, index: u32) -> VaryingPosition {
        VaryingPosition { element: self.element * length + index, ..self }
    }
}

impl Lowerer<'_> {
    pub(super) fn entry_point(&mut self, id: EntryId) -> EntryCode {
        self.start_root(Some(id));
        let EntryWiring { main, patch_constants, control_point, .. } =
            self.description.entry_points[id].clone();
        let main = self.wrapper(&main, control_point);
        EntryCode { main, patch_constants: patch_constants.map(|signature| self.wrapper(&signature, None)) }
    }

    /// Starts on an entry point or an export. Functions may name its varyings, so it shares none with another.
    pub(super) fn start_root(&mut self, entry: Option<EntryId>) {
        self.entry = entry;
        self.instances.clear();
        self.forget_statics();
    }

    /// The entry point being lowered.
    fn current(&self) -> &EntryPoint {
        &self.description.interface.entry_points[self.entry.expect("only an entry point has varyings")]
    }

    /// Builds the function that loads the inputs, calls the user's and stores the outputs. Those go to the vertex
    /// that the input `vertex` names, if there is one.
    fn wrapper(&mut self, signature: &WiredFunction, vertex: Option<VaryingId>) -> FunctionId {
        let program = self.program;
        let function = &program.functions[signature.function];
        self.b.span = function.result.span;
        let parameters = || function.parameters.iter().zip(&signature.parameters);
        let passed = parameters()
            .filter(|(_, wired)| matches!(wired, WiredParameter::Passed(_)))
            .zip(self.current().passed.clone());
        let types: Vec<_> =
            passed.map(|((variable, _), passed)| self.passed_pointer(&passed, variable.ty)).collect();
        self.root_function(
            signature.function,
            &format!("{}.entry", self.name(&function.result)),
            &types,
            |this, pointers| {
                let arguments: Values = parameters()
                    .map(|(variable, wired)| this.entry_argument(variable, wired, pointers))
                    .collect();
                this.b.span = function.result.span;
                let result = this.call_with(signature.function, &arguments);
                let vertex = vertex.map(|varying| {
                    let pointer = this.varying(varying);
                    let index = this.b.load(pointer);
                    this.b.convert(Type::UINT, index)
                });
                let at = VaryingPosition { vertex, element: 0 };
                if let Some(wiring) = &signature.result {
                    this.write_output(wiring, at, result);
                }
                for ((variable, parameter), &pointer) in parameters().zip(&arguments) {
                    if let WiredParameter::Plain { output: Some(wiring), .. } = parameter {
                        this.b.span = variable.span;
                        let value = this.b.load(pointer);
                        this.write_output(wiring, at, value);
                    }
                }
            },
        )
    }

    /// The argument for one parameter of the user's entry function. `pointers` are the parameters of the wrapper that
    /// is being built.
    fn entry_argument(
        &mut self,
        variable: &sema::Variable,
        parameter: &WiredParameter,
        pointers: &[Value],
    ) -> Value {
        self.b.span = variable.span;
        let ty = self.ty(variable.ty);
        let (value, is_pointer) = match parameter {
            WiredParameter::Plain { input, output } => (
                input.as_ref().map(|wiring| self.read_input(wiring, VaryingPosition::default(), ty)),
                output.is_some(),
            ),
            &WiredParameter::Passed(index) => return self.passed_argument(pointers[index]),
            &WiredParameter::MeshOutput(index) => {
                let (pointer, index) =
                    (self.b.types.pointer_to(Space::Output, ty), self.b.uint(index as u32));
                return self.b.op(Op::MeshOutput, pointer, &[index]);
            }
            WiredParameter::Vertices(wiring) => (Some(self.read_vertices(wiring, ty)), false),
            WiredParameter::Patch(wiring) => {
                let points = self.read_vertices(wiring, self.b.types.part(ty, 0));
                (Some(self.b.construct(ty, &[points])), false)
            }
            &WiredParameter::Stream { number, .. } => {
                let number = self.b.uint(number);
                (Some(self.b.construct(ty, &[number])), true)
            }
        };
        if let (Some(value), false) = (value, is_pointer) {
            return value;
        }
        let pointer = self.b.variable(ty);
        if let Some(value) = value {
            self.b.store(pointer, value);
        }
        pointer
    }

    /// A pointer to all of a varying.
    fn varying(&mut self, id: VaryingId) -> Value {
        let varying = &self.current().varyings[id];
        let numeric = Type::of(self.scalar(varying.numeric.scalar), varying.numeric.form);
        let lengths = [varying.length, varying.vertices].into_iter().flatten();
        let space = match (varying.direction, self.current().stage) {
            (Direction::Output, _) | (Direction::PatchConstant, Stage::Hull) => Space::Output,
            _ => Space::Input,
        };
        let pointee = lengths.fold(numeric, |ty, length| self.b.types.array(ty, length));
        let ty = self.b.types.pointer_to(space, pointee);
        self.b.emit(Opcode::Varying(id), ty, &[])
    }

    /// A pointer to one scalar, vector or matrix of a varying.
    fn varying_element(&mut self, id: VaryingId, at: VaryingPosition) -> Value {
        let element = self.current().varyings[id].length.map(|_| self.b.uint(at.element));
        let pointer = self.varying(id);
        [at.vertex, element]
            .into_iter()
            .flatten()
            .fold(pointer, |pointer, index| self.b.access(pointer, index))
    }

    /// Loads a whole varying at once, if its type is `ty`. It can then be indexed at run time in place.
    fn read_whole(&mut self, wiring: &Wiring, ty: Type) -> Option<Value> {
        let &Wiring::Varying(id) = wiring else { return None };
        let pointer = self.varying(id);
        (self.b.types.pointer(self.b.ty(pointer))?.pointee == ty).then(|| self.b.load(pointer))
    }

    /// How a part of a `ty` is wired, and where it lies.
    fn wired_part<'w>(
        &self,
        wiring: &'w Wiring,
        at: VaryingPosition,
        ty: Type,
        index: u32,
    ) -> (&'w Wiring, VaryingPosition) {
        match (self.b.types.kind(ty), wiring) {
            (TypeKind::Struct { .. }, Wiring::Fields(parts)) => (&parts[index as usize], at),
            _ => (wiring, at.inside(self.b.types.part_count(ty).unwrap_or(0), index)),
        }
    }

    fn read_input(&mut self, wiring: &Wiring, at: VaryingPosition, ty: Type) -> Value {
        if let (&Wiring::Varying(id), Some(_)) = (wiring, ty.numeric()) {
            let pointer = self.varying_element(id, at);
            let value = self.b.load(pointer);
            return self.adjust_input(id, value);
        }
        let whole = if at.vertex.is_none() { self.read_whole(wiring, ty) } else { None };
        whole.unwrap_or_else(|| {
            let count = self.b.types.part_count(ty).unwrap_or(0);
            let part = |index| {
                let (wiring, at) = self.wired_part(wiring, at, ty, index);
                self.read_input(wiring, at, self.b.types.part(ty, index))
            };
            let parts: Values = (0..count).map(part).collect();
            self.b.construct(ty, &parts)
        })
    }

    /// Reads an input of the array type `ty`, which has an element for each vertex.
    fn read_vertices(&mut self, wiring: &Wiring, ty: Type) -> Value {
        let (vertex, count) = (self.b.types.part(ty, 0), self.b.types.part_count(ty).unwrap_or(0));
        if let (TypeKind::Struct { members, .. }, Wiring::Fields(fields)) =
            (self.b.types.kind(vertex), wiring)
            && !fields.is_empty()
        {
            let field = |(&member, wiring)| {
                let array = self.b.types.array(member, count);
                self.read_vertices(wiring, array)
            };
            let arrays: Values = members.iter().zip(fields).map(field).collect();
            return self.b.emit(Opcode::Zip, ty, &arrays);
        }
        self.read_whole(wiring, ty).unwrap_or_else(|| {
            let one = |index| {
                let at = VaryingPosition { vertex: Some(self.b.uint(index)), element: 0 };
                self.read_input(wiring, at, vertex)
            };
            let vertices: Values = (0..count).map(one).collect();
            self.b.construct(ty, &vertices)
        })
    }

    fn write_output(&mut self, wiring: &Wiring, at: VaryingPosition, mut value: Value) {
        let ty = self.b.ty(value);
        let (&Wiring::Varying(id), Some(_)) = (wiring, ty.numeric()) else {
            for (index, part) in (0..).zip(self.b.parts(value)) {
                let (wiring, at) = self.wired_part(wiring, at, ty, index);
                self.write_output(wiring, at, part);
            }
            return;
        };
        let is_position = self.current().varyings[id].system_value == Some(SystemValue::Position);
        if is_position {
            self.write_clip_distances(value);
        }
        if is_position
            && self.options.vulkan.invert_y
            && self.options.target.is_vulkan()
            && self.current().stage != Stage::Hull
        {
            value = self.invert_y(value);
        }
        if self.current().varyings[id].is_precise {
            value = self.precise(value);
        }
        let pointer = self.varying_element(id, at);
        self.b.store(pointer, value);
    }

    fn write_clip_distances(&mut self, position: Value) {
        let planes = self.entry.map(|id| self.description.entry_points[id].clip_planes.clone());
        for clip in planes.into_iter().flatten() {
            let plane = self.global(clip.plane);
            let plane = self.load(&plane);
            let position = self.reshape(position, self.b.ty(plane));
            let (distance, pointer) =
                (self.operation(Op::Dot, Type::FLOAT, &[position, plane]), self.varying(clip.distance));
            self.b.store(pointer, distance);
        }
    }

    fn adjust_input(&mut self, id: VaryingId, value: Value) -> Value {
        let (options, entry, ty) = (self.options, self.current(), self.b.ty(value));
        match entry.varyings[id].system_value {
            Some(SystemValue::Position)
                if options.vulkan.dx_position_w
                    && options.target.is_vulkan()
                    && entry.stage == Stage::Pixel =>
            {
                self.invert_w(value)
            }
            // A quad has no third coordinate, and Direct3D forbids reading one.
            Some(SystemValue::DomainLocation)
                if entry.execution.domain == Some(Domain::Quad)
                    && self.b.types.part_count(ty) == Some(3)
                    && options.target.capabilities().has_signatures =>
            {
                let (index, zero) = (self.b.uint(2), self.b.zero(self.b.types.part(ty, 0)));
                self.b.insert(value, index, zero)
            }
            _ => value,
        }
    }

    fn invert_y(&mut self, position: Value) -> Value {
        let index = self.b.uint(1);
        let y = self.b.extract(position, index);
        let y = self.b.op(Op::Neg, self.b.ty(y), &[y]);
        self.b.insert(position, index, y)
    }

    fn invert_w(&mut self, position: Value) -> Value {
        let index = self.b.uint(3);
        let w = self.b.extract(position, index);
        let one = self.b.constant(self.b.ty(w), 1f64.to_bits());
        let w = self.b.op(Op::Div, self.b.ty(w), &[one, w]);
        self.b.insert(position, index, w)
    }

    /// Lowers `Append` on a stream of vertices of type `ty`.
    pub(super) fn append_vertex(&mut self, stream: Value, vertex: Value, ty: sema::Type) {
        let (program, main) =
            (self.program, self.entry.map(|id| self.description.entry_points[id].main.clone()));
        let parameters = main.iter().flat_map(|main| {
            let declared = program.functions[main.function].parameters.iter().map(|parameter| parameter.ty);
            declared.zip(&main.parameters)
        });
        let streams = parameters.filter_map(|(declared, parameter)| match parameter {
            WiredParameter::Stream { number, vertex } if program.types.resource(declared)?.element == ty => {
                Some((*number, vertex))
            }
            _ => None,
        });
        let streams: Vec<_> = streams.collect();
        if streams.is_empty() {
            self.error(self.b.span, "this stream is none of a geometry shader's parameters");
        }
        // Where several streams carry the same type, the test folds away once the call is inlined.
        for &(number, wiring) in &streams {
            let number = self.b.uint(number);
            let test = (streams.len() > 1).then(|| {
                let is_meant = self.b.op(Op::Equal, Type::BOOL, &[stream, number]);
                self.b.open_if(is_meant, Hint::None)
            });
            self.write_output(wiring, VaryingPosition::default(), vertex);
            self.b.op(Op::EmitVertex, Type::VOID, &[number]);
            if let Some(label) = test {
                self.b.next_region();
                self.b.close(label);
            }
        }
    }
}

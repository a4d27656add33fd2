//! The `ISG1`, `OSG1` and `PSG1` parts, which have an entry for each row of each element.

use codegen::ir::interface::Domain;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use stdlib::{Scalar, SystemValue};

use super::super::container::Bytes;
use super::{Element, Signature};

/// One row of an element, which is one entry of the part.
#[derive(Clone, Copy)]
pub struct ElementRow<'a> {
    pub element: &'a Element,
    /// Which of the element's rows this is.
    row: u32,
    /// The position of its name among the distinct names.
    name: usize,
}

impl ElementRow<'_> {
    pub fn index(self) -> u32 {
        self.element.indices[self.row as usize]
    }

    pub fn register(self) -> Option<u32> {
        self.element.place.map(|place| place.row + self.row)
    }

    /// Two masks of the register's components: those that the row occupies, and those that the code touches.
    pub fn masks(self) -> (u8, u8) {
        let column = self.element.place.map_or(0, |place| place.column);
        (((1 << self.element.columns) - 1) << column, self.element.used << column)
    }

    /// The number of Direct3D's `D3D_NAME`, and the listing's word for it.
    pub fn system_value(self, domain: Option<Domain>) -> (u32, &'static str) {
        use SystemValue::*;
        let Some(value) = self.element.system_value else { return (0, "NONE") };
        match (value, domain) {
            (Position, _) => (1, "POS"),
            (ClipDistance, _) => (2, "CLIPDST"),
            (CullDistance, _) => (3, "CULLDST"),
            (RenderTargetArrayIndex, _) => (4, "RTINDEX"),
            (ViewportArrayIndex, _) => (5, "VPINDEX"),
            (VertexId, _) => (6, "VERTID"),
            (PrimitiveId, _) => (7, "PRIMID"),
            (InstanceId, _) => (8, "INSTID"),
            (IsFrontFace, _) => (9, "FFACE"),
            (SampleIndex, _) => (10, "SAMPLE"),
            (TessFactor, Some(Domain::Quad)) => (11, "QUADEDGE"),
            (InsideTessFactor, Some(Domain::Quad)) => (12, "QUADINT"),
            (TessFactor, Some(Domain::Triangle)) => (13, "TRIEDGE"),
            (InsideTessFactor, _) => (14, "TRIINT"),
            (TessFactor, _) if self.row > 0 => (15, "LINEDET"),
            (TessFactor, _) => (16, "LINEDEN"),
            (Barycentrics, _) => (23, "BARYCEN"),
            (ShadingRate, _) => (24, "SHDINGRATE"),
            (CullPrimitive, _) => (25, "CULLPRIM"),
            (Target, _) => (64, "TARGET"),
            (Depth, _) => (65, "DEPTH"),
            (Coverage, _) => (66, "COVERAGE"),
            (DepthGreaterEqual, _) => (67, "DEPTHGE"),
            (DepthLessEqual, _) => (68, "DEPTHLE"),
            (StencilRef, _) => (69, "STENCILREF"),
            _ => unreachable!("{value:?} is never in a signature"),
        }
    }

    fn order(&self) -> (u32, u32, usize) {
        (self.element.stream, self.register().unwrap_or(u32::MAX), self.name)
    }
}

/// The number of Direct3D's `D3D_REGISTER_COMPONENT_TYPE`, and the listing's word for it.
pub fn component_code(scalar: Scalar) -> (u8, &'static str) {
    match scalar {
        Scalar::Uint | Scalar::Bool => (1, "uint"),
        Scalar::Int => (2, "int"),
        Scalar::Uint16 | Scalar::Min16Uint => (4, "uint16"),
        Scalar::Int16 | Scalar::Min16Int => (5, "int16"),
        Scalar::Float16 | Scalar::Min16Float => (6, "fp16"),
        _ => (3, "float"),
    }
}

fn precision_code(scalar: Scalar) -> u32 {
    match scalar {
        Scalar::Min16Float => 1,
        Scalar::Min16Int => 4,
        Scalar::Min16Uint => 5,
        _ => 0,
    }
}

impl Signature {
    /// The text of the distinct names, and the offset of each in it.
    fn names(&self) -> (Bytes, IndexMap<&str, u32, FxBuildHasher>) {
        let (mut text, mut offsets) = (Bytes::default(), IndexMap::default());
        for element in &self.elements {
            offsets.entry(&*element.name).or_insert_with(|| text.string(&element.name));
        }
        (text, offsets)
    }

    pub fn entries(&self) -> Vec<ElementRow<'_>> {
        let (_, names) = self.names();
        let mut entries = Vec::new();
        for element in &self.elements {
            let name = names.get_index_of(&*element.name).expect("every name is listed");
            entries.extend((0..element.rows()).map(|row| ElementRow { element, row, name }));
        }
        partition_as_the_validator_does(&mut entries);
        tiny_sort::stable::sort_by_key(&mut entries, ElementRow::order);
        entries
    }

    /// The contents of the part. `is_read` says whether the shader reads this signature or writes it.
    pub fn serialize(&self, is_read: bool, domain: Option<Domain>) -> Bytes {
        const HEADER_SIZE: u32 = 8;
        let (entries, (text, offsets)) = (self.entries(), self.names());
        let text_at = HEADER_SIZE + 32 * entries.len() as u32;
        let mut part = Bytes::from_words(&[entries.len() as u32, HEADER_SIZE]);
        for entry in entries {
            let (element, (mask, used)) = (entry.element, entry.masks());
            part.words(&[
                element.stream,
                text_at + offsets[entry.name],
                entry.index(),
                entry.system_value(domain).0,
            ]);
            part.words(&[component_code(element.scalar).0.into(), entry.register().unwrap_or(u32::MAX)]);
            part.bytes(&[mask, if is_read { used } else { used ^ 0xF }, 0, 0]);
            part.words(&[precision_code(element.scalar)]);
        }
        part.bytes(&text.0);
        part.pad_to_word();
        part
    }
}

/// The validator sorts entries with `std::sort` and compares bytes, so entries that tie (two `TEXCOORD`s in
/// one register) must end up where that leaves them. GCC's is this quicksort down to 16 entries, and then
/// a stable sort. Direct3D itself takes ties in any order.
fn partition_as_the_validator_does(entries: &mut [ElementRow]) {
    if entries.len() <= 16 {
        return;
    }
    let [a, b, c] = [1, entries.len() / 2, entries.len() - 1];
    let less = |x: usize, y: usize| entries[x].order() < entries[y].order();
    let median = match (less(a, b), less(b, c), less(a, c)) {
        (true, true, _) | (false, false, false) => b,
        (true, false, true) | (false, true, false) => c,
        _ => a,
    };
    entries.swap(0, median);
    let pivot = entries[0].order();
    let (mut low, mut high) = (1, entries.len() - 1);
    loop {
        low += entries[low..].iter().take_while(|entry| entry.order() < pivot).count();
        high -= entries[..=high].iter().rev().take_while(|entry| entry.order() > pivot).count();
        if low >= high {
            break;
        }
        entries.swap(low, high);
        (low, high) = (low + 1, high - 1);
    }
    let (left, right) = entries.split_at_mut(low);
    partition_as_the_validator_does(left);
    partition_as_the_validator_does(right);
}

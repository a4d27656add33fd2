//! `IDxcResult` and `IDxcOperationResult`: a status and some outputs.

use crate::abi::{Guid, HResult, Out, answer};
use crate::blob::Blob;
use crate::client::Com;
use crate::ids;
use crate::object::{self, ComClass, Face, View, view};

/// `DXC_OUT_KIND`, but for the kinds that we never make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutputKind {
    None = 0,
    Object = 1,
    Errors = 2,
    Pdb = 3,
    Hash = 4,
    Disassembly = 5,
    Preprocessed = 6,
    Text = 7,
    Reflection = 8,
    RootSignature = 9,
    TimeReport = 12,
}

impl OutputKind {
    pub fn is_text(self) -> bool {
        !matches!(self, Self::Object | Self::Pdb | Self::Hash | Self::Reflection | Self::RootSignature)
    }
}

struct NamedBlob {
    kind: OutputKind,
    blob: Com,
    /// The file that a flag named for it.
    name: Option<String>,
}

pub struct OperationResult {
    status: HResult,
    primary: OutputKind,
    /// The outputs, in the order of their kinds.
    outputs: Vec<NamedBlob>,
}

impl OperationResult {
    pub fn new(status: HResult, primary: OutputKind) -> Self {
        OperationResult { status, primary, outputs: Vec::new() }
    }

    /// A result that has nothing but messages.
    pub fn failure(status: HResult, messages: String) -> Self {
        Self::new(status, OutputKind::None).with(OutputKind::Errors, Blob::utf8(messages), None)
    }

    pub fn with(mut self, kind: OutputKind, blob: Com, name: Option<String>) -> Self {
        let index = self.outputs.partition_point(|other| other.kind < kind);
        self.outputs.insert(index, NamedBlob { kind, blob, name });
        self
    }

    pub fn into_object(self) -> Com {
        object::create(self)
    }

    fn output(&self, kind: u32) -> Option<&NamedBlob> {
        self.outputs.iter().find(|output| output.kind as u32 == kind)
    }

    /// Gives an output's interface `id`, or null if there is no such output.
    fn give(&self, kind: OutputKind, id: &Guid, out: Out<Option<Com>>) -> HResult {
        answer(|| {
            out.set(HResult::POINTER, self.output(kind as u32).map(|it| it.blob.query(id)).transpose()?)
        })
    }
}

impl ComClass for OperationResult {
    const VIEWS: &'static [View] = &[view!(
        [ids::OPERATION_RESULT, ids::RESULT],
        [
            get_status,
            get_result,
            get_errors,
            has_output,
            get_output,
            count_outputs,
            get_kind,
            get_primary_kind
        ]
    )];
}

type This<'a> = &'a Face<OperationResult>;

extern "system" fn get_status(this: This, status: Out<HResult>) -> HResult {
    answer(|| status.set(HResult::INVALID_ARGUMENT, this.status))
}

extern "system" fn get_result(this: This, out: Out<Option<Com>>) -> HResult {
    this.give(this.primary, &ids::BLOB, out)
}

extern "system" fn get_errors(this: This, out: Out<Option<Com>>) -> HResult {
    this.give(OutputKind::Errors, &ids::BLOB_ENCODING, out)
}

/// `HasOutput`. It returns four bytes, which suit clients whose `BOOL` has either size.
extern "system" fn has_output(this: This, kind: u32) -> u32 {
    this.output(kind).is_some().into()
}

extern "system" fn get_output(
    this: This,
    kind: u32,
    id: Option<&Guid>,
    out: Out<Option<Com>>,
    name: Out<Option<Com>>,
) -> HResult {
    answer(|| {
        let output = this.output(kind);
        let given = out.give(HResult::INVALID_ARGUMENT, || {
            let (output, id) = output.zip(id).ok_or(HResult::INVALID_ARGUMENT)?;
            output.blob.query(id)
        });
        name.set_if_wanted(
            output.filter(|_| given.is_ok()).and_then(|it| it.name.as_deref()).map(Blob::wide),
        );
        given
    })
}

extern "system" fn count_outputs(this: This) -> u32 {
    this.outputs.len() as u32
}

extern "system" fn get_kind(this: This, index: u32) -> u32 {
    this.outputs.get(index as usize).map_or(OutputKind::None, |output| output.kind) as u32
}

extern "system" fn get_primary_kind(this: This) -> u32 {
    this.primary as u32
}

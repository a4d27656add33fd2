//! `IDxcValidator`, for clients that call it to sign a container. It checks the container's structure and hashes,
//! and none of the rules that Microsoft's validator has for the code.

use hlslc::reflection::Container;

use crate::abi::{ClientBuffer, Fallible, HResult, Out};
use crate::blob::Blob;
use crate::client::{BlobMethods, Com, Interface};
use crate::object::{ComClass, Face, View, view};
use crate::result::{OperationResult, OutputKind};
use crate::{ids, version};

const IN_PLACE: u32 = 1;
const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;

pub struct Validator;

impl ComClass for Validator {
    const VIEWS: &'static [View] = &[
        view!([ids::VALIDATOR, ids::VALIDATOR_2], [validate, validate_with_debug]),
        view!(
            [ids::VERSION_INFO, ids::VERSION_INFO_2],
            [version::get_version::<Self>, version::get_flags::<Self>, version::get_commit::<Self>]
        ),
    ];
}

extern "system" fn validate(
    _: &Face<Validator>,
    blob: Option<&Interface<BlobMethods>>,
    flags: u32,
    out: Out<Option<Com>>,
) -> HResult {
    out.answer(HResult::INVALID_ARGUMENT, || {
        let is_known = flags == MODULE_ONLY || flags & !(IN_PLACE | ROOT_SIGNATURE_ONLY) == 0;
        Ok(sign(blob.filter(|_| is_known).ok_or(HResult::INVALID_ARGUMENT)?, flags)?.into_object())
    })
}

/// `ValidateWithDebug`. It ignores the debug module, which would only give places to messages about the code.
extern "system" fn validate_with_debug(
    this: &Face<Validator>,
    blob: Option<&Interface<BlobMethods>>,
    flags: u32,
    _debug_module: Option<&ClientBuffer>,
    out: Out<Option<Com>>,
) -> HResult {
    validate(this, blob, flags, out)
}

fn sign(blob: &Interface<BlobMethods>, flags: u32) -> Fallible<OperationResult> {
    let digest = match check(blob.bytes(), flags) {
        Ok(digest) => digest,
        Err(fault) => {
            return Ok(OperationResult::failure(HResult::INVALID_CONTAINER, format!("error: {fault}\n")));
        }
    };
    let place = Container::DIGEST;
    let signed = if flags & IN_PLACE == 0 {
        let mut copy = blob.bytes().to_vec();
        copy[place].copy_from_slice(&digest);
        Blob::owning(copy, None)
    } else {
        // What is signed already may lie in memory that cannot be written.
        if blob.bytes()[place.clone()] != digest {
            // SAFETY: the flag lets us write to the blob, and no other reference to its memory is alive.
            let memory = unsafe { &mut *blob.memory() };
            memory[place].copy_from_slice(&digest);
        }
        blob.query(&ids::BLOB)?
    };
    let result = OperationResult::new(HResult::OK, OutputKind::Object).with(OutputKind::Object, signed, None);
    Ok(result.with(OutputKind::Errors, Blob::utf8(""), None))
}

/// The digest that signs the container, or what is wrong with it.
fn check(bytes: &[u8], flags: u32) -> Result<[u8; 16], String> {
    if flags == MODULE_ONLY {
        return Err("hlslc validates whole containers only".into());
    }
    let container = Container::parse(bytes)?;
    let needed = if flags & ROOT_SIGNATURE_ONLY == 0 { b"DXIL" } else { b"RTS0" };
    container.part(needed).ok_or_else(|| format!("the container has no {} part", needed.escape_ascii()))?;
    container.check()?;
    Ok(container.digest())
}

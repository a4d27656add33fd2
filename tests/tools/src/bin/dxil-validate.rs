//! Gives the DXIL container on standard input to DXC's validator, the library that `$DXIL_LIBRARY` names.
//!
//! DXC's own `dxv` passes a container with a wrong hash, which Direct3D refuses. Here the validator signs a
//! copy, and the copy must equal the original. This is a program of its own as bad bitcode can crash the library.

use std::error::Error;
use std::ffi::c_void;
use std::io::{self, Read};
use std::process::ExitCode;
use std::{env, ptr, slice};

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

const VALIDATOR_CLASS: Guid = Guid(0x8ca3e215, 0xf728, 0x4cf3, 0x8cdd88af917587a1_u64.to_be_bytes());
const VALIDATOR_INTERFACE: Guid = Guid(0xa6e82bd2, 0x1fd7, 0x4826, 0x98112857e797f49a_u64.to_be_bytes());
const SIGN_IN_PLACE: u32 = 1;
const NO_INTERFACE: i32 = 0x80004002_u32 as i32;

/// A COM object: it starts with a pointer to its methods, of which the first three are `IUnknown`'s.
type Object<Methods> = *const *const Table<Methods>;

#[repr(C)]
struct Table<Methods> {
    query_interface: extern "C" fn(*const c_void, *const Guid, *mut *const c_void) -> i32,
    add_reference: extern "C" fn(*const c_void) -> u32,
    release: extern "C" fn(*const c_void) -> u32,
    methods: Methods,
}

#[repr(C)]
struct Validator {
    validate: unsafe extern "C" fn(Object<Self>, Object<Blob>, u32, *mut Object<Verdict>) -> i32,
}

#[repr(C)]
struct Verdict {
    status: unsafe extern "C" fn(Object<Self>, *mut i32) -> i32,
    _result: *const c_void,
    errors: unsafe extern "C" fn(Object<Self>, *mut Object<Blob>) -> i32,
}

#[repr(C)]
struct Blob {
    start: unsafe extern "C" fn(Object<Self>) -> *mut u8,
    size: unsafe extern "C" fn(Object<Self>) -> usize,
}

/// Our own blob, since the library cannot make one. It lives on the stack and ignores reference counts.
#[repr(C)]
struct Bytes {
    table: *const Table<Blob>,
    start: *mut u8,
    size: usize,
}

impl Bytes {
    const TABLE: Table<Blob> = Table {
        query_interface: Self::query_interface,
        add_reference: Self::count,
        release: Self::count,
        methods: Blob { start: Self::start, size: Self::size },
    };

    extern "C" fn query_interface(_: *const c_void, _: *const Guid, _: *mut *const c_void) -> i32 {
        NO_INTERFACE
    }

    extern "C" fn count(_: *const c_void) -> u32 {
        1
    }

    unsafe extern "C" fn start(this: Object<Blob>) -> *mut u8 {
        // SAFETY: only a `Bytes` has this table.
        unsafe { (*this.cast::<Self>()).start }
    }

    unsafe extern "C" fn size(this: Object<Blob>) -> usize {
        // SAFETY: only a `Bytes` has this table.
        unsafe { (*this.cast::<Self>()).size }
    }
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut container = Vec::new();
    io::stdin().read_to_end(&mut container)?;
    let mut signed = container.clone();
    validate_and_sign(&mut signed)?;
    if signed == container { Ok(()) } else { Err("the container's hash is wrong".into()) }
}

fn validate_and_sign(container: &mut [u8]) -> Result<(), Box<dyn Error>> {
    type CreateInstance = unsafe extern "C" fn(&Guid, &Guid, *mut Object<Validator>) -> i32;
    let check = |code: i32| if code < 0 { Err(format!("the validator gave up: {code:#x}")) } else { Ok(()) };
    let bytes = Bytes { table: &Bytes::TABLE, start: container.as_mut_ptr(), size: container.len() };
    let (mut validator, mut verdict, mut errors, mut status) = (ptr::null(), ptr::null(), ptr::null(), 0);
    // SAFETY: the types above mirror `dxcapi.h`, and an object is used only once the call that makes it succeeds.
    unsafe {
        let library = libloading::Library::new(env::var("DXIL_LIBRARY")?)?;
        let create = library.get::<CreateInstance>(b"DxcCreateInstance")?;
        check(create(&VALIDATOR_CLASS, &VALIDATOR_INTERFACE, &mut validator))?;
        let blob = ptr::from_ref(&bytes).cast();
        check(((**validator).methods.validate)(validator, blob, SIGN_IN_PLACE, &mut verdict))?;
        check(((**verdict).methods.status)(verdict, &mut status))?;
        if status >= 0 {
            return Ok(());
        }
        check(((**verdict).methods.errors)(verdict, &mut errors))?;
        let Blob { start, size } = (**errors).methods;
        Err(String::from_utf8_lossy(slice::from_raw_parts(start(errors), size(errors))).into())
    }
}

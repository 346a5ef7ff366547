//! What crosses the boundary: statuses, messages, pointers and text.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::LocalKey;

use bytemuck::CheckedBitPattern;
use voxlight::voxel::VoxelError;
use voxlight::{GridError, backend, brdf, gi, scene, vrs};

/// How a call went.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VxStatus {
    /// It succeeded.
    Ok,
    /// An argument was refused. Nothing has changed.
    Invalid,
    /// The job needs more memory than there is, or than a limit allows.
    Memory,
    /// A device of voxlight's own could not be opened, or failed. Open a new one to go on.
    Device,
    /// A fault in voxlight. Destroy the context and all that was made on it.
    Internal,
}

pub(crate) struct Error(pub VxStatus, pub String);
pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

pub(crate) fn invalid(message: impl ToString) -> Error {
    Error(VxStatus::Invalid, message.to_string())
}

pub(crate) fn internal(message: impl ToString) -> Error {
    Error(VxStatus::Internal, message.to_string())
}

pub(crate) fn require(holds: bool, rule: &str) -> Result {
    if holds { Ok(()) } else { Err(invalid(rule)) }
}

macro_rules! invalid_arguments {
    ($($error:ty),*) => {
        $(impl From<$error> for Error {
            fn from(error: $error) -> Self {
                invalid(error)
            }
        })*
    };
}

invalid_arguments!(gi::Error, gi::BakeError, vrs::Error, brdf::SideError, scene::MeshError);

impl From<VoxelError> for Error {
    fn from(error: VoxelError) -> Self {
        let memory = matches!(error, VoxelError::Memory { .. } | VoxelError::Allocation { .. });
        Self(if memory { VxStatus::Memory } else { VxStatus::Invalid }, error.to_string())
    }
}

impl From<backend::Error> for Error {
    fn from(error: backend::Error) -> Self {
        Self(VxStatus::Device, error.to_string())
    }
}

impl From<GridError> for Error {
    fn from(error: GridError) -> Self {
        match error {
            GridError::Voxel(error) => error.into(),
            GridError::Device(error) => error.into(),
        }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static LAST_TEXT: RefCell<CString> = RefCell::default();
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

fn keep(place: &'static LocalKey<RefCell<CString>>, text: &str) -> *const c_char {
    let kept = place.try_with(|kept| {
        kept.replace(c_string(text));
        kept.borrow().as_ptr()
    });
    kept.unwrap_or(c"".as_ptr())
}

/// `text` for the caller, until the next on this thread.
pub(crate) fn lend(text: &str) -> *const c_char {
    keep(&LAST_TEXT, text)
}

/// Runs a function's body, and turns an error or a panic into a status.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> VxStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        Err(internal(owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic")))
    });
    let Err(Error(status, message)) = outcome else { return VxStatus::Ok };
    keep(&LAST_ERROR, &message);
    status
}

/// The name that C knows `T` by.
fn name<T>() -> &'static str {
    std::any::type_name::<T>().rsplit("::").next().unwrap_or_default()
}

fn null<T>() -> Error {
    invalid(format!("a pointer to {} is null", name::<T>()))
}

pub(crate) unsafe fn handle<'a, T>(pointer: *const T) -> Result<&'a T> {
    pointer.as_ref().ok_or_else(null::<T>)
}

pub(crate) unsafe fn handle_mut<'a, T>(pointer: *mut T) -> Result<&'a mut T> {
    pointer.as_mut().ok_or_else(null::<T>)
}

/// Where a result goes. Take it first, so that a null one changes nothing.
pub(crate) unsafe fn output<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    pointer.cast::<MaybeUninit<T>>().as_mut().ok_or_else(null::<T>)
}

/// The body of a function that has one result.
pub(crate) unsafe fn give<T>(out: *mut T, make: impl FnOnce() -> Result<T>) -> VxStatus {
    guard(|| {
        output(out)?.write(make()?);
        Ok(())
    })
}

/// The body of a function that makes a handle.
pub(crate) unsafe fn create<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> VxStatus {
    give(out, || Ok(Box::into_raw(Box::new(make()?))))
}

pub(crate) unsafe fn destroy<T>(pointer: *mut T) {
    guard(|| {
        if !pointer.is_null() {
            drop(Box::from_raw(pointer));
        }
        Ok(())
    });
}

/// The caller's items, once their enums and flags are known to hold values that Rust allows.
pub(crate) unsafe fn items<'a, T: CheckedBitPattern>(
    pointer: *const T,
    count: usize,
) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if pointer.is_null() {
        return Err(null::<T>());
    }
    let fits = count <= isize::MAX as usize / size_of::<T>();
    require(fits && pointer.is_aligned(), "an array is misaligned, or longer than memory")?;
    let bits = std::slice::from_raw_parts(pointer.cast::<T::Bits>(), count);
    if !bits.iter().all(T::is_valid_bit_pattern) {
        return Err(invalid(format!("a {} holds an unknown enum value or flag", name::<T>())));
    }
    Ok(std::slice::from_raw_parts(pointer, count))
}

pub(crate) unsafe fn input<T: CheckedBitPattern>(pointer: *const T) -> Result<T> {
    Ok(items(pointer, 1)?[0])
}

/// An enum that came as a number, since C allows it values that Rust does not.
pub(crate) fn choice<T: CheckedBitPattern>(value: u32) -> Result<T> {
    bytemuck::checked::try_cast(value)
        .map_err(|_| invalid(format!("{value} is not a {}", name::<T>())))
}

/// The library's version, such as `0.1.0`. The text is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn vx_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why the last call that failed on this thread did so, in UTF-8. It lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn vx_last_error() -> *const c_char {
    LAST_ERROR.try_with(|kept| kept.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("index {} is too large", u8::MAX)), VxStatus::Internal);
        // SAFETY: the text lasts until the next failure.
        assert_eq!(unsafe { std::ffi::CStr::from_ptr(vx_last_error()) }, c"index 255 is too large");
    }
}

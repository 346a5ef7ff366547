//! What an export gives back to the page.

use crate::Result;

#[link(wasm_import_module = "reply")]
unsafe extern "C" {
    safe fn set_key(bits: u64);
    safe fn set_field(name: *const u8, length: usize, number: f64);
    /// The page throws it once the export has returned, so no exception passes through Rust.
    safe fn set_error(message: *const u8, length: usize);
}

/// Something that an export can return.
pub trait Reply {
    fn send(self);
}

impl Reply for () {
    fn send(self) {}
}

/// A `bigint`.
impl Reply for slotmap::KeyData {
    fn send(self) {
        set_key(self.as_ffi());
    }
}

/// An object of numbers.
pub type Fields<const N: usize> = [(&'static str, f64); N];

impl<const N: usize> Reply for Fields<N> {
    fn send(self) {
        self.iter().for_each(|(name, number)| set_field(name.as_ptr(), name.len(), *number));
    }
}

pub fn send(result: Result<impl Reply>) {
    result.map_or_else(|error| fail(&error.to_string()), Reply::send);
}

pub fn fail(message: &str) {
    set_error(message.as_ptr(), message.len());
}

//! The native half of the Unity package's tests: a bare GPU for the stand-in for Unity, and the
//! wgpu path that its results are compared with. A failure aborts the tests.

#![expect(
    clippy::missing_safety_doc,
    unsafe_op_in_unsafe_fn,
    reason = "only the tests call these, with live pointers"
)]

pub mod gpu;
pub mod reference;
mod transfer;

unsafe fn items<'a, T>(pointer: *const T, count: u32) -> &'a [T] {
    if count == 0 { &[] } else { std::slice::from_raw_parts(pointer, count as usize) }
}

/// Copies a result to the caller's room, and returns its size in bytes.
unsafe fn give(result: &[u8], room: *mut u8, room_bytes: u32) -> u32 {
    assert!(result.len() <= room_bytes as usize, "the result has {} bytes", result.len());
    room.copy_from_nonoverlapping(result.as_ptr(), result.len());
    result.len() as u32
}

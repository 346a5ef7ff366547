//! Containers for arrays of any kind: each writes a header, and its caller the data.

pub(crate) mod ktx2;
pub(crate) mod npy;

// Numbers are written as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));

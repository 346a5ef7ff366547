//! Containers for arrays of any kind: each writes a header, and its caller the data.

pub(crate) mod glb;
pub(crate) mod ktx2;
pub(crate) mod npy;
pub(crate) mod npz;

// Numbers are written as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"));

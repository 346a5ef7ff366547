//! The resources that each kernel uses, as `build.rs` found them.

use voxlight_plan::Kernel;

use crate::Result;

/// The names of WGSL variables, and their numbers in group 0.
pub type Slots = &'static [(&'static str, u32)];

/// By entry point and the checksum of the source, since variants of a kernel share its name.
static SLOTS: &[((&str, u32), Slots)] = include!(concat!(env!("OUT_DIR"), "/slots.rs"));

/// The slots of `kernel`, whose module links to `source`.
pub fn slots(kernel: &Kernel, source: &str) -> Result<Slots> {
    let key = (kernel.name, crc32fast::hash(source.as_bytes()));
    let row = SLOTS.iter().find(|(known, _)| *known == key);
    Ok(row.ok_or_else(|| format!("no crate lists the kernel {}", kernel.name))?.1)
}

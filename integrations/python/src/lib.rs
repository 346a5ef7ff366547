//! The module `voxlight._native`, which `python/voxlight` wraps and documents.
//!
//! Every function does its work with the interpreter's lock released, and none takes that lock
//! while it holds the device's.

#![cfg(feature = "extension")]

mod arrays;
mod device;
mod error;
mod grid;
mod part;
mod render;
mod search;
mod source;
mod table;
mod volume;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        device::{adapters, use_adapter},
        grid::{band, distance, remesh, voxelize},
        render::render,
        search::PointSearch,
        table::brdf_table,
        volume::Volume,
    };

    #[pymodule_export]
    const REMESH_BAND: u32 = voxlight::voxel::REMESH_BAND;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

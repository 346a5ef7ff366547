//! The module `voxlight._native`, which `python/voxlight` wraps and documents.
//!
//! Every function does its work with the interpreter's lock released, and none takes that lock
//! while it holds the device's.

#![cfg(feature = "extension")]

mod arrays;
mod device;
mod error;
mod grid;
mod render;
mod source;
mod table;
mod volume;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        device::{adapters, use_adapter},
        grid::{distance, voxelize},
        render::render,
        table::brdf_table,
        volume::Volume,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

//! The voxel kernels against plain CPU references.

mod attributes;
mod bands;
mod crowds;
mod distance;
mod lighting;
mod long_jobs;
mod points;
mod reference;
mod remesh;
mod shapes;
mod solid;
mod surface;
mod unions;
mod volume;
mod walk;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{DVec3, UVec3};
use voxlight::GridMaker;
use voxlight::backend::Gpu;
use voxlight::plan::Capabilities;
use voxlight::scene::{BitGrid, GridLayout, Scene};
use voxlight::voxel::{Fill, GridFit, Needs, Thickness, Triangles};

const SURFACE: Fill = Fill::Surface(Thickness::Conservative);
const SOLID: Fill = Fill::Solid(Thickness::Conservative);
const INSIDE: Needs = Needs { inside: true, attributes: false };

/// One device with the least limits, so that each kernel is compiled once.
fn maker() -> MutexGuard<'static, GridMaker> {
    static MAKER: LazyLock<Mutex<GridMaker>> =
        LazyLock::new(|| Mutex::new(GridMaker::new(Gpu::open_portable().unwrap())));
    MAKER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A maker that has to cut all but tiny grids into slabs.
fn cramped_maker(max_buffer_bytes: u64) -> GridMaker {
    let capabilities = Capabilities { max_buffer_bytes, ..Capabilities::default() };
    GridMaker::with_capabilities(Gpu::open_portable().unwrap(), capabilities)
}

/// A grid in which mesh space is grid space.
fn unit_grid(x: u32, y: u32, z: u32) -> GridLayout {
    GridLayout { dims: UVec3::new(x, y, z), origin: DVec3::ZERO, voxel_size: 1.0 }
}

fn fitted_grid(scene: &Scene, resolution: u32) -> GridLayout {
    let bounds = Triangles::new(scene, Needs::default()).unwrap().bounds();
    GridFit::resolution(resolution).layout(bounds).unwrap()
}

fn voxelize(scene: &Scene, layout: GridLayout, fill: Fill) -> BitGrid {
    let needs = Needs { inside: fill.needs_inside(), attributes: false };
    maker().voxelize(&Triangles::new(scene, needs).unwrap(), layout, fill).unwrap().bits
}

/// Every voxel and its centre, in storage order.
fn centres(layout: GridLayout) -> impl Iterator<Item = (UVec3, DVec3)> {
    reference::voxels_between(glam::IVec3::ZERO, layout.dims.as_ivec3() - 1).map(move |voxel| {
        (voxel.as_uvec3(), layout.origin + (voxel.as_dvec3() + 0.5) * layout.voxel_size)
    })
}

/// A mesh from the test data beside the checkout, if that is there.
fn shared_scene(name: &str) -> Option<Scene> {
    let path = format!("{}/../../../shared/data/{name}", env!("CARGO_MANIFEST_DIR"));
    if !std::path::Path::new(&path).exists() {
        println!("skipped: {path} is not there");
        return None;
    }
    Some(voxlight::io::Asset::load(path).unwrap().into_scene())
}

//! The tables against reference values, and the BRDF against energy conservation.

mod lookups;
mod shading;
mod tables;

use std::sync::{LazyLock, Mutex, PoisonError};

use voxlight_brdf::{Kind, Layout, Model, Recipe};
use voxlight_plan::Plan;
use voxlight_scene::Precision;
use voxlight_wgpu::Gpu;

const LAYOUTS: [Layout; 5] =
    [Layout::Full, Layout::Bevy, Layout::Filament, Layout::Three, Layout::Unity];

fn kinds() -> impl Iterator<Item = Kind> {
    LAYOUTS.map(Kind::Dfg).into_iter().chain([Model::Exact, Model::Unity].map(Kind::Terms))
}

fn recipe(kind: Kind, side: u32, precision: Precision) -> Recipe {
    Recipe::new(kind, side, precision).unwrap()
}

/// One device serves all tests, so that each kernel compiles once.
fn run(plan: &mut Plan) {
    static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Gpu::open_portable().unwrap().into());
    GPU.lock().unwrap_or_else(PoisonError::into_inner).run(plan).unwrap();
}

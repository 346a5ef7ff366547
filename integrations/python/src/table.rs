//! BRDF tables.

use pyo3::prelude::*;
use voxlight::brdf::{Kind, Layout, Model, Recipe};
use voxlight::plan::Plan;
use voxlight::scene::Precision;

use crate::arrays::{Rows, to_rows};
use crate::device::{detached, lost_readback, with_maker};
use crate::error::{Result, choose, invalid, unsigned};

/// The texels, and what the axes and the channels hold.
#[pyfunction]
pub fn brdf_table(
    py: Python<'_>,
    is_dfg: bool,
    variant: &str,
    size: i64,
) -> Result<(Rows<f32>, String, Vec<String>)> {
    let layouts = [
        ("full", Layout::Full),
        ("bevy", Layout::Bevy),
        ("filament", Layout::Filament),
        ("three", Layout::Three),
        ("unity", Layout::Unity),
    ];
    let kind = if is_dfg {
        Kind::Dfg(choose("layout", variant, &layouts)?)
    } else {
        Kind::Terms(choose("model", variant, &[("exact", Model::Exact), ("unity", Model::Unity)])?)
    };
    let recipe = Recipe::new(kind, unsigned("size", size)?, Precision::Float).map_err(invalid)?;
    let table = detached(py, || {
        let mut plan = Plan::new();
        let baked = recipe.bake(&mut plan, "table");
        let table = baked.read(&mut plan);
        baked.free(&mut plan);
        with_maker(|maker| Ok(maker.gpu_mut().run(&mut plan)?))?;
        table.get().ok_or_else(lost_readback)
    })?;
    Ok((to_rows(py, table.texels)?, table.axes, table.channels))
}

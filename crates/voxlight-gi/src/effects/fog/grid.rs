//! A volume of fog from a grid of bits.

use glam::UVec3;
use voxlight_plan::{Format, Groups, Kernel, Module, Plan, TextureDesc, shared_struct, wgsl};
use voxlight_scene::{BitGrid, Bounds};

use crate::error::{Error, require};
use crate::frame::FogGrid;

const MAX_GRID_SIDE: u32 = 512;
const EXPAND_TILE: u32 = 4;

shared_struct! {
    struct ExpandParams {
        dims: UVec3,
        row_words: u32,
    }
}

static EXPANDING: Module = wgsl!("expand.wgsl");
pub(super) static EXPAND: Kernel = Kernel::new("expand_fog_grid", &EXPANDING);

impl FogGrid {
    /// Fog in each voxel that is set. Free its texture through `plan` when it is no longer used.
    pub fn from_voxels(plan: &mut Plan, voxels: &BitGrid) -> Result<Self, Error> {
        let (layout, row_words) = (voxels.layout, voxels.row_words() as u32);
        let dims = layout.dims;
        let fits = dims.min_element() > 0 && dims.max_element() <= MAX_GRID_SIDE;
        require(fits, "a grid of fog must have 1 to 512 voxels on each side")?;
        let complete = voxels.words.len() == (row_words * dims.y * dims.z) as usize;
        require(complete, "the grid's words do not match its size")?;
        let words = plan.create_buffer_from("fog_voxels", &voxels.words);
        let texture =
            plan.create_texture("fog_grid", TextureDesc::volume(dims, 1, Format::Rgba8Unorm));
        (plan.dispatch(&EXPAND).params(&ExpandParams { dims, row_words }))
            .bind("words", words)
            .bind("grid_out", texture)
            .run(Groups::volume(dims, EXPAND_TILE));
        plan.free(words);
        let max = layout.origin + dims.as_dvec3() * layout.voxel_size;
        Ok(Self { texture, bounds: Bounds { min: layout.origin, max } })
    }
}

//! Terrain that can be dug, built on, meshed and collided with.

pub(crate) mod edit;
pub(crate) mod mesher;
pub(crate) mod query;
mod region;

use glam::{DVec3, UVec3, Vec3};
use voxlight_plan::{Capabilities, Format, Module, Plan, Texture, TextureDesc, wgsl};
use voxlight_scene::GridLayout;

use crate::fit::check_layout;
use crate::pieces::Pieces;
use crate::scratch::Scratch;
use crate::{VoxelError, Voxelizer};
pub use edit::Shape;
pub use mesher::{MeshStyle, RegionMesh};
pub use query::{Answers, Hit, Probe, Sweep};
pub use region::Region;

/// In voxels: the farthest from the surface that meshing and ray casts depend on.
const SURFACE_REACH: f64 = 2.0;

/// What editing or meshing takes for each voxel, in the steps of [`Plan::foresee`].
const VOXEL_STEPS: f32 = 1.0 / 8.0;

static CUBOID: Module = wgsl!("cuboid.wgsl");
static FIELD: Module = wgsl!("field.wgsl");

/// A solid in GPU memory, as the signed distance at each voxel centre: 4 bytes a voxel.
///
/// Distances are cut off at a reach, so that an edit changes nothing farther from its shape. They
/// never overstate the gap, but may understate it near the rim where two shapes meet. All outside
/// the grid is empty.
#[derive(Debug)]
pub struct Volume {
    layout: GridLayout,
    /// In voxels.
    reach: f64,
    field: Texture,
    max_buffer_bytes: u64,
    voxelizer: Voxelizer,
    input: Scratch,
    output: Scratch,
}

impl Volume {
    /// An empty volume, in which spheres of up to `largest_radius` can be swept and distances are
    /// known at least that far. An edit's cost grows with its shape's size plus that radius.
    pub fn new(
        plan: &mut Plan,
        capabilities: Capabilities,
        layout: GridLayout,
        largest_radius: f64,
    ) -> Result<Self, VoxelError> {
        check_layout(layout)?;
        if !(largest_radius.is_finite() && largest_radius >= 0.0) {
            return Err(VoxelError::Invalid("the largest radius must be finite and not negative"));
        }
        let volume = Self {
            layout,
            reach: largest_radius / layout.voxel_size + SURFACE_REACH,
            field: plan
                .create_texture("volume", TextureDesc::volume(layout.dims, 1, Format::R32Float)),
            max_buffer_bytes: capabilities.max_buffer_bytes,
            voxelizer: Voxelizer::new(capabilities),
            input: Scratch::default(),
            output: Scratch::default(),
        };
        volume.clear(plan);
        Ok(volume)
    }

    /// Where it sits.
    pub fn layout(&self) -> GridLayout {
        self.layout
    }

    /// All of its voxels.
    pub fn region(&self) -> Region {
        Region { low: UVec3::ZERO, end: self.layout.dims }
    }

    /// The distances, in voxels and negative inside, for a host's own shaders.
    pub fn texture(&self) -> Texture {
        self.field
    }

    /// Releases its GPU memory.
    pub fn free(mut self, plan: &mut Plan) {
        plan.free(self.field);
        self.release_scratch(plan);
    }

    /// Releases the working memory that edits and queries keep. It is made again when needed.
    pub fn release_scratch(&mut self, plan: &mut Plan) {
        self.voxelizer.free(plan);
        self.input.free(plan);
        self.output.free(plan);
    }

    fn in_voxels(&self, point: DVec3) -> Vec3 {
        ((point - self.layout.origin) / self.layout.voxel_size).as_vec3()
    }
}

/// Has `run` plan a box of `size` in slabs that each fit a submission. It is given a slab's first
/// slice and its size.
fn in_slabs(plan: &mut Plan, size: UVec3, mut run: impl FnMut(&mut Plan, u32, UVec3)) {
    let slice_steps = VOXEL_STEPS * size.x as f32 * size.y as f32;
    for (slices, steps) in Pieces::of(std::iter::repeat_n(slice_steps, size.z as usize)).0 {
        plan.foresee(steps);
        run(plan, slices.start, size.with_z(slices.len() as u32));
    }
}

//! A directional mip pyramid of the coarsest level's radiance, for cones to sample.

use glam::{UVec3, Vec3};
use voxlight_plan::{
    Binding, Buffer, Format, Groups, Kernel, Module, Plan, Resource, Sampler, Texture, TextureDesc,
    shared_struct, wgsl,
};

use super::clipmap::Clipmap;
use crate::Settings;

const FACES: u32 = 6;
const GROUP_SIDE: u32 = 4;

shared_struct! {
    struct PyramidUniform {
        /// From the reference point to the pyramid's least corner.
        corner: Vec3,
        texels_per_metre: f32,
        padding: UVec3,
        side: u32,
        cone_count: u32,
        /// The tangent of a diffuse cone's half-angle.
        cone_spread: f32,
        cone_step: f32,
        /// In texels.
        cone_reach: f32,
    }
}

shared_struct! {
    struct ReduceParams {
        /// Texels a side in the mip being written.
        side: u32,
        /// Where the finer mip and this one start in the scratch buffer.
        source: u32,
        target_start: u32,
        /// Here and not in `PyramidUniform`: Mesa 22's lavapipe crashes on this kernel with a fourth uniform.
        exposure: f32,
    }
}

static BUILD: Module = wgsl!("build.wgsl");
static PYRAMID_BASE: Kernel = Kernel::new("pyramid_base", &BUILD);
static PYRAMID_REDUCE: Kernel = Kernel::new("pyramid_reduce", &BUILD);
pub(crate) const KERNELS: &[&Kernel] = &[&PYRAMID_BASE, &PYRAMID_REDUCE];

/// WGSL for your own effects: `trace_cone(position, normal, direction, spread) -> vec4f`.
///
/// It returns pre-exposed radiance, and in `w` the share of the cone that met nothing. `position`
/// is relative to [`Gi::reference`](crate::Gi::reference), `normal` is that of the surface that the
/// cone leaves, or zero, and `spread` is the tangent of its half-angle. Bind
/// [`Gi::bindings`](crate::Gi::bindings), and set [`Settings::pyramid`].
pub static CONE: Module = wgsl!("cone.wgsl");

pub(crate) struct Pyramid {
    /// The six faces lie side by side along x.
    pub texture: Texture,
    desc: TextureDesc,
    uniform: Buffer,
    /// Every mip but the first again, since a dispatch may not read the texture that it writes.
    scratch: Buffer,
}

impl Pyramid {
    pub fn new(plan: &mut Plan, side: u32) -> Self {
        let size = UVec3::new(FACES * side, side, side);
        let desc = TextureDesc::volume(size, side.ilog2() + 1, Format::Rgba16Float);
        let base = TextureDesc { mips: 1, ..desc };
        Self {
            texture: plan.create_texture("pyramid", desc),
            desc,
            uniform: plan.create_buffer("pyramid", size_of::<PyramidUniform>() as u64),
            scratch: plan.create_buffer("pyramid_scratch", desc.bytes() - base.bytes()),
        }
    }

    /// Places it on the clipmap's coarsest level.
    pub fn upload(&self, plan: &mut Plan, settings: &Settings, clipmap: &Clipmap) {
        let (side, cones, bounds) = (settings.cells, settings.cones, clipmap.outer_bounds());
        let (corner, extent) =
            ((bounds.min - clipmap.reference()).as_vec3(), bounds.size().x as f32);
        let texels_per_metre = side as f32 / extent;
        let uniform = PyramidUniform {
            corner,
            texels_per_metre,
            side,
            cone_count: cones.count,
            cone_spread: cones.aperture.tan(),
            cone_step: cones.step,
            cone_reach: (cones.reach * texels_per_metre).min(2.0 * side as f32),
            padding: UVec3::ZERO,
        };
        plan.write_buffer(self.uniform, 0, &[uniform]);
    }

    /// Reads the coarsest level and the radiance cache, and writes every mip.
    pub fn build(&self, plan: &mut Plan, world: &[Binding], exposure: f32) {
        plan.pass("gi.pyramid");
        let (mut source, mut target_start) = (0, 0);
        for mip in 1..self.desc.mips {
            let side = self.desc.size.y >> mip;
            let (kernel, group_texels) = if mip == 1 {
                (&PYRAMID_BASE, GROUP_SIDE / 2)
            } else {
                (&PYRAMID_REDUCE, GROUP_SIDE)
            };
            plan.dispatch(kernel)
                .params(&ReduceParams { side, source, target_start, exposure })
                .bind_all(world)
                .bind("pyramid_scratch", self.scratch)
                .bind("base_mip", Resource::Mip(self.texture, 0))
                .bind("reduced_mip", Resource::Mip(self.texture, mip))
                .run(Groups::volume(UVec3::new(FACES * side, side, side), group_texels));
            (source, target_start) = (target_start, target_start + FACES * side.pow(3));
        }
    }

    pub fn bindings(&self) -> [Binding; 3] {
        [
            ("pyramid", self.uniform.into()),
            ("pyramid_radiance", self.texture.into()),
            ("pyramid_sampler", Sampler::LinearClamp.into()),
        ]
    }

    pub fn free(self, plan: &mut Plan) {
        plan.free(self.texture);
        plan.free(self.uniform);
        plan.free(self.scratch);
    }

    pub fn bytes(&self) -> u64 {
        self.desc.bytes() + self.uniform.size() + self.scratch.size()
    }
}

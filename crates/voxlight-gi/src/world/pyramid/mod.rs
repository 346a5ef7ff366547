//! Directional radiance for cones to sample: each level of the clipmap, and mips of the coarsest.

use glam::{DVec3, UVec3, Vec3};
use voxlight_plan::{
    Binding, Buffer, Format, Groups, Kernel, Module, Plan, Resource, Sampler, Texture, TextureDesc,
    shared_struct, wgsl,
};
use voxlight_scene::Bounds;

use super::clipmap::Clipmap;
use crate::settings::{MAX_LEVELS, Settings};

const FACES: u32 = 6;
const GROUP_SIDE: u32 = 4;

shared_struct! {
    /// Positions are relative to the reference point.
    struct PyramidLevel {
        corner: Vec3,
        /// One over its side.
        scale: f32,
        /// Its box, which is open on the sides that have no geometry beyond them.
        least: Vec3,
        padding: u32,
        greatest: Vec3,
        more_padding: u32,
    }
}

shared_struct! {
    struct PyramidUniform {
        /// Texels along a level's side.
        side: u32,
        /// The levels in use.
        finest: u32,
        coarsest: u32,
        /// The side of level 0's texels, in metres.
        texel: f32,
        cone_count: u32,
        /// The tangent of a diffuse cone's half-angle.
        cone_spread: f32,
        cone_step: f32,
        cone_reach: f32,
        levels: [PyramidLevel; MAX_LEVELS as usize],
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
static PYRAMID_LEVEL: Kernel = Kernel::new("pyramid_level", &BUILD);
static PYRAMID_BASE: Kernel = Kernel::new("pyramid_base", &BUILD);
static PYRAMID_REDUCE: Kernel = Kernel::new("pyramid_reduce", &BUILD);
pub(crate) const KERNELS: &[&Kernel] = &[&PYRAMID_LEVEL, &PYRAMID_BASE, &PYRAMID_REDUCE];

/// WGSL for your own effects: `trace_cone(position, normal, direction, spread) -> vec4f`.
///
/// It returns pre-exposed radiance, and in `w` the share of the cone that met nothing. `position`
/// is relative to [`Gi::reference`](crate::Gi::reference), `normal` is that of the surface that the
/// cone leaves, or zero, and `spread` is the tangent of its half-angle. Bind
/// [`Gi::bindings`](crate::Gi::bindings), and set [`Settings::pyramid`].
pub static CONE: Module = wgsl!("cone.wgsl");

pub(crate) struct Pyramid {
    /// The coarsest level. The six faces lie side by side along x.
    pub texture: Texture,
    desc: TextureDesc,
    /// The levels within it, likewise, and one after another along z.
    finer: Texture,
    finer_levels: u32,
    /// As of the last build.
    exposure: f32,
    uniform: Buffer,
    /// Every mip but the first again, since a dispatch may not read the texture that it writes.
    scratch: Buffer,
}

fn finer_desc(side: u32, levels: u32) -> TextureDesc {
    let size = if levels == 0 { UVec3::ONE } else { UVec3::new(FACES, 1, levels) * side };
    TextureDesc::volume(size, 1, Format::Rgba16Float)
}

impl Pyramid {
    pub fn new(plan: &mut Plan, side: u32) -> Self {
        let size = UVec3::new(FACES * side, side, side);
        let desc = TextureDesc::volume(size, side.ilog2() + 1, Format::Rgba16Float);
        let base = TextureDesc { mips: 1, ..desc };
        Self {
            texture: plan.create_texture("pyramid", desc),
            desc,
            finer: plan.create_texture("pyramid_levels", finer_desc(side, 0)),
            finer_levels: 0,
            exposure: 0.0,
            uniform: plan.create_buffer("pyramid", size_of::<PyramidUniform>() as u64),
            scratch: plan.create_buffer("pyramid_scratch", desc.bytes() - base.bytes()),
        }
    }

    /// Places it on the levels of `clipmap`, whose geometry is in `region`.
    pub fn upload(
        &mut self,
        plan: &mut Plan,
        settings: &Settings,
        clipmap: &Clipmap,
        region: Bounds,
    ) {
        let (side, cones, reference) = (settings.cells, settings.cones, clipmap.reference());
        let (finest, coarsest) = clipmap.usable_levels().into_inner();
        if std::mem::replace(&mut self.finer_levels, coarsest) != coarsest {
            plan.free(self.finer);
            self.finer = plan.create_texture("pyramid_levels", finer_desc(side, coarsest));
        }
        let far = DVec3::splat(1e18);
        let levels = std::array::from_fn(|level| {
            let Bounds { min, max } = clipmap.bounds(level as u32);
            PyramidLevel {
                corner: (min - reference).as_vec3(),
                scale: (max.x - min.x).recip() as f32,
                least: DVec3::select(region.min.cmplt(min), min - reference, -far).as_vec3(),
                padding: 0,
                greatest: DVec3::select(region.max.cmpgt(max), max - reference, far).as_vec3(),
                more_padding: 0,
            }
        });
        let uniform = PyramidUniform {
            side,
            finest,
            coarsest,
            texel: clipmap.lattice.side(0) as f32 / side as f32,
            cone_count: cones.count,
            cone_spread: cones.aperture.tan(),
            cone_step: cones.step,
            cone_reach: cones.reach.min(f32::MAX),
            levels,
        };
        plan.write_buffer(self.uniform, 0, &[uniform]);
    }

    /// Reads the voxels and the radiance cache, and writes every level and mip, unless they still hold.
    pub fn build(&mut self, plan: &mut Plan, world: &[Binding], exposure: f32, is_relit: bool) {
        if std::mem::replace(&mut self.exposure, exposure) == exposure && !is_relit {
            return;
        }
        plan.pass("gi.pyramid");
        let side = self.desc.size.y;
        plan.dispatch(&PYRAMID_LEVEL)
            .params(&ReduceParams { side, source: 0, target_start: 0, exposure })
            .bind_all(world)
            .bind("finer_levels", self.finer)
            .run(Groups::volume(UVec3::new(FACES, 1, self.finer_levels) * side, GROUP_SIDE));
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

    pub fn bindings(&self) -> [Binding; 4] {
        [
            ("pyramid", self.uniform.into()),
            ("pyramid_levels", self.finer.into()),
            ("pyramid_radiance", self.texture.into()),
            ("pyramid_sampler", Sampler::LinearClamp.into()),
        ]
    }

    pub fn free(self, plan: &mut Plan) {
        plan.free(self.texture);
        plan.free(self.finer);
        plan.free(self.uniform);
        plan.free(self.scratch);
    }

    pub fn bytes(&self) -> u64 {
        let finer = finer_desc(self.desc.size.y, self.finer_levels);
        self.desc.bytes() + finer.bytes() + self.uniform.size() + self.scratch.size()
    }
}

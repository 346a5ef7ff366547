//! The voxels as 3D textures of albedo, normal and distance, for users' shaders and particles.

mod window;

use glam::{DVec3, IVec3, UVec3};
use voxlight_plan::{
    Binding, Buffer, Format, Groups, Kernel, Module, Plan, Texture, TextureDesc, shared_struct,
    wgsl,
};
use voxlight_scene::Bounds;

use self::window::Window;
use crate::error::require;
use crate::{Error, Gi};

const GROUP_SIDE: u32 = 4;
/// At four voxels a texel, a seed's coordinates then fill their ten bits.
const MAX_SIDE: u32 = 256;

shared_struct! {
    struct WindowParams {
        /// The first texel's least node, counted from the level's.
        first: IVec3,
        level: u32,
        /// Texels along a side.
        side: u32,
        /// Voxels along a texel's side.
        stride: u32,
        /// That along which seeds spread.
        axis: u32,
        padding: u32,
    }
}

static MODULE: Module = wgsl!("voxel_textures.wgsl");
static SEED: Kernel = Kernel::new("seed_texels", &MODULE);
static SPREAD: Kernel = Kernel::new("spread_seeds", &MODULE);
static RESOLVE: Kernel = Kernel::new("resolve_texels", &MODULE);
pub(crate) const KERNELS: &[&Kernel] = &[&SEED, &SPREAD, &RESOLVE];

/// A cube of texels, each of which describes the nearest surface in the cube, on the side that faces
/// it. All three textures can be filtered.
#[derive(Debug)]
pub struct VoxelTextures {
    /// `Rgba8Unorm`: linear albedo, and in alpha 1 where the surface is in or beside the texel.
    pub albedo: Texture,
    /// `Rgba8Unorm`: half the normal plus a half, and the same alpha.
    pub normals: Texture,
    /// `Rgba16Float`, in sides of the cube: the distance, which has no sign, and then the way to the
    /// nearest point. With no surface in the cube, the distance is 2.
    pub distance: Texture,
    side: u32,
    seeds: [Buffer; 2],
    /// What they hold, and the world's count of voxelizations then.
    shown: Option<(Window, u32)>,
}

impl VoxelTextures {
    /// Textures of `side`³ texels, from 2 to 256, at 24 bytes each. `plan` is [`Gi::plan`].
    pub fn new(plan: &mut Plan, side: u32) -> Result<Self, Error> {
        require((2..=MAX_SIDE).contains(&side), "voxel textures have 2 to 256 texels a side")?;
        let volume = |format| TextureDesc::volume(UVec3::splat(side), 1, format);
        Ok(Self {
            albedo: plan.create_texture("voxel_albedo", volume(Format::Rgba8Unorm)),
            normals: plan.create_texture("voxel_normals", volume(Format::Rgba8Unorm)),
            distance: plan.create_texture("voxel_distance", volume(Format::Rgba16Float)),
            side,
            seeds: [(); 2].map(|()| plan.create_buffer("voxel_seeds", 4 * u64::from(side).pow(3))),
            shown: None,
        })
    }

    /// Brings them up to date after an update of `gi`, which is the same on every call, and returns
    /// the cube that they span. It plans nothing if neither that nor the voxels have changed.
    ///
    /// A texel is 1, 2 or 4 voxels of one level, so the cube moves in whole texels, and is as little
    /// more than `size` metres across as that allows.
    pub fn update(&mut self, gi: &mut Gi, centre: DVec3, size: f64) -> Result<Bounds, Error> {
        require(centre.is_finite(), "the textures' centre must be finite")?;
        require(size.is_finite() && size > 0.0, "the textures' size must be positive and finite")?;
        let (plan, world) = gi.plan_and_world();
        let clipmap = &world.volume().ok_or(Error::NotUpdated)?.clipmap;
        let window = Window::around(clipmap, centre, size, self.side);
        let wanted = Some((window, world.voxelizations));
        if std::mem::replace(&mut self.shown, wanted) != wanted {
            self.fill(plan, &world.site().bindings, window);
        }
        Ok(window.bounds)
    }

    fn fill(&self, plan: &mut Plan, voxels: &[Binding], window: Window) {
        let (Window { first, level, stride, .. }, side) = (window, self.side);
        let params = |axis| WindowParams { first, level, side, stride, axis, padding: 0 };
        let groups = Groups::volume(UVec3::splat(side), GROUP_SIDE);
        let [mut seeds, mut spare] = self.seeds;
        plan.pass("gi.voxel_textures");
        (plan.dispatch(&SEED).params(&params(0)).bind_all(voxels))
            .bind("seeds_out", seeds)
            .run(groups);
        for axis in 0..3 {
            (plan.dispatch(&SPREAD).params(&params(axis)))
                .bind("seeds", seeds)
                .bind("seeds_out", spare)
                .run(groups);
            std::mem::swap(&mut seeds, &mut spare);
        }
        (plan.dispatch(&RESOLVE).params(&params(0)).bind_all(voxels))
            .bind("seeds", seeds)
            .bind("albedo_out", self.albedo)
            .bind("normals_out", self.normals)
            .bind("distance_out", self.distance)
            .run(groups);
    }

    /// Releases them through the plan that made them.
    pub fn free(self, plan: &mut Plan) {
        [self.albedo, self.normals, self.distance].into_iter().for_each(|it| plan.free(it));
        self.seeds.into_iter().for_each(|buffer| plan.free(buffer));
    }
}

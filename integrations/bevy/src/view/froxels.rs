//! Light and fog for transparent and transmissive surfaces. Bevy's shaders have no room to bind the
//! probe grid, so it is read out over the view's frustum, as `froxel_layout.wgsl` says.

use bevy::math::DAffine3;
use bevy::prelude::*;
use half::f16;
use voxlight::gi::{Frame, Gi};
use voxlight::plan::{Groups, Kernel, Module, Sampler, Texture, shared_struct, wgsl};
use voxlight::scene::Bounds;

/// In pixels. Froxels of this width just fit in a quarter of a view's pixels.
const LEAST_SIDE: u32 = 32;
const MOST_ROWS: u32 = 24;
/// In metres. What lies farther takes the last slice.
const MOST_DEPTH: f32 = 2000.0;
/// Doublings of the gap between slices, from the first to the last.
const MOST_OCTAVES: f32 = 8.0;
const LEAST_OCTAVES: f32 = 0.25;

shared_struct! {
    struct FroxelParams {
        view_from_clip: Mat4,
        /// To positions relative to `Gi::reference`.
        position_from_view: Mat4,
        spacing: Vec3,
        /// 0 with no fog.
        fog_reach: f32,
        grid: UVec2,
        /// The camera's, and its ratio to the lighting's.
        exposure: f32,
        scale: f32,
    }
}

static LAYOUT: Module = wgsl!("../shading/froxel_layout.wgsl");
static MODULE: Module = wgsl!("froxels.wgsl");
static LIGHT_FROXELS: Kernel = Kernel::new("light_view_froxels", &MODULE);
static FOG_FROXELS: Kernel = Kernel::new("fog_view_froxels", &MODULE);
pub(super) const KERNELS: [&Kernel; 2] = [&LIGHT_FROXELS, &FOG_FROXELS];

/// Whether a view of this size has room for them.
pub(super) fn fit(size: UVec2) -> bool {
    size.min_element() >= LEAST_SIDE
}

/// Plans them into `target`, after the view has gathered. `fog` is a fog volume and its reach.
pub(super) fn plan(
    gi: &mut Gi,
    frame: &Frame,
    fog: Option<(Texture, f32)>,
    [exposure, scale]: [f32; 2],
    target: Texture,
) {
    let grid = frame.size / LEAST_SIDE.max(frame.size.y / MOST_ROWS);
    let position_from_view = DAffine3::from_translation(-gi.reference()) * frame.world_from_view;
    let fog_reach = fog.map_or(0.0, |(_, reach)| reach);
    let params = FroxelParams {
        view_from_clip: frame.clip_from_view.inverse(),
        position_from_view: position_from_view.as_affine3a().into(),
        spacing: spacing(gi.subject(), frame, fog_reach),
        fog_reach,
        grid: grid.max(UVec2::ONE),
        exposure,
        scale,
    };
    // A group is one face of one column.
    let groups = |faces| Groups::Direct(params.grid.extend(faces));
    let (bindings, plan) = (gi.bindings().to_vec(), gi.plan());
    plan.pass("bevy.froxels");
    (plan.dispatch(&LIGHT_FROXELS).params(&params).bind_all(&bindings))
        .bind("view_depth", frame.depth)
        .bind("froxels_out", target)
        .run(groups(6));
    if let Some((volume, _)) = fog {
        (plan.dispatch(&FOG_FROXELS).params(&params))
            .bind("view_fog", volume)
            .bind("view_fog_sampler", Sampler::LinearClamp)
            .bind("froxels_out", target)
            .run(groups(1));
    }
}

/// Slices span the scene. In perspective they span the fog too, and their gaps grow as columns widen.
fn spacing(scene: Bounds, frame: &Frame, fog_reach: f32) -> Vec3 {
    let (eye, ahead) = (frame.world_from_view.translation, -frame.world_from_view.z_axis);
    let middle = (scene.min.midpoint(scene.max) - eye).dot(ahead) as f32;
    let half = (scene.size().dot(ahead.abs()) / 2.0) as f32;
    let (start, end) = (middle - half, middle + half);
    let is_perspective = frame.clip_from_view.w_axis.w == 0.0;
    let (start, end) = match is_perspective {
        true if fog_reach > 0.0 => (0.0, end.max(fog_reach)),
        true => (start.max(0.0), end),
        false => (start.max(-MOST_DEPTH), end),
    };
    let span = (end - start).clamp(1e-3, MOST_DEPTH);
    let octaves = if is_perspective { (1.0 + span / start).log2() } else { 0.0 };
    // As the header will hold them.
    Vec3::new(start, span, octaves.clamp(LEAST_OCTAVES, MOST_OCTAVES))
        .map(|it| f16::from_f32(it).to_f32())
}

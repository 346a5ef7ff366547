//! Global illumination: a world and its views.

use std::mem::ManuallyDrop;

use bytemuck::{Pod, Zeroable};
use slotmap::{Key, KeyData};
use voxlight::gi::{
    self, Baked, Gi, Overflow, Settings, Sky, View, Viewpoint, VoxelColors, VoxelView,
};
use voxlight::glam::{Affine3A, UVec2};
use voxlight::plan::Resource;
use voxlight::scene::{Light, Pose};

use crate::boundary::{
    Result, VxStatus, choice, create, destroy, give, guard, handle, handle_mut, input, items,
    output, require,
};
use crate::context::VxContext;
use crate::controls::{VxControls, VxInstanceControls, VxLightControls};
use crate::frame::{VxFrame, VxLighting, VxVoxelColors};
use crate::kernels::Described;
use crate::math::{VxBounds, VxDVec3, VxMat4, VxTransform, VxVec3};
use crate::queue::Shared;
use crate::scene::{VxImage, VxLight, VxMaterial, VxMesh, read_material, read_mesh};
use crate::settings::VxSettings;

/// Global illumination for one world.
pub struct VxGi {
    shared: Shared,
    gi: ManuallyDrop<Gi>,
    /// Room to convert arguments in.
    lights: Vec<Light>,
    pose: Pose,
    viewpoints: Vec<Viewpoint>,
}

/// What one camera keeps from frame to frame. Any number share one world.
pub struct VxView {
    shared: Shared,
    view: View,
}

/// A camera, as far as it decides where detail is finest.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct VxViewpoint {
    /// Its pose, as in `VxFrame`.
    pub world_from_view: VxTransform,
    /// Its projection. Only the axis and the field of view count.
    pub clip_from_view: VxMat4,
}

/// The limits that a world has met.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxOverflow {
    /// The pool of surfels ran out, so some surfaces reflect no light until it has grown.
    pub surfels: bool,
    /// Some geometry lies beyond the coarsest level.
    pub reach: bool,
    /// A camera has no clipmap near it.
    pub clipmaps: bool,
    /// A level is out of date for want of `brick_budget`.
    pub bricks: bool,
    /// A texture has been kept coarse, as the atlas was full.
    pub textures: bool,
}

/// The state of a world after its last update.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxStats {
    /// The world position that `irradiance_at` and `trace_cone` measure from.
    pub reference: VxDVec3,
    /// The cube that the pyramid spans.
    pub pyramid_bounds: VxBounds,
    /// The side of the finest voxels, in metres.
    pub voxel_size: f64,
    /// GPU memory in bytes, without that of views.
    pub bytes: u64,
    /// Clipmap levels.
    pub levels: u32,
    /// Bricks that were voxelized.
    pub voxelized_bricks: u32,
    /// The radiance pyramid's texture, or 0. Its six faces lie side by side along x.
    pub pyramid: u32,
    /// Whether more frames of an unchanged scene would only remove the last noise.
    pub settled: bool,
    /// What did not fit.
    pub overflow: VxOverflow,
    /// Clipmaps: one for each group of cameras that is far from the others.
    pub clipmaps: u32,
    /// The share of their rays that stages trace: 1, or down to an eighth under a time budget.
    pub effort: f32,
}

impl Drop for VxGi {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let mut gi = unsafe { ManuallyDrop::take(&mut self.gi) };
        let mut plan = self.shared.plan();
        std::mem::swap(gi.plan(), &mut plan);
        *plan = gi.free();
    }
}

impl Drop for VxView {
    fn drop(&mut self) {
        self.view.free(&mut self.shared.plan());
    }
}

unsafe fn with<T>(gi: *mut VxGi, call: impl FnOnce(&mut Gi) -> T) -> Result<T> {
    let VxGi { shared, gi, .. } = handle_mut(gi)?;
    Ok(shared.with_world(gi, call))
}

unsafe fn attempt<T>(
    gi: *mut VxGi,
    call: impl FnOnce(&mut Gi) -> std::result::Result<T, gi::Error>,
) -> Result<T> {
    Ok(with(gi, call)??)
}

fn key<K: Key>(id: u64) -> K {
    KeyData::from_ffi(id).into()
}

fn number(key: impl Key) -> u64 {
    key.data().as_ffi()
}

/// An empty, dark world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_create(
    context: *mut VxContext,
    settings: *const VxSettings,
    gi: *mut *mut VxGi,
) -> VxStatus {
    create(gi, || {
        let shared = handle(context)?.0.clone();
        let settings: Settings = input(settings)?.into();
        let mut gi = Gi::new(settings, shared.capabilities)?;
        shared.queue().adopt(gi.plan())?;
        Ok(VxGi {
            shared,
            gi: ManuallyDrop::new(gi),
            lights: Vec::new(),
            pose: Pose::default(),
            viewpoints: Vec::new(),
        })
    })
}

/// Destroys a world. The next list frees its resources.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_destroy(gi: *mut VxGi) {
    destroy(gi);
}

/// Changes the settings, and keeps the scene. Light is kept too, unless the voxels have to change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_settings(
    gi: *mut VxGi,
    settings: *const VxSettings,
) -> VxStatus {
    guard(|| {
        let settings = input(settings)?.into();
        attempt(gi, |gi| gi.set_settings(settings))
    })
}

/// Sets the world's layers, strength and ambient floor. Giving the same again costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_controls(
    gi: *mut VxGi,
    controls: *const VxControls,
) -> VxStatus {
    guard(|| {
        let controls = input(controls)?.into();
        attempt(gi, |gi| gi.set_controls(controls))
    })
}

/// Copies a mesh to the GPU. No identifier is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_add_mesh(
    gi: *mut VxGi,
    mesh: *const VxMesh,
    id: *mut u64,
) -> VxStatus {
    give(id, || {
        let mesh = read_mesh(mesh)?;
        attempt(gi, |gi| gi.add_mesh(&mesh).map(number))
    })
}

/// Replaces a mesh in all its instances: for cloth, or for edited terrain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_update_mesh(
    gi: *mut VxGi,
    id: u64,
    mesh: *const VxMesh,
) -> VxStatus {
    guard(|| {
        let mesh = read_mesh(mesh)?;
        attempt(gi, |gi| gi.update_mesh(key(id), &mesh))
    })
}

/// Frees a mesh that has no instances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_remove_mesh(gi: *mut VxGi, id: u64) -> VxStatus {
    guard(|| attempt(gi, |gi| gi.remove_mesh(key(id))))
}

/// Resamples a material for the voxels. Either image may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_add_material(
    gi: *mut VxGi,
    material: *const VxMaterial,
    base_color: *const VxImage,
    emission: *const VxImage,
    id: *mut u64,
) -> VxStatus {
    give(id, || {
        let material = read_material(material, base_color, emission)?;
        attempt(gi, |gi| gi.add_material(&material).map(number))
    })
}

/// Replaces a material in all its instances. Images that it already has cost nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_update_material(
    gi: *mut VxGi,
    id: u64,
    material: *const VxMaterial,
    base_color: *const VxImage,
    emission: *const VxImage,
) -> VxStatus {
    guard(|| {
        let material = read_material(material, base_color, emission)?;
        attempt(gi, |gi| gi.update_material(key(id), &material))
    })
}

/// Shows a 2D texture of linear values from 0 to 1 in place of a material's emission image, or else
/// of its base colour's. Call it whenever the texture has changed. `vx_gi_update_material` ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_copy_texture(
    gi: *mut VxGi,
    material: u64,
    is_emission: bool,
    texture: u32,
) -> VxStatus {
    guard(|| {
        let source = handle(gi)?.shared.queue().texture(texture)?;
        let slot = if is_emission { gi::TextureSlot::Emission } else { gi::TextureSlot::BaseColor };
        attempt(gi, |gi| gi.copy_texture(key(material), slot, source))
    })
}

/// Frees a material that has no instances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_remove_material(gi: *mut VxGi, id: u64) -> VxStatus {
    guard(|| attempt(gi, |gi| gi.remove_material(key(id))))
}

/// Places a mesh in the world. There is no static or dynamic kind: what rests costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_add_instance(
    gi: *mut VxGi,
    mesh: u64,
    material: u64,
    transform: *const VxTransform,
    id: *mut u64,
) -> VxStatus {
    give(id, || {
        let transform = input(transform)?.into();
        attempt(gi, |gi| gi.add_instance(key(mesh), key(material), transform).map(number))
    })
}

/// Moves an instance. Giving the same transform again costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_transform(
    gi: *mut VxGi,
    id: u64,
    transform: *const VxTransform,
) -> VxStatus {
    guard(|| {
        let transform = input(transform)?.into();
        attempt(gi, |gi| gi.set_transform(key(id), transform))
    })
}

/// Skins and morphs an instance of a mesh that has a rig, on the GPU. Each joint is an affine matrix
/// from the mesh's space to the instance's: its transform times its inverse bind matrix. With no
/// joints the mesh is not skinned, and a missing weight is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_pose(
    gi: *mut VxGi,
    id: u64,
    joints: *const VxMat4,
    joint_count: usize,
    morph_weights: *const f32,
    morph_weight_count: usize,
) -> VxStatus {
    guard(|| {
        let (joints, VxGi { shared, gi, pose, .. }) =
            (items(joints, joint_count)?, handle_mut(gi)?);
        pose.joints.clear();
        pose.joints.extend(joints.iter().map(|&joint| Affine3A::from_mat4(joint.into())));
        items(morph_weights, morph_weight_count)?.clone_into(&mut pose.morph_weights);
        Ok(shared.with_world(gi, |gi| gi.set_pose(key(id), pose))?)
    })
}

/// Sets an instance's layers, role and strength of emission.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_instance_controls(
    gi: *mut VxGi,
    id: u64,
    controls: *const VxInstanceControls,
) -> VxStatus {
    guard(|| {
        let controls = input(controls)?.into();
        attempt(gi, |gi| gi.set_instance_controls(key(id), controls))
    })
}

/// Takes an instance out of the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_remove_instance(gi: *mut VxGi, id: u64) -> VxStatus {
    guard(|| attempt(gi, |gi| gi.remove_instance(key(id))))
}

/// Adds a light.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_add_light(
    gi: *mut VxGi,
    light: *const VxLight,
    id: *mut u64,
) -> VxStatus {
    give(id, || {
        let light = Light::from(&input(light)?);
        attempt(gi, |gi| gi.add_light(&light).map(number))
    })
}

/// Changes a light. Giving the same light again costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_update_light(
    gi: *mut VxGi,
    id: u64,
    light: *const VxLight,
) -> VxStatus {
    guard(|| {
        let light = Light::from(&input(light)?);
        attempt(gi, |gi| gi.update_light(key(id), &light))
    })
}

/// Sets a light's layers and strength, which stay through `vx_gi_update_light`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_light_controls(
    gi: *mut VxGi,
    id: u64,
    controls: *const VxLightControls,
) -> VxStatus {
    guard(|| {
        let controls = input(controls)?.into();
        attempt(gi, |gi| gi.set_light_controls(key(id), controls))
    })
}

/// Takes a light out of the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_remove_light(gi: *mut VxGi, id: u64) -> VxStatus {
    guard(|| attempt(gi, |gi| gi.remove_light(key(id))))
}

/// Replaces all lights, for a host that keeps a list and no identifiers. Keep their order from
/// frame to frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_lights(
    gi: *mut VxGi,
    lights: *const VxLight,
    count: usize,
) -> VxStatus {
    guard(|| {
        let (given, VxGi { shared, gi, lights, .. }) = (items(lights, count)?, handle_mut(gi)?);
        lights.clear();
        lights.extend(given.iter().map(Light::from));
        Ok(shared.with_world(gi, |gi| gi.set_lights(lights))?)
    })
}

/// Replaces the sky, which starts black, with an equirectangular image of radiance. Its first row
/// is straight up, and its middle lies along -z with +x to the right. One texel is a uniform sky.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_sky(
    gi: *mut VxGi,
    width: u32,
    height: u32,
    radiance: *const VxVec3,
) -> VxStatus {
    guard(|| {
        let size = UVec2::new(width, height);
        let sky = match items(radiance, size.as_usizevec2().element_product())? {
            &[uniform] => Sky::uniform(uniform.into()),
            texels => Sky::equirectangular(size, bytemuck::cast_slice(texels))?,
        };
        with(gi, |gi| gi.set_sky(sky))
    })
}

/// Sets the factor on all results, which are half floats. Changing it keeps all history.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_exposure(gi: *mut VxGi, exposure: f32) -> VxStatus {
    guard(|| attempt(gi, |gi| gi.set_exposure(exposure)))
}

/// Adds the voxels that `vx_bake` made, in place of any earlier bake. Do not add their instances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_set_baked(
    gi: *mut VxGi,
    bytes: *const u8,
    count: usize,
) -> VxStatus {
    guard(|| {
        let baked = Baked::from_bytes(items(bytes, count)?)?;
        with(gi, |gi| gi.set_baked(&baked))
    })
}

/// In the update mode that waits for a request, has the next update voxelize what has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_request_revoxelize(gi: *mut VxGi) -> VxStatus {
    guard(|| with(gi, Gi::request_revoxelize))
}

/// Tells how long the GPU took over one frame's passes `gi.*` and `fx.*`, for the settings'
/// `time_budget`. Call it once for each frame that was timed, however late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_report_time(gi: *mut VxGi, milliseconds: f32) -> VxStatus {
    guard(|| with(gi, |gi| gi.report_time(milliseconds)))
}

/// Forgets all light, as after loading another level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_reset(gi: *mut VxGi) -> VxStatus {
    guard(|| with(gi, Gi::reset))
}

/// Plans one frame's work on the world, for `count` cameras. Detail is finest around each, or around
/// what it looks at if it is orthographic or has a long lens. Keep their order from frame to frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_update_for(
    gi: *mut VxGi,
    viewpoints: *const VxViewpoint,
    count: usize,
) -> VxStatus {
    guard(|| {
        let given = items(viewpoints, count)?;
        let VxGi { shared, gi, viewpoints, .. } = handle_mut(gi)?;
        viewpoints.clear();
        viewpoints.extend(given.iter().map(|it| Viewpoint {
            world_from_view: it.world_from_view.into(),
            clip_from_view: it.clip_from_view.into(),
        }));
        Ok(shared.with_world(gi, |gi| gi.update_for(viewpoints))?)
    })
}

/// A viewpoint that makes detail finest around a point that you choose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_viewpoint_at(
    focus: *const VxDVec3,
    viewpoint: *mut VxViewpoint,
) -> VxStatus {
    give(viewpoint, || {
        let Viewpoint { world_from_view, clip_from_view } = Viewpoint::at(input(focus)?.into());
        Ok(VxViewpoint {
            world_from_view: bytemuck::cast(world_from_view.to_cols_array()),
            clip_from_view: clip_from_view.into(),
        })
    })
}

/// As `vx_gi_update_for`, with detail finest around one point that you choose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_update(gi: *mut VxGi, focus: *const VxDVec3) -> VxStatus {
    guard(|| {
        let focus = input(focus)?.into();
        attempt(gi, |gi| gi.update(focus))
    })
}

/// Plans the lighting of one view, after an update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_gather(
    gi: *mut VxGi,
    view: *mut VxView,
    frame: *const VxFrame,
    lighting: *mut VxLighting,
) -> VxStatus {
    give(lighting, || {
        let VxView { shared, view } = handle_mut(view)?;
        shared.require_same(&handle(gi)?.shared)?;
        let frame = input(frame)?.resolve(&mut shared.queue())?;
        let lit = attempt(gi, |gi| gi.gather(view, &frame))?;
        let mut queue = shared.queue();
        Ok(VxLighting {
            diffuse: queue.number(Some(lit.diffuse))?,
            specular: queue.number(lit.specular)?,
            occlusion: queue.number(lit.occlusion)?,
            shadows: queue.number(lit.shadows)?,
            fog: queue.number(lit.fog)?,
        })
    })
}

/// Plans a picture of the voxels as rays meet them, after an update. `colors` is a `VxVoxelColors`,
/// and levels finer than `least_level` are left out. The frame gives only the camera and the size
/// of `target`, an RGBA texture of half floats that kernels can write.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_draw_voxels(
    gi: *mut VxGi,
    frame: *const VxFrame,
    colors: u32,
    least_level: u32,
    target: u32,
) -> VxStatus {
    guard(|| {
        let (VxGi { shared, gi, .. }, frame) = (handle(gi)?, input(frame)?);
        let colors = match choice(colors)? {
            VxVoxelColors::Albedo => VoxelColors::Albedo,
            VxVoxelColors::Level => VoxelColors::Level,
            VxVoxelColors::Distance => VoxelColors::Distance,
        };
        let camera = (frame.world_from_view.into(), frame.clip_from_view.into());
        let target = (shared.queue().texture(target)?, frame.size()?);
        let view = VoxelView { colors, least_level };
        Ok(view.draw(&mut shared.plan(), gi, camera, target)?)
    })
}

/// The state after the last update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_stats(gi: *mut VxGi, stats: *mut VxStats) -> VxStatus {
    give(stats, || {
        let VxGi { shared, gi, .. } = handle(gi)?;
        let (stats, (pyramid, bounds)) = (gi.stats(), gi.pyramid().unzip());
        let Overflow { surfels, reach, clipmaps, bricks, textures, .. } = stats.overflow;
        Ok(VxStats {
            reference: gi.reference().into(),
            pyramid_bounds: bounds.map(Into::into).unwrap_or_default(),
            voxel_size: stats.voxel_size,
            bytes: stats.bytes,
            levels: stats.levels,
            voxelized_bricks: stats.voxelized_bricks,
            pyramid: shared.queue().number(pyramid)?,
            settled: gi.is_settled(),
            overflow: VxOverflow { surfels, reach, clipmaps, bricks, textures },
            clipmaps: stats.clipmaps,
            effort: stats.effort,
        })
    })
}

/// Writes the resource for each of the `count` slots of `vx_lighting_describe`, as of the last
/// update. It is 0 for a sampler, and for what the settings leave out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_gi_bindings(
    gi: *mut VxGi,
    resources: *mut u32,
    count: usize,
) -> VxStatus {
    guard(|| {
        let (VxGi { shared, gi, .. }, slots) = (handle(gi)?, Described::lighting()?.slots());
        require(count == slots.len(), "there must be room for one resource a slot")?;
        output(resources)?;
        // A reset leaves the list naming what it freed.
        let offered = if gi.stats().levels == 0 { &[] } else { gi.bindings() };
        for (index, (name, _)) in slots.enumerate() {
            let found = offered.iter().rfind(|(offered, _)| *offered == name);
            let resource = found.map(|&(_, resource)| resource);
            let resource = resource.filter(|resource| !matches!(resource, Resource::Sampler(_)));
            resources.add(index).write(shared.queue().number(resource)?);
        }
        Ok(())
    })
}

/// A view with no history.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_view_create(
    context: *mut VxContext,
    view: *mut *mut VxView,
) -> VxStatus {
    create(view, || Ok(VxView { shared: handle(context)?.0.clone(), view: View::new() }))
}

/// Destroys a view. The next list frees its textures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_view_destroy(view: *mut VxView) {
    destroy(view);
}

/// Forgets earlier frames, for a camera cut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_view_reset(view: *mut VxView) -> VxStatus {
    guard(|| handle_mut(view).map(|view| view.view.reset()))
}

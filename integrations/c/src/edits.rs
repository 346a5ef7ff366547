//! Editing a world's meshes, materials, instances, lights and sky.

use slotmap::{Key, KeyData};
use voxlight::gi::{self, Baked, Sky};
use voxlight::glam::{Affine3A, UVec2};
use voxlight::scene::Light;

use crate::boundary::{VxStatus, give, guard, handle, handle_mut, input, items};
use crate::controls::{VxInstanceControls, VxLightControls};
use crate::gi::{VxGi, attempt, with};
use crate::math::{VxMat4, VxTransform, VxVec3};
use crate::scene::{VxImage, VxLight, VxMaterial, VxMesh, read_material, read_mesh};

fn key<K: Key>(id: u64) -> K {
    KeyData::from_ffi(id).into()
}

fn number(key: impl Key) -> u64 {
    key.data().as_ffi()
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

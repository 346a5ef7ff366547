//! Meshes, materials and lights as the host gives them.

use std::sync::Arc;

use bytemuck::CheckedBitPattern;
use voxlight::glam::{Affine2, UVec2};
use voxlight::scene::{
    AlphaMode, Image, Influences, Instance, Light, LightKind, Material, Mesh, MorphTarget, Scene,
    SecondUvs, Texture, Wrap,
};

use crate::boundary::{
    Result, VxStatus, create, destroy, give, handle, handle_mut, input, items, require,
};
use crate::math::{VxDVec3, VxTransform, VxVec2, VxVec3, VxVec4};

/// Indexed triangles. The front of triangle a, b, c faces along the cross product of b - a and
/// c - a: counter-clockwise on right-handed axes, and clockwise on left-handed ones.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxMesh {
    /// One for each vertex.
    pub positions: *const VxVec3,
    /// Unit normals, or null.
    pub normals: *const VxVec3,
    /// Texture coordinates, or null. v is 0 at an image's first row.
    pub uvs: *const VxVec2,
    /// Factors on the material's base colour, or null.
    pub colors: *const VxVec4,
    /// How many vertices there are.
    pub vertex_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    /// How many indices there are.
    pub index_count: usize,
    /// Its skin and morph targets, or null.
    pub rig: *const VxRig,
    /// A second set of texture coordinates, for emission, or null.
    pub second_uvs: *const VxVec2,
}

/// What deforms a mesh under `vx_gi_set_pose`: morph targets, and then a skin. A count may be 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxRig {
    /// Four indices into a pose's joints for each vertex, one set after another.
    pub joints: *const u16,
    /// The weights of each four. A vertex's positive ones are scaled to sum to 1.
    pub weights: *const VxVec4,
    /// How many sets of four joints each vertex has.
    pub influence_sets: usize,
    /// What a weight of 1 adds to each position, one target after another.
    pub morph_deltas: *const VxVec3,
    /// How many morph targets there are.
    pub morph_targets: usize,
}

/// What a material's alpha means.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxAlphaMode {
    /// Nothing.
    Opaque,
    /// There is a hole where it is below the cutoff.
    Mask,
    /// It is the share of the surface that is there.
    Blend,
}

/// What a texture coordinate outside 0 to 1 reads.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxWrap {
    /// The image again.
    Repeat,
    /// The edge texel.
    Clamp,
    /// The image again, flipped each time.
    Mirror,
}

/// As much of a material as voxels keep. Each colour multiplies its image.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxMaterial {
    /// Linear colour and alpha.
    pub base_color: VxVec4,
    /// Emitted radiance.
    pub emission: VxVec3,
    /// What alpha means.
    pub alpha_mode: VxAlphaMode,
    /// The cutoff of a mask.
    pub alpha_cutoff: f32,
    /// Multiplies the mesh's texture coordinates.
    pub uv_scale: VxVec2,
    /// Is then added to them.
    pub uv_offset: VxVec2,
    /// Wrapping along u.
    pub wrap_u: VxWrap,
    /// Wrapping along v.
    pub wrap_v: VxWrap,
    /// Whether the back emits too.
    pub double_sided: bool,
    /// Whether the emission image lies on the mesh's `second_uvs`, which are neither scaled nor offset.
    pub emission_on_second_uvs: bool,
    /// The share of light that passes straight through, tinted by the base colour: 1 for glass.
    pub transmission: f32,
    /// The share of the rest that scatters out of the other side, as in a leaf or a lampshade.
    pub diffuse_transmission: f32,
    /// The linear tint of that light.
    pub diffuse_transmission_color: VxVec3,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// Perceptual roughness, the square root of GGX's alpha.
    pub roughness: f32,
    /// Scales a dielectric's reflection: 0 makes it purely Lambertian, and 1 is usual. Glass has 1.
    pub specular: f32,
}

/// The shape of a light.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxLightKind {
    /// Infinitely far away, like the sun.
    Directional,
    /// Equal in all directions.
    Point,
    /// A cone.
    Spot,
    /// A glowing ball. From outside it is as bright as a point, and its shadows are soft.
    Sphere,
    /// A panel that glows evenly on the side that `direction` points out of.
    Rectangle,
}

/// A light that is no mesh: it cannot be seen, and blocks nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxLight {
    /// Its shape.
    pub kind: VxLightKind,
    /// The irradiance on a facing surface: at one metre, for all but a directional light. For a
    /// rectangle that is its radiance times its area.
    pub intensity: VxVec3,
    /// Where it is, unless it is directional.
    pub position: VxDVec3,
    /// The direction in which its light travels.
    pub direction: VxVec3,
    /// The distance at which it has faded to nothing, or 0 if there is none.
    pub range: f32,
    /// The half-angle within which a spot is at full strength, in radians.
    pub inner_angle: f32,
    /// The half-angle at which a spot reaches zero, in radians.
    pub outer_angle: f32,
    /// A sphere's, in metres.
    pub radius: f32,
    /// From a rectangle's centre to the middle of an edge, at right angles to `direction`.
    pub half_width: VxVec3,
    /// The same to an adjacent edge.
    pub half_height: VxVec3,
}

/// Eight-bit texels in CPU memory. Materials that share one share the GPU's copy.
pub struct VxImage(Arc<Image>);

/// Meshes, materials and instances in CPU memory, for baking, voxelizing and stamping.
pub struct VxScene(pub(crate) Scene);

pub(crate) unsafe fn read_mesh(mesh: *const VxMesh) -> Result<Mesh> {
    unsafe fn attribute<T: CheckedBitPattern + Into<U>, U>(
        values: *const T,
        count: usize,
    ) -> Result<Vec<U>> {
        let values = items(values, if values.is_null() { 0 } else { count })?;
        Ok(values.iter().map(|&value| value.into()).collect())
    }
    let mesh = handle(mesh)?;
    let (triangles, rest) = items(mesh.indices, mesh.index_count)?.as_chunks();
    require(rest.is_empty(), "a mesh's indices must come in threes")?;
    let rig = mesh.rig.as_ref().map(|rig| read_rig(rig, mesh.vertex_count)).transpose()?;
    Ok(Mesh {
        positions: bytemuck::cast_slice(items(mesh.positions, mesh.vertex_count)?).to_vec(),
        normals: attribute(mesh.normals, mesh.vertex_count)?,
        uvs: attribute(mesh.uvs, mesh.vertex_count)?,
        second_uvs: attribute(mesh.second_uvs, mesh.vertex_count)?,
        colors: attribute(mesh.colors, mesh.vertex_count)?,
        triangles: triangles.to_vec(),
        ..rig.unwrap_or_default()
    })
}

/// A mesh that has only the skin and the morph targets.
unsafe fn read_rig(rig: &VxRig, vertices: usize) -> Result<Mesh> {
    let influences = rig.influence_sets.saturating_mul(vertices);
    let joints = items(rig.joints.cast::<[u16; 4]>(), influences)?.chunks(vertices.max(1));
    let weights = items(rig.weights, influences)?.chunks(vertices.max(1));
    let deltas = items(rig.morph_deltas, rig.morph_targets.saturating_mul(vertices))?;
    let set = |(joints, weights): (&[_], &[VxVec4])| Influences {
        joints: joints.to_vec(),
        weights: weights.iter().map(|&four| four.into()).collect(),
    };
    let target = |deltas| MorphTarget {
        positions: bytemuck::cast_slice(deltas).to_vec(),
        ..MorphTarget::default()
    };
    Ok(Mesh {
        influences: joints.zip(weights).map(set).collect(),
        morph_targets: deltas.chunks(vertices.max(1)).map(target).collect(),
        ..Mesh::default()
    })
}

pub(crate) unsafe fn read_material(
    material: *const VxMaterial,
    base_color: *const VxImage,
    emission: *const VxImage,
) -> Result<Material> {
    let material = input(material)?;
    let wrap = [material.wrap_u, material.wrap_v].map(|wrap| match wrap {
        VxWrap::Repeat => Wrap::Repeat,
        VxWrap::Clamp => Wrap::Clamp,
        VxWrap::Mirror => Wrap::Mirror,
    });
    let transform = Affine2::from_translation(material.uv_offset.into())
        * Affine2::from_scale(material.uv_scale.into());
    let texture = |VxImage(image): &VxImage, transform| Texture {
        wrap,
        transform,
        ..Texture::new(image.clone())
    };
    let second_uvs =
        SecondUvs { emission: material.emission_on_second_uvs, ..SecondUvs::default() };
    let emission_transform = if second_uvs.emission { Affine2::IDENTITY } else { transform };
    Ok(Material {
        base_color: material.base_color.into(),
        base_color_texture: base_color.as_ref().map(|image| texture(image, transform)),
        emission: material.emission.into(),
        emission_texture: emission.as_ref().map(|image| texture(image, emission_transform)),
        alpha_mode: match material.alpha_mode {
            VxAlphaMode::Opaque => AlphaMode::Opaque,
            VxAlphaMode::Mask => AlphaMode::Mask(material.alpha_cutoff),
            VxAlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: material.double_sided,
        second_uvs,
        metallic: material.metallic,
        roughness: material.roughness,
        specular: if material.transmission > 0.0 { 1.0 } else { material.specular },
        transmission: material.transmission,
        diffuse_transmission: material.diffuse_transmission,
        diffuse_transmission_color: material.diffuse_transmission_color.into(),
        ..Material::default()
    })
}

impl From<&VxLight> for Light {
    fn from(light: &VxLight) -> Self {
        let &VxLight { inner_angle, outer_angle, range, radius, .. } = light;
        Self {
            kind: match light.kind {
                VxLightKind::Directional => LightKind::Directional,
                VxLightKind::Point => LightKind::Point,
                VxLightKind::Spot => LightKind::Spot { inner_angle, outer_angle },
                VxLightKind::Sphere => LightKind::Sphere { radius },
                VxLightKind::Rectangle => LightKind::Rectangle {
                    half_sides: [light.half_width.into(), light.half_height.into()],
                },
            },
            position: light.position.into(),
            range: if range == 0.0 { f32::INFINITY } else { range },
            ..Self::directional(light.direction.into(), light.intensity.into())
        }
    }
}

/// A white, opaque, Lambertian material that emits nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_material_default(material: *mut VxMaterial) -> VxStatus {
    give(material, || {
        Ok(VxMaterial {
            base_color: Material::default().base_color.into(),
            emission: VxVec3::default(),
            alpha_mode: VxAlphaMode::Opaque,
            alpha_cutoff: 0.5,
            uv_scale: VxVec2 { x: 1.0, y: 1.0 },
            uv_offset: VxVec2::default(),
            wrap_u: VxWrap::Repeat,
            wrap_v: VxWrap::Repeat,
            double_sided: false,
            emission_on_second_uvs: false,
            transmission: 0.0,
            diffuse_transmission: 0.0,
            diffuse_transmission_color: Material::default().diffuse_transmission_color.into(),
            metallic: 0.0,
            roughness: 1.0,
            specular: 0.0,
        })
    })
}

/// An image of `width` times `height` texels, each three sRGB bytes and linear alpha.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_image_create(
    width: u32,
    height: u32,
    texels: *const u8,
    image: *mut *mut VxImage,
) -> VxStatus {
    create(image, || {
        let size = UVec2::new(width, height);
        require(size.min_element() > 0, "an image must have texels")?;
        let texels = items(texels.cast(), size.as_usizevec2().element_product())?.to_vec();
        Ok(VxImage(Arc::new(Image { size, texels })))
    })
}

/// Destroys an image. Materials that were made with it keep it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_image_destroy(image: *mut VxImage) {
    destroy(image);
}

/// An empty scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_scene_create(scene: *mut *mut VxScene) -> VxStatus {
    create(scene, || Ok(VxScene(Scene::default())))
}

/// Destroys a scene. What was made from it does not need it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_scene_destroy(scene: *mut VxScene) {
    destroy(scene);
}

fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

/// Adds a mesh. Each kind of thing in a scene is numbered from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_scene_add_mesh(
    scene: *mut VxScene,
    mesh: *const VxMesh,
    index: *mut u32,
) -> VxStatus {
    give(index, || {
        let mesh = read_mesh(mesh)?;
        mesh.validate()?;
        Ok(push(&mut handle_mut(scene)?.0.meshes, mesh))
    })
}

/// Adds a material. Either image may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_scene_add_material(
    scene: *mut VxScene,
    material: *const VxMaterial,
    base_color: *const VxImage,
    emission: *const VxImage,
    index: *mut u32,
) -> VxStatus {
    give(index, || {
        let material = read_material(material, base_color, emission)?;
        Ok(push(&mut handle_mut(scene)?.0.materials, material))
    })
}

/// Places a mesh with a material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_scene_add_instance(
    scene: *mut VxScene,
    mesh: u32,
    material: u32,
    transform: *const VxTransform,
    index: *mut u32,
) -> VxStatus {
    give(index, || {
        let (VxScene(scene), mesh, material) =
            (handle_mut(scene)?, mesh as usize, material as usize);
        let known = mesh < scene.meshes.len() && material < scene.materials.len();
        require(known, "the instance's mesh or material is not in the scene")?;
        let transform = input(transform)?.into();
        Ok(push(&mut scene.instances, Instance { mesh, material, transform }))
    })
}

//! The core's types, from the objects that `types.ts` describes. What is absent has its default.

use std::sync::Arc;

use glam::{Affine3A, Mat4, UVec2, Vec3};
use slotmap::{DefaultKey, SlotMap};
use voxlight_gi::{
    Controls, InstanceControls, InstanceId, MaterialId, MeshId, Quality, Role, Settings, Sky,
    TextureSlot, Viewpoint, VoxelColors, VoxelSize,
};
use voxlight_scene::{
    AlphaMode, Bounds, Filter, Image, Influences, Light, LightKind, Material, Mesh, MorphTarget,
    Pose, SecondUvs, Texture, Wrap,
};

use crate::Result;
use crate::value::{Read, Value, reads};

/// Materials that share an image share the GPU's copy, and keep it when only their factors change.
pub type Images = SlotMap<DefaultKey, Arc<Image>>;

reads! {
    DefaultKey = |value| value.key();
    MeshId = |value| value.key();
    MaterialId = |value| value.key();
    InstanceId = |value| value.key();

    Quality = |value| value.choice(&[
        ("low", Self::Low),
        ("fast", Self::Fast),
        ("balanced", Self::Balanced),
        ("high", Self::High),
    ]);
    TextureSlot = |value| value.choice(&[("baseColor", Self::BaseColor), ("emission", Self::Emission)]);
    VoxelColors = |value| value.choice(&[
        ("albedo", Self::Albedo),
        ("level", Self::Level),
        ("distance", Self::Distance),
        ("radiance", Self::Radiance),
    ]);
    Role = |value| value.choice(&[
        ("bounces", Self::Bounces),
        ("blocks", Self::Blocks),
        ("receives", Self::Receives),
    ]);
    Wrap = |value| value.choice(&[
        ("repeat", Self::Repeat),
        ("clamp-to-edge", Self::Clamp),
        ("mirror-repeat", Self::Mirror),
    ]);
    Filter = |value| value.choice(&[("linear", Self::Linear), ("nearest", Self::Nearest)]);

    Bounds = |value| Ok(Self { min: value.get("min")?, max: value.get("max")? });
    Viewpoint = |value| Ok(Self {
        world_from_view: value.get("worldFromView")?,
        clip_from_view: value.get("clipFromView")?,
    });
    MorphTarget = |value| Ok(Self { positions: value.array::<f32, _>("positions")?, ..Self::default() });
    Influences = |value| Ok(Self {
        joints: value.array::<u16, _>("joints")?,
        weights: value.array::<f32, _>("weights")?,
    });
    Settings = |value| settings(value);
    Controls = |value| controls(value);
    InstanceControls = |value| instance_controls(value);
    Mesh = |value| mesh(value);
    Pose = |value| pose(value);
    Image = |value| image(value);
    Light = |value| light(value);
    Sky = |value| sky(value);
}

fn settings(value: Value) -> Result<Settings> {
    let preset = Settings::from(value.get_or("quality", Quality::default())?);
    let voxel_size = value.get::<Option<f64>>("voxelSize")?;
    Ok(Settings {
        voxel_size: voxel_size.map_or(preset.voxel_size, VoxelSize::About),
        reach: value.get_or("reach", preset.reach)?,
        bounds: value.get("bounds")?,
        time_budget: value.get("timeBudget")?,
        bounces: value.get_or("bounces", preset.bounces)?,
        reflections: value.get_or("reflections", preset.reflections)?,
        ..preset
    })
}

fn controls(value: Value) -> Result<Controls> {
    let mut controls = Controls::default();
    controls.layers = value.get_or("layers", controls.layers)?;
    controls.strength = value.get_or("strength", controls.strength)?;
    controls.ambient = value.get_or("ambient", controls.ambient)?;
    Ok(controls)
}

fn instance_controls(value: Value) -> Result<InstanceControls> {
    let mut controls = InstanceControls::default();
    controls.layers = value.get_or("layers", controls.layers)?;
    controls.role = value.get_or("role", controls.role)?;
    controls.emission = value.get_or("emission", controls.emission)?;
    Ok(controls)
}

fn mesh(value: Value) -> Result<Mesh> {
    value.get::<Value>("positions")?;
    let positions: Vec<Vec3> = value.array::<f32, _>("positions")?;
    let triangles = match value.get::<Option<Value>>("indices")? {
        Some(_) => value.array::<u32, _>("indices")?,
        None => (0..positions.len() as u32 / 3).map(|at| [0, 1, 2].map(|i| 3 * at + i)).collect(),
    };
    Ok(Mesh {
        positions,
        triangles,
        uvs: value.array::<f32, _>("uvs")?,
        second_uvs: value.array::<f32, _>("secondUvs")?,
        colors: value.array::<f32, _>("colors")?,
        influences: value.get_or("influences", Vec::new())?,
        morph_targets: value.get_or("morphTargets", Vec::new())?,
        ..Mesh::default()
    })
}

fn pose(value: Value) -> Result<Pose> {
    let joints = value.array::<f32, Mat4>("joints")?;
    Ok(Pose {
        joints: joints.into_iter().map(Affine3A::from_mat4).collect(),
        morph_weights: value.array::<f32, _>("morphWeights")?,
    })
}

fn image(value: Value) -> Result<Image> {
    let image = Image { size: UVec2::read(value)?, texels: value.array::<u8, _>("data")? };
    let is_filled = image.size.as_u64vec2().element_product() == image.texels.len() as u64;
    is_filled.then_some(image).ok_or("its size does not match its data".into())
}

fn texture(value: Value, images: &Images) -> Result<Texture> {
    let image = images.get(value.get("image")?).ok_or("that image has been removed")?;
    let plain = Texture::new(image.clone());
    Ok(Texture {
        wrap: [value.get_or("wrapU", plain.wrap[0])?, value.get_or("wrapV", plain.wrap[1])?],
        transform: value.get_or("transform", plain.transform)?,
        filter: value.get_or("filter", plain.filter)?,
        ..plain
    })
}

pub fn material(value: Value, images: &Images) -> Result<Material> {
    let plain = Material::default();
    let texture =
        |name| value.get::<Option<Value>>(name)?.map(|it| texture(it, images)).transpose();
    let reads_second_uvs = |name| match value.get::<Option<Value>>(name)? {
        Some(texture) => texture.get_or("secondUvs", false),
        None => Ok(false),
    };
    let alpha_mode = match value.get("alphaCutoff")? {
        _ if value.get_or("blends", false)? => AlphaMode::Blend,
        Some(cutoff) => AlphaMode::Mask(cutoff),
        None => AlphaMode::Opaque,
    };
    Ok(Material {
        base_color: value.get_or("baseColor", plain.base_color)?,
        base_color_texture: texture("baseColorTexture")?,
        emission: value.get_or("emission", plain.emission)?,
        emission_texture: texture("emissionTexture")?,
        metallic: value.get_or("metallic", plain.metallic)?,
        roughness: value.get_or("roughness", plain.roughness)?,
        metallic_roughness_texture: texture("metallicRoughnessTexture")?,
        specular: value.get_or("specular", plain.specular)?,
        transmission: value.get_or("transmission", plain.transmission)?,
        transmission_texture: texture("transmissionTexture")?,
        diffuse_transmission: value.get_or("diffuseTransmission", plain.diffuse_transmission)?,
        diffuse_transmission_color: value
            .get_or("diffuseTransmissionColor", plain.diffuse_transmission_color)?,
        alpha_mode,
        double_sided: value.get_or("doubleSided", plain.double_sided)?,
        second_uvs: SecondUvs {
            emission: reads_second_uvs("emissionTexture")?,
            metallic_roughness: reads_second_uvs("metallicRoughnessTexture")?,
            transmission: reads_second_uvs("transmissionTexture")?,
            normal: false,
        },
        ..plain
    })
}

fn light(value: Value) -> Result<Light> {
    type ReadKind = fn(Value) -> Result<LightKind>;
    let kinds: [(_, ReadKind); 5] = [
        ("directional", |_| Ok(LightKind::Directional)),
        ("point", |_| Ok(LightKind::Point)),
        ("sphere", |light| Ok(LightKind::Sphere { radius: light.get("radius")? })),
        ("spot", |light| {
            let (inner_angle, outer_angle) = (light.get("innerAngle")?, light.get("outerAngle")?);
            Ok(LightKind::Spot { inner_angle, outer_angle })
        }),
        ("rectangle", |light| {
            let half_sides = [light.get("halfWidth")?, light.get("halfHeight")?];
            Ok(LightKind::Rectangle { half_sides })
        }),
    ];
    let plain =
        Light::point(value.get_or("position", Default::default())?, value.get("intensity")?);
    Ok(Light {
        kind: value.get::<Value>("kind")?.choice(&kinds)?(value)?,
        direction: value.get_or("direction", plain.direction)?.normalize_or(plain.direction),
        range: value.get_or("range", plain.range)?,
        ..plain
    })
}

fn sky(value: Value) -> Result<Sky> {
    if let Some(radiance) = value.get("radiance")? {
        return Ok(Sky::uniform(radiance));
    }
    let texels = value.array::<f32, [f32; 4]>("data")?;
    let radiance: Vec<_> = texels.iter().map(|texel| Vec3::from_slice(texel)).collect();
    Ok(Sky::equirectangular(UVec2::read(value)?, &radiance)?)
}

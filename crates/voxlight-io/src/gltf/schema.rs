//! The parts of glTF 2.0's JSON that are read, under the specification's names.
//!
//! The `gltf` crate is not used for this: it keeps placements in `f32`, leaves the compression
//! extensions untyped, and panics on some indices that are out of range.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::Cause;

/// Declares JSON objects. A property with `= value` is optional and has that default; one with
/// `as "name"` has that name in the file.
macro_rules! objects {
    ($($name:ident { $($field:ident $(as $key:literal)?: $type:ty $(= $default:expr)?),* $(,)? })*) => {$(
        #[derive(Clone, Debug, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[serde(rename = $key)])? pub $field: $type),*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: objects!(@default $($default)?)),* }
            }
        }
    )*};
    (@default) => { Default::default() };
    (@default $value:expr) => { $value };
}

/// The default of a required index, which no list reaches.
const MISSING: usize = usize::MAX;

/// Accessor indices by attribute name.
pub(super) type Attributes = BTreeMap<String, usize>;

objects! {
    Document {
        asset: AssetInfo,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        extensions: DocumentExtensions,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }
    AssetInfo { version: String }
    DocumentExtensions { punctual as "KHR_lights_punctual": Lights }
    Scene { nodes: Vec<usize> }

    Node {
        children: Vec<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: [f64; 4] = [0.0, 0.0, 0.0, 1.0],
        scale: [f64; 3] = [1.0; 3],
        weights: Option<Vec<f64>>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        punctual as "KHR_lights_punctual": Option<NodeLight>,
        instancing as "EXT_mesh_gpu_instancing": Option<Instancing>,
        visibility as "KHR_node_visibility": Visibility,
    }
    Visibility { visible: bool = true }
    NodeLight { light: usize = MISSING }
    Instancing { attributes: Attributes }

    Mesh { primitives: Vec<Primitive>, weights: Vec<f64> }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: u32 = 4,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { draco as "KHR_draco_mesh_compression": Option<Draco> }
    Draco { buffer_view: usize = MISSING, attributes: BTreeMap<String, u32> }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }

    Camera { perspective: Option<Lens>, orthographic: Option<Lens> }
    Lens { yfov: f32, ymag: f32, znear: f32, zfar: f32 = f32::INFINITY }
    Lights { lights: Vec<Light> }
    Light {
        kind as "type": String,
        color: [f32; 3] = [1.0; 3],
        intensity: f32 = 1.0,
        range: f32 = f32::INFINITY,
        spot: Spot,
    }
    Spot { inner_cone_angle: f32, outer_cone_angle: f32 = std::f32::consts::FRAC_PI_4 }

    Animation { channels: Vec<Channel>, samplers: Vec<AnimationSampler> }
    Channel { sampler: usize = MISSING, target: Target }
    Target { node: Option<usize>, path: String, extensions: TargetExtensions }
    TargetExtensions { pointer as "KHR_animation_pointer": Pointer }
    Pointer { pointer: String }
    AnimationSampler { input: usize = MISSING, output: usize = MISSING, interpolation: Interpolation }

    Material {
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<TextureInfo>,
        occlusion_texture: Option<IgnoredAny>,
        emissive_texture: Option<TextureInfo>,
        emissive_factor: [f32; 3],
        alpha_mode: AlphaMode,
        alpha_cutoff: f32 = 0.5,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: [f32; 4] = [1.0; 4],
        base_color_texture: Option<TextureInfo>,
        metallic_factor: f32 = 1.0,
        roughness_factor: f32 = 1.0,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    MaterialExtensions {
        strength as "KHR_materials_emissive_strength": EmissiveStrength,
        specular as "KHR_materials_specular": Specular,
        glossy as "KHR_materials_pbrSpecularGlossiness": Option<SpecularGlossiness>,
        transmission as "KHR_materials_transmission": Transmission,
        translucency as "KHR_materials_diffuse_transmission": DiffuseTransmission,
        unlit as "KHR_materials_unlit": Option<IgnoredAny>,
    }
    EmissiveStrength { emissive_strength: f32 = 1.0 }
    Specular {
        specular_factor: f32 = 1.0,
        specular_texture: Option<IgnoredAny>,
        specular_color_factor: [f32; 3] = [1.0; 3],
        specular_color_texture: Option<IgnoredAny>,
    }
    Transmission { transmission_factor: f32, transmission_texture: Option<TextureInfo> }
    DiffuseTransmission {
        diffuse_transmission_factor: f32,
        diffuse_transmission_texture: Option<TextureInfo>,
        diffuse_transmission_color_factor: [f32; 3] = [1.0; 3],
        diffuse_transmission_color_texture: Option<TextureInfo>,
    }
    SpecularGlossiness {
        diffuse_factor: [f32; 4] = [1.0; 4],
        diffuse_texture: Option<TextureInfo>,
        specular_factor: [f32; 3] = [1.0; 3],
        glossiness_factor: f32 = 1.0,
        specular_glossiness_texture: Option<TextureInfo>,
    }
    TextureInfo { index: usize = MISSING, tex_coord: u32, scale: f32 = 1.0, extensions: InfoExtensions }
    InfoExtensions { transform as "KHR_texture_transform": TextureTransform }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: [f32; 2] = [1.0; 2], tex_coord: Option<u32> }
    Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    TextureExtensions { webp as "EXT_texture_webp": Source, basis as "KHR_texture_basisu": Source }
    Source { source: Option<usize> }
    Sampler { mag_filter: u32, wrap_s: u32, wrap_t: u32 }
    Image { uri: Option<String>, buffer_view: usize = MISSING }

    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        shape as "type": String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: usize = MISSING, byte_offset: usize, component_type: u32 }
    BufferView {
        buffer: usize = MISSING,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
        extensions: ViewExtensions,
    }
    ViewExtensions {
        meshopt as "EXT_meshopt_compression": Option<Meshopt>,
        ratified_meshopt as "KHR_meshopt_compression": Option<Meshopt>,
    }
    Meshopt {
        buffer: usize = MISSING,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String = "NONE".into(),
    }
    Buffer { uri: Option<String> }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    Step,
    #[default]
    Linear,
    CubicSpline,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

/// The entry that an index in the file refers to.
pub(super) fn lookup<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T, Cause> {
    list.get(index).ok_or_else(|| match index {
        MISSING => Cause::Invalid(format!("a required {kind} index is missing")),
        _ => Cause::Invalid(format!("{kind} {index} is used, but there are {}", list.len())),
    })
}

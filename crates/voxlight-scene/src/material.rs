//! Metallic-roughness materials and their textures.

use std::sync::Arc;

use glam::{Affine2, DVec4, UVec2, Vec2, Vec3, Vec4};

use crate::srgb;

/// Eight-bit RGBA texels, top row first. Their use says whether they are sRGB.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Width and height, both at least 1.
    pub size: UVec2,
    /// `size.x * size.y` texels.
    pub texels: Vec<[u8; 4]>,
}

impl Image {
    /// The mean of the texels, each as `decode` reads it.
    pub fn mean(&self, decode: impl Fn([u8; 4]) -> Vec4) -> Vec4 {
        let sum: DVec4 = self.texels.iter().map(|&texel| decode(texel).as_dvec4()).sum();
        (sum / self.texels.len().max(1) as f64).as_vec4()
    }

    /// A texel of sRGB colour and linear alpha, in linear light.
    #[inline]
    pub fn color(texel: [u8; 4]) -> Vec4 {
        let ([r, g, b, _], linear) = (texel.map(usize::from), &*srgb::LINEAR);
        Vec4::new(linear[r], linear[g], linear[b], f32::from(texel[3]) / 255.0)
    }

    /// A texel of four linear values.
    #[inline]
    pub fn values(texel: [u8; 4]) -> Vec4 {
        Vec4::from(texel.map(f32::from)) / 255.0
    }
}

/// What a texture coordinate outside 0..1 reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The edge texel.
    Clamp,
    /// The image again, flipped each time.
    Mirror,
}

impl Wrap {
    /// The coordinate from 0 to 1 that `coordinate` reads.
    pub fn apply(self, coordinate: f32) -> f32 {
        match self {
            Self::Repeat => coordinate - coordinate.floor(),
            Self::Clamp => coordinate.clamp(0.0, 1.0),
            Self::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        }
    }
}

/// How an image is magnified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// Smoothly.
    #[default]
    Linear,
    /// As squares, for palettes and pixel art.
    Nearest,
}

/// An image as a material uses it. Coordinate (0, 0) is its top left corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// The texels. Materials that share the `Arc` share the GPU's copy.
    pub image: Arc<Image>,
    /// Wrapping along u and v.
    pub wrap: [Wrap; 2],
    /// Applied to the mesh's coordinates first.
    pub transform: Affine2,
    /// How it is magnified.
    pub filter: Filter,
}

impl Texture {
    /// `image`, smooth, repeated and not transformed.
    pub fn new(image: impl Into<Arc<Image>>) -> Self {
        Self {
            image: image.into(),
            wrap: [Wrap::Repeat; 2],
            transform: Affine2::IDENTITY,
            filter: Filter::Linear,
        }
    }

    /// The texel that lies at a mesh's coordinates, or zeros if the image lacks it.
    pub fn texel(&self, uv: Vec2) -> [u8; 4] {
        let (uv, size) = (self.transform.transform_point2(uv), self.image.size);
        let wrapped = Vec2::new(self.wrap[0].apply(uv.x), self.wrap[1].apply(uv.y));
        let at = (wrapped * size.as_vec2()).as_uvec2().min(size.saturating_sub(UVec2::ONE));
        let index = at.y as usize * size.x as usize + at.x as usize;
        self.image.texels.get(index).copied().unwrap_or_default()
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// There is a hole where alpha is below this cutoff.
    Mask(f32),
    /// It is the share of the surface that is there.
    Blend,
}

/// Which of a material's textures read [`Mesh::second_uvs`](crate::Mesh::second_uvs). The base
/// colour always reads the first set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SecondUvs {
    /// [`Material::emission_texture`].
    pub emission: bool,
    /// [`Material::metallic_roughness_texture`].
    pub metallic_roughness: bool,
    /// [`Material::normal_texture`].
    pub normal: bool,
    /// [`Material::transmission_texture`].
    pub transmission: bool,
}

/// glTF's metallic-roughness material. Each factor multiplies its texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Linear colour and alpha.
    pub base_color: Vec4,
    /// sRGB colour and linear alpha.
    pub base_color_texture: Option<Texture>,
    /// Emitted radiance.
    pub emission: Vec3,
    /// sRGB.
    pub emission_texture: Option<Texture>,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// Perceptual roughness, the square root of GGX's alpha.
    pub roughness: f32,
    /// Linear, with roughness in green and metallic in blue.
    pub metallic_roughness_texture: Option<Texture>,
    /// Scales a dielectric's reflection: 0 makes it purely Lambertian.
    pub specular: f32,
    /// The share of a dielectric's diffuse reflection that passes straight through instead, tinted
    /// by the base colour: 1 for a pane of glass.
    pub transmission: f32,
    /// Linear, in red.
    pub transmission_texture: Option<Texture>,
    /// The share of a dielectric's diffuse reflection that scatters out of its other side instead,
    /// as in a leaf or a lampshade.
    pub diffuse_transmission: f32,
    /// The linear tint of that light, in place of the base colour.
    pub diffuse_transmission_color: Vec3,
    /// A tangent-space normal map.
    pub normal_texture: Option<Texture>,
    /// Scales the normal map's x and y.
    pub normal_scale: f32,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether the back emits too. Every surface reflects and blocks light on both sides.
    pub double_sided: bool,
    /// Whether a model viewer sees through its back, as glTF asks of a material that is not double
    /// sided. Light takes no notice.
    pub culls_back: bool,
    /// Whether a camera sees its base colour, whatever the light. It bounces light as any other
    /// surface does, and that colour lights nothing.
    pub unlit: bool,
    /// The textures that read the second set of coordinates.
    pub second_uvs: SecondUvs,
}

impl Default for Material {
    /// A white, rough dielectric.
    fn default() -> Self {
        Self {
            base_color: Vec4::ONE,
            base_color_texture: None,
            emission: Vec3::ZERO,
            emission_texture: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            specular: 1.0,
            transmission: 0.0,
            transmission_texture: None,
            diffuse_transmission: 0.0,
            diffuse_transmission_color: Vec3::ONE,
            normal_texture: None,
            normal_scale: 1.0,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            culls_back: false,
            unlit: false,
            second_uvs: SecondUvs::default(),
        }
    }
}

impl Material {
    /// Whether light comes out of its other side, straight on or scattered.
    pub fn transmits(&self) -> bool {
        self.transmission > 0.0 || self.diffuse_transmission > 0.0
    }

    /// A purely Lambertian surface.
    pub fn diffuse(albedo: Vec3) -> Self {
        Self { base_color: albedo.extend(1.0), specular: 0.0, ..Self::default() }
    }
}

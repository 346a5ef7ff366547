//! The textures and buffers of one view.

use glam::{UVec2, UVec4};
use voxlight_plan::{Buffer, Format, Plan, Resource, Texture, TextureDesc, shared_struct};

use super::PROBE_LANES;

shared_struct! {
    /// `Filtered` in `filtered.wgsl`, mostly as half floats.
    pub(crate) struct PackedProbe {
        surface: UVec4,
        values: UVec4,
        more: UVec4,
    }
}

shared_struct! {
    /// A ray to a sampled light.
    pub(super) struct LightRay {
        /// With nothing in the way, as RGBE.
        light: u32,
        direction: u32,
        /// As `shadow_blocker` gives it.
        blocker: u32,
    }
}

const FILTERED_BYTES: u64 = size_of::<PackedProbe>() as u64;
const LIGHT_RAYS_BYTES: u64 = size_of::<LightRay>() as u64 * PROBE_LANES as u64;
/// What every device can bind.
const MAX_BUFFER_BYTES: u64 = 128 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ProbeShape {
    /// Pixels between probes.
    pub spacing: u32,
    /// The most diffuse rays for each lane of a probe.
    pub rounds: u32,
}

impl ProbeShape {
    /// With a wider spacing if that many probes would overfill a buffer.
    pub fn new(size: UVec2, spacing: u32, rounds: u32) -> Self {
        let mut shape = Self { spacing, rounds };
        let bytes = shape.hit_bytes().max(FILTERED_BYTES).max(LIGHT_RAYS_BYTES);
        while shape.grid(size).as_u64vec2().element_product() * bytes > MAX_BUFFER_BYTES {
            shape.spacing += 1;
        }
        shape
    }

    fn grid(self, size: UVec2) -> UVec2 {
        size.map(|side| side.div_ceil(self.spacing))
    }

    fn hit_bytes(self) -> u64 {
        4 * u64::from((self.rounds + 1) * PROBE_LANES)
    }
}

/// What decides a view's textures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub size: UVec2,
    /// `None` unless gathering by rays.
    pub probes: Option<ProbeShape>,
    pub history: bool,
    pub reflections: bool,
    pub has_normals: bool,
}

/// One frame's results, and the depth and normal that they are for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Results {
    pub diffuse: Texture,
    pub specular: Texture,
    pub geometry: Texture,
}

#[derive(Debug)]
pub(super) struct Targets {
    pub shape: Shape,
    pub current: Results,
    pub earlier: Results,
    pub derived_normals: Texture,
    pub probe_surfaces: Texture,
    pub probe_starts: Texture,
    pub traced_light: Texture,
    pub narrow_light: Texture,
    pub probe_hits: Buffer,
    pub light_rays: Buffer,
    pub filtered_probes: Buffer,
    pub bytes: u64,
    all: Vec<Resource>,
}

impl Targets {
    /// A texture that the shape has no use for is one texel, so that kernels can still bind it.
    pub fn new(plan: &mut Plan, shape: Shape) -> Self {
        let (mut all, mut bytes) = (Vec::new(), 0);
        let probes = shape.probes.map(|probes| probes.grid(shape.size));
        let [probe_hits, light_rays, filtered_probes] = [
            ("probe_hits", shape.probes.map_or(0, ProbeShape::hit_bytes)),
            ("light_rays", LIGHT_RAYS_BYTES),
            ("filtered_probes", FILTERED_BYTES),
        ]
        .map(|(label, each)| {
            let count = probes.unwrap_or(UVec2::ONE).as_u64vec2().element_product();
            let buffer = plan.create_buffer(label, each * count);
            bytes += buffer.size();
            all.push(buffer.into());
            buffer
        });
        let mut create = |label, size: Option<UVec2>, format| {
            let desc = TextureDesc::image(size.unwrap_or(UVec2::ONE), format);
            bytes += desc.bytes();
            let texture = plan.create_texture(label, desc);
            all.push(texture.into());
            texture
        };
        let full = |wanted: bool| wanted.then_some(shape.size);
        let [current, earlier] = [true, shape.history].map(|wanted| Results {
            diffuse: create("diffuse", full(wanted), Format::Rgba16Float),
            specular: create("specular", full(wanted && shape.reflections), Format::Rgba16Float),
            geometry: create("geometry", full(shape.history), Format::R32Uint),
        });
        Self {
            shape,
            current,
            earlier,
            derived_normals: create(
                "derived_normals",
                full(!shape.has_normals),
                Format::Rgba16Float,
            ),
            probe_surfaces: create("probe_surfaces", probes, Format::Rgba32Uint),
            probe_starts: create("probe_starts", probes, Format::Rgba32Uint),
            traced_light: create("traced_light", probes, Format::Rgba32Uint),
            narrow_light: create("narrow_light", probes, Format::Rgba32Uint),
            probe_hits,
            light_rays,
            filtered_probes,
            bytes,
            all,
        }
    }

    pub fn free(self, plan: &mut Plan) {
        self.all.into_iter().for_each(|resource| plan.free(resource));
    }
}

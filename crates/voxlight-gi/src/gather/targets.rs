//! The textures of one view.

use glam::UVec2;
use voxlight_plan::{Format, Plan, Texture, TextureDesc};

/// What decides a view's textures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub size: UVec2,
    /// Pixels between probes; `None` unless gathering by rays.
    pub probe_spacing: Option<u32>,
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
    pub filtered_light: Texture,
    pub bytes: u64,
    all: Vec<Texture>,
}

impl Targets {
    /// A texture that the shape has no use for is one texel, so that kernels can still bind it.
    pub fn new(plan: &mut Plan, shape: Shape) -> Self {
        let (mut all, mut bytes) = (Vec::new(), 0);
        let mut create = |label, size: Option<UVec2>, format| {
            let desc = TextureDesc::image(size.unwrap_or(UVec2::ONE), format);
            bytes += desc.bytes();
            *all.push_mut(plan.create_texture(label, desc))
        };
        let full = |wanted: bool| wanted.then_some(shape.size);
        let probes =
            shape.probe_spacing.map(|spacing| shape.size.map(|side| side.div_ceil(spacing)));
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
            probe_starts: create("probe_starts", probes, Format::Rgba32Float),
            traced_light: create("traced_light", probes, Format::Rgba32Uint),
            narrow_light: create("narrow_light", probes, Format::Rgba32Uint),
            filtered_light: create("filtered_light", probes, Format::Rgba32Uint),
            bytes,
            all,
        }
    }

    pub fn free(self, plan: &mut Plan) {
        self.all.into_iter().for_each(|texture| plan.free(texture));
    }
}

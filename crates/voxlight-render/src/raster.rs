//! The visibility pass: depth, and the instance and triangle that each pixel sees.

use glam::UVec2;
use voxlight_plan::{Binding, Module, Resource, Texture, wgsl};
use voxlight_wgpu::Gpu;
use wgpu::TextureFormat;

use crate::Error;
use crate::scene::Batch;

static RASTER: Module = wgsl!("raster.wgsl");

const LABEL: &str = "raster";
const VISIBILITY_FORMAT: TextureFormat = TextureFormat::Rg32Uint;
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
const BYTES_PER_PIXEL: u64 = 8 + 4;

/// Entry points and the resources that they use, for opaque materials and for those with holes.
const VARIANTS: [(&str, &str, &[&str]); 2] = [
    ("opaque_vertex", "opaque_fragment", &["frame", "instances", "corners", "materials"]),
    (
        "holed_vertex",
        "holed_fragment",
        &[
            "frame",
            "instances",
            "corners",
            "vertices",
            "materials",
            "linear_atlas",
            "atlas_sampler",
        ],
    ),
];

/// The scene's draw calls, encoded once.
#[derive(Default)]
pub(crate) struct Draws {
    /// Each variant's pipeline and module, once a scene has needed it.
    variants: [Option<(wgpu::RenderPipeline, naga::Module)>; 2],
    bundle: Option<wgpu::RenderBundle>,
}

impl Draws {
    /// The plan that creates `bindings` has been recorded.
    pub fn encode(
        &mut self,
        gpu: &Gpu,
        batches: &[Batch],
        bindings: &[Binding],
    ) -> Result<(), Error> {
        let mut variants = Vec::new();
        for run in batches.chunk_by(|a, b| a.has_holes == b.has_holes) {
            let variant = usize::from(run[0].has_holes);
            let (vertex, fragment, names) = VARIANTS[variant];
            let (pipeline, module) = match &mut self.variants[variant] {
                Some(known) => known,
                unknown => {
                    let module = parse()?;
                    unknown
                        .insert((pipeline(&gpu.device, module.clone(), vertex, fragment), module))
                }
            };
            let used = bindings.iter().filter(|(name, _)| names.contains(name));
            variants.push((pipeline.clone(), bind_group(gpu, module, pipeline, used)?, run));
        }
        let mut draws =
            gpu.device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
                label: Some(LABEL),
                color_formats: &[Some(VISIBILITY_FORMAT)],
                depth_stencil: Some(wgpu::RenderBundleDepthStencil {
                    format: DEPTH_FORMAT,
                    depth_read_only: false,
                    stencil_read_only: true,
                }),
                sample_count: 1,
                multiview: None,
            });
        for (pipeline, group, run) in &variants {
            draws.set_pipeline(pipeline);
            draws.set_bind_group(0, group, &[]);
            for batch in run.iter().filter(|batch| !batch.corners.is_empty()) {
                draws.draw(batch.corners.clone(), batch.slots.clone());
            }
        }
        self.bundle = Some(draws.finish(&Default::default()));
        Ok(())
    }
}

pub(crate) struct Raster {
    pub visibility: Texture,
    pub depth: Texture,
    pub bytes: u64,
}

impl Raster {
    pub fn new(gpu: &mut Gpu, size: UVec2) -> Self {
        Self {
            visibility: attachment(gpu, "render.visibility", size, VISIBILITY_FORMAT),
            depth: attachment(gpu, "render.depth", size, DEPTH_FORMAT),
            bytes: BYTES_PER_PIXEL * size.as_u64vec2().element_product(),
        }
    }

    pub fn record(
        &self,
        gpu: &mut Gpu,
        draws: &Draws,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), Error> {
        let visibility = gpu.backend.view(self.visibility)?.clone();
        let depth = gpu.backend.view(self.depth)?.clone();
        let profiler = gpu.backend.profiler.as_mut();
        // Both clear to zero.
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(LABEL),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &visibility,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            timestamp_writes: profiler.and_then(|profiler| profiler.render_pass(LABEL)),
            ..Default::default()
        });
        pass.execute_bundles(&draws.bundle);
        Ok(())
    }
}

fn parse() -> Result<naga::Module, voxlight_wgpu::Error> {
    let source = RASTER.link();
    naga::front::wgsl::parse_str(&source).map_err(|error| voxlight_wgpu::Error::Kernel {
        kernel: LABEL,
        reason: error.emit_to_string(&source),
    })
}

fn attachment(gpu: &mut Gpu, label: &str, size: UVec2, format: TextureFormat) -> Texture {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let handle = Texture::external();
    gpu.backend.import_texture(handle, &texture.create_view(&Default::default()));
    handle
}

/// It culls nothing: which side is the front depends on the instance, so the vertex shader does that.
fn pipeline(
    device: &wgpu::Device,
    module: naga::Module,
    vertex: &str,
    fragment: &str,
) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
    let module =
        &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(LABEL), source });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(VISIBILITY_FORMAT.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn bind_group<'a>(
    gpu: &Gpu,
    module: &naga::Module,
    pipeline: &wgpu::RenderPipeline,
    bindings: impl Iterator<Item = &'a (&'static str, Resource)>,
) -> Result<wgpu::BindGroup, Error> {
    let mut entries = Vec::new();
    for &(name, resource) in bindings {
        let named = module
            .global_variables
            .iter()
            .filter(|(_, global)| global.name.as_deref() == Some(name));
        for slot in named.filter_map(|(_, global)| global.binding) {
            entries.push(wgpu::BindGroupEntry {
                binding: slot.binding,
                resource: gpu.backend.binding(resource)?,
            });
        }
    }
    Ok(gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(LABEL),
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    }))
}

//! All that wgpu prepares for the lighting pass, in the camera's space: albedo, normals, depth, lamps.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec4};
use voxlight_scene::{Camera, Instance, Scene};
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureUses};

const TARGET_FORMATS: [TextureFormat; 2] =
    [TextureFormat::Rgba8UnormSrgb, TextureFormat::Rgb10a2Unorm];
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    color: Vec3,
    uv: Vec2,
}

pub struct GBuffer {
    /// What the lighting pass draws to.
    pub picture: wgpu::TextureView,
    /// WGSL for `LENS`: the projection's scale across and up, and the near plane's distance.
    pub lens: String,
    targets: [wgpu::TextureView; 2],
    depth: wgpu::TextureView,
    lamps: wgpu::TextureView,
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    draws: Vec<(Range<u32>, wgpu::BindGroup)>,
}

impl GBuffer {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        scene: &Scene,
        size: UVec2,
        lamp_count: u32,
    ) -> Self {
        let aspect = size.x as f32 / size.y as f32;
        let framed = || voxlight_render::default_camera(&scene.bounds(), aspect.into());
        let camera = scene.cameras.first().copied().unwrap_or_else(framed);
        let scale = (crate::FIELD_OF_VIEW.to_radians() / 2.0).tan().recip();
        let lens =
            format!("const LENS = vec3f({scale:?}, {:?}, {:?});", scale * aspect, camera.near);
        let pipeline = pipeline(device, &(lens.clone() + include_str!("g_buffer.wgsl")));

        let upload = |size, format, bytes: &[u8]| {
            let desc = texture_desc(size, format, TextureUsages::empty());
            let texture = device.create_texture_with_data(queue, &desc, Default::default(), bytes);
            texture.create_view(&Default::default())
        };
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let material_group = |material: &voxlight_scene::Material| {
            let (size, texels) = match &material.base_color_texture {
                Some(texture) => (texture.image.size, texture.image.texels.as_flattened()),
                None => (UVec2::ONE, &[255; 4][..]),
            };
            let map = upload(size, TextureFormat::Rgba8UnormSrgb, texels);
            let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &[
                    entry(0, wgpu::BindingResource::TextureView(&map)),
                    entry(1, wgpu::BindingResource::Sampler(&sampler)),
                ],
            })
        };
        let groups: Vec<_> = scene.materials.iter().map(material_group).collect();
        let (mut vertices, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        for instance in &scene.instances {
            let (base, first) = (vertices.len() as u32, indices.len() as u32);
            vertices.extend(placed_vertices(scene, instance, &camera));
            let corners = scene.meshes[instance.mesh].triangles.as_flattened();
            indices.extend(corners.iter().map(|index| base + index));
            draws.push((first..indices.len() as u32, groups[instance.material].clone()));
        }
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        let target = |format| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
            device
                .create_texture(&texture_desc(size, format, usage))
                .create_view(&Default::default())
        };
        let lamps = scatter_lamps(scene, &camera, lamp_count);
        let picture = target(TextureFormat::Rgba8UnormSrgb);
        // wgpu does not see raw draws, and would zero a texture that it thinks is unwritten.
        let mut encoder = device.create_command_encoder(&Default::default());
        drop(encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[cleared(&picture)],
            ..Default::default()
        }));
        queue.submit([encoder.finish()]);
        Self {
            picture,
            lens,
            targets: TARGET_FORMATS.map(target),
            depth: target(DEPTH_FORMAT),
            lamps: upload(
                UVec2::new(2, lamp_count),
                TextureFormat::Rgba32Float,
                bytemuck::cast_slice(&lamps),
            ),
            vertices: buffer(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(&indices), BufferUsages::INDEX),
            pipeline,
            draws,
        }
    }

    /// In the order in which the lighting shader declares them.
    pub fn inputs(&self) -> [&wgpu::TextureView; 4] {
        [&self.targets[0], &self.targets[1], &self.depth, &self.lamps]
    }

    /// Draws the scene, and leaves each texture as the lighting pass needs it.
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &self.targets.each_ref().map(cleared),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(Default::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for (indices, group) in &self.draws {
            pass.set_bind_group(0, group, &[]);
            pass.draw_indexed(indices.clone(), 0, 0..1);
        }
        drop(pass);
        let read = self.inputs().map(|view| (view, TextureUses::RESOURCE));
        let states = read.into_iter().chain([(&self.picture, TextureUses::COLOR_TARGET)]);
        let transitions = states.map(|(view, state)| wgpu::TextureTransition {
            texture: view.texture(),
            selector: None,
            state,
        });
        encoder.transition_resources(std::iter::empty(), transitions);
    }
}

fn cleared(view: &wgpu::TextureView) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = Default::default();
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

fn texture_desc(
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, ..Default::default() },
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        dimension: wgpu::TextureDimension::D2,
        mip_level_count: 1,
        sample_count: 1,
        view_formats: &[],
    }
}

fn placed_vertices(scene: &Scene, instance: &Instance, camera: &Camera) -> Vec<Vertex> {
    let (mesh, material) = (&scene.meshes[instance.mesh], &scene.materials[instance.material]);
    let view_from_mesh = (camera.transform.inverse() * instance.transform).as_affine3a();
    let mut normals = mesh.normals.clone();
    if normals.is_empty() {
        normals.resize(mesh.positions.len(), Vec3::ZERO);
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
            triangle.iter().for_each(|&index| normals[index as usize] += (b - a).cross(c - a));
        }
    }
    let turn = view_from_mesh.matrix3.inverse().transpose();
    let vertex = |index: usize| Vertex {
        position: view_from_mesh.transform_point3(mesh.positions[index]),
        normal: (turn * normals[index]).normalize_or(Vec3::Z),
        color: (material.base_color * mesh.colors.get(index).unwrap_or(&Vec4::ONE)).truncate(),
        uv: mesh.uvs.get(index).copied().unwrap_or_default(),
    };
    (0..mesh.positions.len()).map(vertex).collect()
}

/// Each lamp's position with its squared radius, and its intensity. Together they light the
/// scene's box to about the same level whatever its size and their number.
fn scatter_lamps(scene: &Scene, camera: &Camera, count: u32) -> Vec<[Vec4; 2]> {
    let (bounds, mut random) = (scene.bounds(), fastrand::Rng::with_seed(1));
    let mut unit = || Vec3::new(random.f32(), random.f32(), random.f32());
    let area = bounds.size().length_squared() as f32 / count as f32;
    let mut lamp = || {
        let position = bounds.centre() + bounds.size() * (unit() - 0.5).as_dvec3();
        let in_view = camera.transform.inverse().transform_point3(position).as_vec3();
        [in_view.extend(0.02 * area), (0.5 * area * (0.1 + unit())).extend(0.0)]
    };
    (0..count).map(|_| lamp()).collect()
}

fn pipeline(device: &wgpu::Device, source: &str) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x2],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("g_buffer"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            buffers: &[layout],
            compilation_options: Default::default(),
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            targets: &TARGET_FORMATS.map(|format| Some(format.into())),
            compilation_options: Default::default(),
        }),
        primitive: Default::default(),
        // Depth is reversed.
        depth_stencil: Some(wgpu::DepthStencilState {
            depth_compare: Some(wgpu::CompareFunction::Greater),
            depth_write_enabled: Some(true),
            format: DEPTH_FORMAT,
            bias: Default::default(),
            stencil: Default::default(),
        }),
        multisample: Default::default(),
        cache: None,
        multiview_mask: None,
    })
}

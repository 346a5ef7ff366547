//! The program that gains the light: a deferred renderer that knows nothing of voxels.

use std::error::Error;

use voxlight::glam::{DAffine3, DVec3, Mat4, UVec2, Vec3, Vec4, vec3};
use voxlight::scene::{Material, Mesh, Scene};
use voxlight::wgpu::util::DeviceExt;
use voxlight::wgpu::{self, BufferUsages, TextureFormat};

pub const SIZE: UVec2 = UVec2::new(480, 272);
const COLOR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub scene: Scene,
    pub world_from_view: DAffine3,
    pub clip_from_view: Mat4,
    pub depth: wgpu::TextureView,
    pub normals: wgpu::TextureView,
    colors: wgpu::TextureView,
    vertices: wgpu::Buffer,
    picture: wgpu::Buffer,
    fill: wgpu::RenderPipeline,
    shade: wgpu::ComputePipeline,
}

/// An open-fronted room under a glowing panel.
fn room() -> Scene {
    let (mut scene, white) = (Scene::default(), Vec3::splat(0.75));
    for (min, max, color) in [
        ([-2.0, -0.1, -2.0], [2.0, 0.0, 2.0], white),
        ([-2.0, 2.5, -2.0], [2.0, 2.6, 2.0], white),
        ([-2.0, 0.0, -2.1], [2.0, 2.5, -2.0], white),
        ([-2.1, 0.0, -2.0], [-2.0, 2.5, 2.0], vec3(0.8, 0.2, 0.05)),
        ([2.0, 0.0, -2.0], [2.1, 2.5, 2.0], vec3(0.05, 0.3, 0.8)),
        ([-1.2, 0.0, -1.2], [-0.2, 1.2, -0.2], white),
    ] {
        scene.add(Mesh::cuboid(min.into(), max.into()), Material::diffuse(color));
    }
    let glow = Material { emission: Vec3::splat(20.0), ..Material::diffuse(white) };
    scene.add(Mesh::quad(Vec3::Y * 2.45, Vec3::X * 0.4, Vec3::Z * 0.4), glow);
    scene
}

/// Clip position, normal, and colour with glow.
fn vertices(scene: &Scene, clip_from_world: Mat4) -> Vec<[Vec4; 3]> {
    let mut vertices = Vec::new();
    for (mesh, material) in scene.meshes.iter().zip(&scene.materials) {
        let color = material.base_color.with_w(material.emission.x);
        for triangle in &mesh.triangles {
            let corners @ [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
            let normal = (b - a).cross(c - a).normalize().extend(0.0);
            vertices.extend(
                corners.map(|corner| [clip_from_world * corner.extend(1.0), normal, color]),
            );
        }
    }
    vertices
}

impl Host {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let adapter =
            pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let view_from_world =
            DAffine3::look_at_rh(DVec3::new(0.0, 1.25, 3.6), DVec3::Y * 1.25, DVec3::Y);
        let clip_from_view = Mat4::perspective_rh(0.9, SIZE.x as f32 / SIZE.y as f32, 0.1, 100.0);
        let scene = room();
        let target = |format| {
            let desc = wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: SIZE.x, height: SIZE.y, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                    | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            };
            device.create_texture(&desc).create_view(&Default::default())
        };
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        let clip_from_world = clip_from_view * Mat4::from(view_from_world.as_affine3());
        let module = &device.create_shader_module(wgpu::include_wgsl!("host.wgsl"));
        Ok(Self {
            world_from_view: view_from_world.inverse(),
            clip_from_view,
            depth: target(DEPTH),
            normals: target(COLOR),
            colors: target(COLOR),
            vertices: buffer(
                bytemuck::cast_slice(&vertices(&scene, clip_from_world)),
                BufferUsages::VERTEX,
            ),
            picture: buffer(
                &vec![0; 4 * SIZE.element_product() as usize],
                BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            ),
            fill: fill_pipeline(&device, module),
            shade: device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            }),
            scene,
            device,
            queue,
        })
    }

    pub fn draw_g_buffer(&self, encoder: &mut wgpu::CommandEncoder) {
        let cleared = |view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[cleared(&self.normals), cleared(&self.colors)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    ..Default::default()
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.fill);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.draw(0..3 * self.scene.triangle_count() as u32, 0..1);
    }

    /// Multiplies the G-buffer's colours by `diffuse_light`.
    pub fn shade(&self, encoder: &mut wgpu::CommandEncoder, diffuse_light: &wgpu::TextureView) {
        let [colors, light] = [&self.colors, diffuse_light].map(wgpu::BindingResource::TextureView);
        let resources = (0..).zip([colors, light, self.picture.as_entire_binding()]);
        let entries: Vec<_> = resources
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = &self.shade.get_bind_group_layout(0);
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.shade);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(SIZE.x / 8, SIZE.y / 8, 1);
    }

    /// Submits a frame. With no window to pace it, it waits for the GPU.
    pub fn present(&self, encoder: wgpu::CommandEncoder) -> Result<(), wgpu::PollError> {
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)
    }

    pub fn save(&self, path: &str) -> Result<(), Box<dyn Error>> {
        let (sender, receiver) = std::sync::mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(
            &self.device,
            &self.queue,
            &self.picture.slice(..),
            move |bytes| {
                sender.send(bytes.map(|bytes| bytes.to_vec())).ok();
            },
        );
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(voxlight::io::write_png(path, SIZE, receiver.recv()??.as_chunks().0)?)
    }
}

fn fill_pipeline(device: &wgpu::Device, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
    let vertex = wgpu::VertexBufferLayout {
        array_stride: size_of::<[Vec4; 3]>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[vertex],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR.into()), Some(COLOR.into())],
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

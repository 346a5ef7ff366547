//! A stand-in for an engine: it casts a small G-buffer on the CPU and reads the light back.

use glam::{DAffine3, DVec3, Mat4, UVec2, Vec3, Vec4};
use half::f16;
use voxlight_gi::{Frame, Gi, Lighting, SceneIds, Settings, View, Viewpoint};
use voxlight_plan::Texture;
use voxlight_scene::{AlphaMode, Light, Material, Scene};
use voxlight_wgpu::Gpu;

use crate::scenes::{room, scene};

pub const SIZE: UVec2 = UVec2::new(64, 36);

/// What a pixel sees.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub position: DVec3,
    pub normal: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
    pub occlusion: Vec4,
    pub shadows: Vec4,
    pub fog: Vec4,
}

/// The pixels that show a surface.
pub struct Picture(pub Vec<Seen>);

impl Picture {
    pub fn only(&self, keep: impl Fn(&Seen) -> bool) -> Self {
        let kept = Self(self.0.iter().copied().filter(keep).collect());
        assert!(!kept.0.is_empty(), "no pixel shows that part of the scene");
        kept
    }

    pub fn mean(&self) -> Vec3 {
        self.0.iter().map(|seen| seen.diffuse).sum::<Vec3>() / self.0.len() as f32
    }

    pub fn mean_of(&self, value: impl Fn(&Seen) -> f32) -> f32 {
        self.0.iter().map(value).sum::<f32>() / self.0.len() as f32
    }

    pub fn brightest(&self) -> f32 {
        self.0.iter().map(|seen| seen.diffuse.max_element()).fold(0.0, f32::max)
    }

    /// The mean difference of matching pixels, as a share of the other's mean.
    pub fn difference(&self, other: &Self) -> f32 {
        assert_eq!(self.0.len(), other.0.len());
        let pairs = self.0.iter().zip(&other.0);
        let sum: f32 = pairs.map(|(a, b)| (a.diffuse - b.diffuse).abs().element_sum()).sum();
        sum / (other.mean().element_sum() * other.0.len() as f32)
    }
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, share: f32) {
    let off = (value - expected).abs();
    assert!(off <= share * expected, "{value} is not within {share} of {expected}");
}

/// Changes a pixel's depth and normal before lighting gets them.
type Spoil = dyn Fn(&mut f32, &mut Vec4);

pub struct Rig {
    pub gpu: Gpu,
    pub gi: Gi,
    pub scene: Scene,
    pub ids: SceneIds,
    pub view: View,
    pub frame: Frame,
    /// The cameras to update for. With none, detail is finest at the frame's camera, whatever its lens.
    pub viewpoints: Vec<Viewpoint>,
    pub roughness: f32,
    pub exposure: f32,
    pub spoil: Box<Spoil>,
}

impl Rig {
    pub fn new(scene: Scene) -> Self {
        Self::with(scene, Settings::default())
    }

    pub fn with(scene: Scene, settings: Settings) -> Self {
        let gpu = Gpu::open_portable().unwrap();
        let mut gi = Gi::new(settings, gpu.backend.capabilities()).unwrap();
        let ids = gi.add_scene(&scene).unwrap();
        let lens = Mat4::perspective_infinite_reverse_rh(1.0, 16.0 / 9.0, 0.01);
        let frame = Frame::new(SIZE, Texture::external(), DAffine3::IDENTITY, lens);
        let frame = Frame { normals: Some(Texture::external()), ..frame };
        let (view, spoil) = (View::new(), Box::new(|_: &mut _, _: &mut _| {}));
        let viewpoints = Vec::new();
        Self { gpu, gi, scene, ids, view, frame, viewpoints, roughness: -1.0, exposure: 1.0, spoil }
    }

    /// Inside a sealed room with one lamp.
    pub fn lamp_room(material: Material) -> Self {
        let mut lit = scene([(room([-2.0, 0.0, -2.0], [2.0, 2.5, 2.0]), material)]);
        lit.lights.push(Light::point(DVec3::new(0.0, 1.8, 0.0), Vec3::splat(5.0)));
        let mut rig = Self::new(lit);
        rig.look([0.0, 1.2, 1.8], [0.0, 0.8, 0.0]);
        rig
    }

    pub fn look(&mut self, eye: impl Into<DVec3>, target: impl Into<DVec3>) -> &mut Self {
        let (eye, target) = (eye.into(), target.into());
        let up = if (target - eye).normalize().y.abs() > 0.99 { DVec3::Z } else { DVec3::Y };
        self.frame.world_from_view = DAffine3::look_at_rh(eye, target, up).inverse();
        self
    }

    pub fn place(&mut self, instance: usize, transform: DAffine3) {
        self.scene.instances[instance].transform = transform;
        self.gi.set_transform(self.ids.instances[instance], transform).unwrap();
    }

    pub fn remove(&mut self, instance: usize) {
        self.scene.instances.remove(instance);
        self.gi.remove_instance(self.ids.instances.remove(instance)).unwrap();
    }

    /// Runs `count` frames and returns the last.
    pub fn frames(&mut self, count: u32) -> Picture {
        self.run(count, true)
    }

    /// Gathers again from the voxels as they are, which is quick.
    pub fn gather_again(&mut self) -> Picture {
        self.run(1, false)
    }

    /// Gives the frame's textures what its camera sees.
    pub fn show(&mut self) -> Vec<(f32, Option<Seen>)> {
        let pixels = self.cast();
        let mut depths: Vec<f32> = pixels.iter().map(|pixel| pixel.0).collect();
        let normal = |seen: Seen| seen.normal.extend(self.roughness);
        let mut normals: Vec<Vec4> =
            pixels.iter().map(|pixel| pixel.1.map_or(Vec4::ZERO, normal)).collect();
        depths.iter_mut().zip(&mut normals).for_each(|(depth, normal)| (self.spoil)(depth, normal));
        self.import(self.frame.depth, wgpu::TextureFormat::R32Float, bytemuck::cast_slice(&depths));
        if let Some(texture) = self.frame.normals {
            self.import(texture, wgpu::TextureFormat::Rgba32Float, bytemuck::cast_slice(&normals));
        }
        pixels
    }

    fn run(&mut self, count: u32, update: bool) -> Picture {
        let pixels = self.show();
        self.gi.set_exposure(self.exposure).unwrap();
        let mut run_frame = || {
            if update && self.viewpoints.is_empty() {
                self.gi.update(self.frame.world_from_view.translation).unwrap();
            } else if update {
                self.gi.update_for(&self.viewpoints).unwrap();
            }
            let lighting = self.gi.gather(&mut self.view, &self.frame).unwrap();
            self.gpu.run(self.gi.plan()).unwrap();
            lighting
        };
        let lighting = (0..count).map(|_| run_frame()).reduce(|_, newer| newer).unwrap();
        let Lighting { diffuse, specular, occlusion, shadows, fog, .. } = lighting;
        let results = [Some(diffuse), specular, occlusion, shadows, fog]
            .map(|texture| texture.map_or(vec![Vec4::ZERO; pixels.len()], |t| self.read(t)));
        let lit = |(index, pixel): (usize, &(f32, Option<Seen>))| {
            let [diffuse, specular, occlusion, shadows, fog] = results.each_ref().map(|r| r[index]);
            let [diffuse, specular, glow] =
                [diffuse, specular, fog].map(|light| light.truncate() / self.exposure);
            Some(Seen {
                diffuse,
                specular,
                occlusion,
                shadows,
                fog: glow.extend(fog.w),
                ..pixel.1?
            })
        };
        Picture(pixels.iter().enumerate().filter_map(lit).collect())
    }

    /// Depth and surface for each pixel of the textures. Masked surfaces are left out.
    fn cast(&self) -> Vec<(f32, Option<Seen>)> {
        let Frame { size, viewport, world_from_view, clip_from_view, .. } = self.frame;
        let (projection, view_from_world) = (clip_from_view.as_dmat4(), world_from_view.inverse());
        let mut triangles = Vec::new();
        for instance in &self.scene.instances {
            if self.scene.materials[instance.material].alpha_mode == AlphaMode::Opaque {
                let (mesh, to_view) =
                    (&self.scene.meshes[instance.mesh], view_from_world * instance.transform);
                let corner = |index: u32| {
                    to_view.transform_point3(mesh.positions[index as usize].as_dvec3())
                };
                triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(corner)));
            }
        }
        let pixel = |index: u32| {
            let centre = UVec2::new(index % size.x, index / size.x).as_dvec2() + 0.5;
            let ndc = (centre / viewport.as_dvec2() * 2.0 - 1.0) * glam::dvec2(1.0, -1.0);
            let [a, b] =
                [0.001, 0.999].map(|depth| projection.inverse().project_point3(ndc.extend(depth)));
            let (near, far, far_depth) = if a.z > b.z { (a, b, 1.0) } else { (b, a, 0.0) };
            let direction = (far - near).normalize();
            let hits =
                triangles.iter().filter_map(|&triangle| intersect(near, direction, triangle));
            let Some((distance, normal)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return (far_depth, None);
            };
            let point = near + distance * direction;
            let normal = world_from_view.transform_vector3(normal).as_vec3();
            let position = world_from_view.transform_point3(point);
            let seen = Seen { position, normal, ..Seen::default() };
            (
                projection.project_point3(point).z as f32,
                (index % size.x < viewport.x && index / size.x < viewport.y).then_some(seen),
            )
        };
        (0..size.element_product()).map(pixel).collect()
    }

    pub fn import(&mut self, handle: Texture, format: wgpu::TextureFormat, bytes: &[u8]) {
        use wgpu::util::DeviceExt;
        let [width, height] = self.frame.size.into();
        let desc = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let texture = self.gpu.device.create_texture_with_data(
            &self.gpu.queue,
            &desc,
            Default::default(),
            bytes,
        );
        self.gpu.backend.import_texture(handle, &texture.create_view(&Default::default()));
    }

    pub fn read(&mut self, handle: Texture) -> Vec<Vec4> {
        let [width, height] = self.frame.size.into();
        let row_texels = width.next_multiple_of(32);
        let plan = self.gi.plan();
        let buffer = plan.create_buffer("texels", u64::from(8 * row_texels * height));
        self.gpu.submit(plan).unwrap();
        let texture = self.gpu.backend.view(handle).unwrap().texture();
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(8 * row_texels),
            ..Default::default()
        };
        let target =
            wgpu::TexelCopyBufferInfo { buffer: self.gpu.backend.buffer(buffer).unwrap(), layout };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        self.gpu.queue.submit([encoder.finish()]);
        let readback = plan.read_buffer(buffer, 0..buffer.size());
        plan.free(buffer);
        self.gpu.run(plan).unwrap();
        let texels: Vec<[f16; 4]> = bytemuck::pod_collect_to_vec(readback.bytes().unwrap());
        let rows = texels.chunks(row_texels as usize).flat_map(|row| &row[..width as usize]);
        rows.map(|texel| Vec4::from(texel.map(f32::from))).collect()
    }
}

/// Möller and Trumbore 1997: the distance, and the normal that faces the ray.
fn intersect(origin: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<(f64, DVec3)> {
    let (ab, ac, offset) = (b - a, c - a, origin - a);
    let scale = ab.dot(direction.cross(ac)).recip();
    let (u, v) = (offset.dot(direction.cross(ac)) * scale, direction.dot(offset.cross(ab)) * scale);
    let distance = ac.dot(offset.cross(ab)) * scale;
    let inside = u >= -1e-9 && v >= -1e-9 && u + v <= 1.0 + 1e-9 && distance > 0.0;
    inside.then(|| (distance, ab.cross(ac).normalize() * scale.signum()))
}

//! Pictures against closed forms, plain references and the path tracer.

mod detail;
mod effects;
mod faults;
mod focus;
mod furnace;
mod lifetime;
mod lights;
mod materials;
mod motion;
mod output;
mod posing;
mod rates;
mod reference;
mod scale;
mod steadiness;
mod transmission;

use std::f32::consts::PI;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{DAffine3, DVec3, UVec2, Vec2, Vec3, Vec4};
use voxlight_render::{LinearPicture, Renderer};
use voxlight_scene::{Camera, Light, Material, Mesh, Projection, Scene};
use voxlight_wgpu::Gpu;

const SIDE: u32 = 32;
const SIZE: UVec2 = UVec2::splat(SIDE);

/// One device serves all tests, so that each kernel compiles once.
fn gpu() -> MutexGuard<'static, Gpu> {
    static GPU: LazyLock<Mutex<Gpu>> = LazyLock::new(|| Gpu::open_portable().unwrap().into());
    GPU.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sees x and y from −1 to 1, from z = 1. What is above that casts shadows unseen.
fn front_camera() -> Camera {
    Camera {
        transform: DAffine3::from_translation(DVec3::Z),
        projection: Projection::Orthographic { half_height: 1.0 },
        near: 0.0,
        far: f32::INFINITY,
    }
}

/// A square that faces +Z.
fn square(centre: Vec3, half_side: f32) -> Mesh {
    Mesh::quad(centre, Vec3::X * half_side, Vec3::Y * half_side)
}

/// A square at z = 0 that just fills the view of `front_camera`.
fn wall(material: Material) -> Scene {
    let mut scene = Scene { cameras: vec![front_camera()], ..Scene::default() };
    scene.add(square(Vec3::ZERO, 1.0), material);
    scene
}

fn white() -> Material {
    Material::diffuse(Vec3::ONE)
}

fn glowing(emission: Vec3) -> Material {
    Material { emission, ..Material::diffuse(Vec3::ZERO) }
}

/// A light under which a white surface that faces it has a radiance of 1.
fn sun(direction: Vec3) -> Light {
    Light::directional(direction, Vec3::splat(PI))
}

struct Picture(Vec<Vec3>);

impl Picture {
    fn read(gpu: &mut Gpu, renderer: &Renderer) -> Self {
        Self(LinearPicture::read(gpu, renderer).unwrap().pixels)
    }

    /// The picture that has `radiance` of each pixel centre's x and y.
    fn from_fn(radiance: impl Fn(Vec2) -> Vec3) -> Self {
        let centre = |i| (Vec2::new((i % SIDE) as f32, (i / SIDE) as f32) + 0.5) / SIDE as f32;
        Self(
            (0..SIDE * SIDE)
                .map(|i| radiance((2.0 * centre(i) - 1.0) * Vec2::new(1.0, -1.0)))
                .collect(),
        )
    }

    fn mean(&self) -> Vec3 {
        self.0.iter().sum::<Vec3>() / self.0.len() as f32
    }

    fn differences(&self, other: &Self) -> impl Iterator<Item = f32> {
        self.0.iter().zip(&other.0).map(|(a, b)| (*a - *b).abs().max_element())
    }

    fn mean_difference(&self, other: &Self) -> f32 {
        self.differences(other).sum::<f32>() / self.0.len() as f32
    }

    #[track_caller]
    fn assert_is(&self, tolerance: f32, radiance: impl Fn(Vec2) -> Vec3) {
        let expected = Self::from_fn(radiance);
        for (i, difference) in self.differences(&expected).enumerate() {
            assert!(difference <= tolerance, "pixel {i} is {}, not {}", self.0[i], expected.0[i]);
        }
    }
}

/// The first frame samples pixel centres.
fn render(scene: &Scene, frames: u32) -> Picture {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    for _ in 0..frames {
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
    }
    Picture::read(gpu, &renderer)
}

/// White where `condition` holds, else black.
fn lit(condition: bool) -> Vec3 {
    Vec3::splat(condition.into())
}

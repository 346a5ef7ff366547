//! More instances than a device holds are refused before anything is built.

use glam::{UVec2, Vec3};
use voxlight::backend::Gpu;
use voxlight::gi::Gi;
use voxlight::render::Renderer;
use voxlight::scene::{Mesh, Scene};

use crate::shapes::scene_of;

fn crowd(rings: u32, count: usize) -> Scene {
    let scene = scene_of([Mesh::sphere(Vec3::ZERO, 1.0, rings)]);
    Scene { instances: vec![scene.instances[0]; count], ..scene }
}

#[test]
fn lighting_uploads_nothing_of_a_scene_that_cannot_fit() {
    let mut gi = Gi::new(Default::default(), Default::default()).unwrap();
    gi.plan().clear();
    let error = gi.add_scene(&crowd(100, 14_000)).unwrap_err().to_string();
    assert!(error.contains("instance list") && gi.plan().uploads().is_empty(), "{error}");
}

#[test]
fn the_renderer_names_its_limit_in_instances() {
    let mut gpu = Gpu::open_portable().unwrap();
    let error = Renderer::new(&mut gpu, &crowd(2, 700_000), UVec2::ONE).map(drop).unwrap_err();
    assert!(
        error.to_string().contains("700000 instances, but this device allows 699050"),
        "{error}"
    );
}

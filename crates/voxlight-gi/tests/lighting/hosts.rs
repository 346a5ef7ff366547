//! The ways in which engines differ.

use glam::{DVec3, Mat4, UVec2, Vec3, vec3};
use voxlight_gi::{Error, Quality, Settings, View};
use voxlight_scene::Light;
use voxlight_wgpu::Profiler;

use crate::rig::{Picture, Rig, SIZE, assert_near};
use crate::scenes::*;

/// A black floor under one glowing half of a wide ceiling.
pub fn half_lit(settings: Settings) -> Rig {
    let glow = voxlight_scene::Mesh::quad(vec3(3.0, 0.5, 0.0), Vec3::X * 3.0, Vec3::Z * 6.0);
    let mut rig =
        Rig::with(scene([(floor(0.0, 6.0), grey(0.0)), (glow, glowing(0.0, 1.0))]), settings);
    rig.look([0.1, 0.45, 0.3], [0.0; 3]);
    rig
}

#[track_caller]
pub fn assert_lit_by_a_half_plane(picture: &Picture) {
    let near = picture.only(|seen| seen.normal.y > 0.9 && seen.position.length() < 1.0);
    let expected = |x: f64| (0.5 + 0.5 * x / x.hypot(0.5)) as f32;
    let error: f32 =
        near.0.iter().map(|seen| (seen.diffuse.x - expected(seen.position.x)).abs()).sum();
    assert!(error / (near.0.len() as f32) < 0.03, "{}", error / near.0.len() as f32);
}

/// The viewport also shrinks by `step` pixels in every second frame.
#[track_caller]
pub fn assert_lit_under_jitter(rig: &mut Rig, frames: u32, step: u32) {
    let lens = rig.frame.clip_from_view;
    for frame in 0..frames {
        let jitter = vec3((frame % 3) as f32 - 1.0, (frame % 2) as f32 - 0.5, 0.0) / 64.0;
        rig.frame.clip_from_view = Mat4::from_translation(jitter) * lens;
        rig.frame.viewport = SIZE - frame / 2 * step;
        assert_lit_by_a_half_plane(&rig.frames(1));
    }
}

#[test]
fn every_kind_of_projection_gives_the_same_light() {
    let mut rig = half_lit(Settings::default());
    for lens in [
        Mat4::perspective_rh(1.0, 1.5, 0.01, 50.0),
        Mat4::perspective_infinite_rh(1.0, 1.5, 0.01),
        Mat4::frustum_rh(-0.002, 0.012, -0.008, 0.003, 0.01, 50.0),
        Mat4::orthographic_rh(-0.5, 0.5, -0.05, 0.05, 0.0, 5.0),
        Mat4::orthographic_rh(-0.5, 0.5, -0.05, 0.05, 5.0, 0.0),
    ] {
        rig.frame.clip_from_view = lens;
        rig.view.reset();
        assert_lit_by_a_half_plane(&rig.frames(8));
    }
}

#[test]
fn jitter_dynamic_resolution_odd_sizes_and_depth_alone_all_work() {
    let mut rig = half_lit(Settings::default());
    assert_lit_under_jitter(&mut rig, 8, 5);
    rig.frame.normals = None;
    assert_lit_by_a_half_plane(&rig.frames(4));
    rig.frame.normals = Some(voxlight_plan::Texture::external());
    for size in [UVec2::ONE, UVec2::new(17, 9), UVec2::new(65, 129)] {
        (rig.frame.size, rig.frame.viewport) = (size, size);
        assert_lit_by_a_half_plane(&rig.frames(32));
    }
}

#[test]
fn passes_that_overlap_give_the_light_of_passes_in_order() {
    let [overlapped, in_order] = [false, true].map(|times_each_pass| {
        let mut rig = Rig::lamp_room(grey(0.5));
        let mut profiler = Profiler::new(&rig.gpu.device, &rig.gpu.queue).unwrap();
        profiler.times_each_pass = times_each_pass;
        rig.gpu.backend.profiler = Some(profiler);
        rig.frame.effects.occlusion = Some(1.0);
        rig.frames(6)
    });
    assert_eq!(overlapped.difference(&in_order), 0.0);
    assert!(overlapped.0.iter().zip(&in_order.0).all(|(a, b)| a.occlusion == b.occlusion));
}

#[test]
fn two_views_share_one_world_and_keep_their_own_history() {
    let mut rig = half_lit(Settings::default());
    let mut other = View::new();
    for x in [-0.3, 0.3, -0.3, 0.3] {
        assert_lit_by_a_half_plane(&rig.look([x, 0.45, 0.3], [x, 0.0, 0.0]).frames(2));
        std::mem::swap(&mut rig.view, &mut other);
    }
}

#[test]
fn fast_keeps_no_screen_history() {
    let mut rig = half_lit(Quality::Fast.into());
    let later = rig.frames(8);
    assert_lit_by_a_half_plane(&later);
    rig.view.reset();
    assert!(rig.frames(1).difference(&later) < 0.001);
}

#[test]
fn a_skipped_plan_loses_no_update() {
    let mut rig = half_lit(Settings::default());
    for _ in 0..3 {
        rig.gi.update(DVec3::ZERO).unwrap();
    }
    assert_lit_by_a_half_plane(&rig.frames(4));
}

#[test]
fn the_scene_may_grow_between_update_and_gather() {
    let mut rig = half_lit(Settings::default());
    rig.frames(4);
    rig.gi.add_mesh(&voxlight_scene::Mesh::sphere(Vec3::ZERO, 1.0, 64)).unwrap();
    assert_lit_by_a_half_plane(&rig.gather_again());
}

#[test]
fn freeing_releases_all_gpu_memory() {
    let mut rig = half_lit(Settings { pyramid: true, irradiance: true, ..Quality::Fast.into() });
    rig.frames(2);
    rig.view.free(rig.gi.plan());
    rig.gpu.run(&mut rig.gi.free()).unwrap();
    assert_eq!(rig.gpu.backend.allocations().filter(|(label, _)| *label != "params").count(), 0);
}

#[test]
fn a_change_of_exposure_keeps_the_light() {
    let mut rig = half_lit(Settings::default());
    let before = rig.frames(16).mean().x;
    rig.exposure = 100.0;
    assert_near(rig.frames(1).mean().x, before, 0.01);
}

#[test]
fn bad_input_is_refused_or_does_not_stay() {
    let mut rig = half_lit(Settings::default());
    assert!(matches!(rig.gi.gather(&mut rig.view, &rig.frame), Err(Error::NotUpdated)));
    assert!(matches!(rig.gi.update(DVec3::NAN), Err(Error::Invalid(_))));
    assert!(rig.gi.set_lights(&[Light::point(DVec3::NAN, Vec3::ONE)]).is_err());
    assert!(
        voxlight_gi::Gi::new(Settings { cells: 50, ..Settings::default() }, Default::default())
            .is_err()
    );
    rig.gi.set_lights(&[Light::point(DVec3::Y * 0.2, Vec3::NAN)]).unwrap();
    rig.roughness = f32::NAN;
    assert_lit_by_a_half_plane(&rig.frames(8));
}

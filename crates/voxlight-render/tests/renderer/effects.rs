//! Effects in whole pictures.

use glam::{uvec2, vec3};
use voxlight_gi::{Fog, Settings};
use voxlight_render::{Effects, Show};
use voxlight_scene::{Image, Texture};

use crate::*;

fn render_with(scene: &Scene, effects: Effects, show: Show) -> Picture {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    renderer.set_sky(gpu, Vec3::Z).unwrap();
    renderer.enable_gi(gpu, scene, Settings { cells: 16, ..Settings::default() }, None).unwrap();
    renderer.set_effects(effects);
    renderer.show(show);
    for frame in 0..16 {
        if frame == 8 {
            renderer.restart_picture();
        }
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
    }
    Picture::read(gpu, &renderer)
}

/// The left (−1) or right (1) face of a groove with a right angle, so that each reflects the other.
fn groove_face(side: f32, half_height: f32) -> Mesh {
    Mesh::quad(vec3(side / 2.0, 0.0, -0.5), vec3(0.5, 0.0, side / 2.0), Vec3::Y * half_height)
}

#[test]
fn a_mirror_shows_detail_from_the_screen_and_the_sky_beyond_it() {
    // Stripes that are finer than the voxels' light.
    let texels = (0..8).map(|row| [255 * (row % 2), 0, 0, 255]).flat_map(|it| [it; 8]).collect();
    let stripes = Texture::new(Image { size: uvec2(1, 64), texels });
    let mut scene = Scene { cameras: vec![front_camera()], ..Scene::default() };
    scene.add(groove_face(-1.0, 1.0), Material { metallic: 1.0, roughness: 0.0, ..white() });
    scene.add(
        groove_face(1.0, 0.5),
        Material { emission_texture: Some(stripes), ..glowing(Vec3::X) },
    );

    let error = |reflections, show| {
        let picture = render_with(&scene, Effects { reflections, ..Effects::default() }, show);
        let whole = render_with(&scene, Effects::default(), Show::Direct);
        let at = |picture: &Picture, x: u32, y: u32| picture.0[(y * SIDE + x) as usize];
        let pixels = (2..14).flat_map(|x| (0..SIDE).map(move |y| (x, y)));
        let errors = pixels.map(|(x, y)| at(&picture, x, y).distance(at(&whole, SIDE - 1 - x, y)));
        errors.sum::<f32>() / (12 * SIDE) as f32
    };
    let (blurred, sharp) = (error(false, Show::Final), error(true, Show::Final));
    println!("the mirror's error is {blurred} blurred and {sharp} sharp");
    assert!(sharp < 0.5 * blurred, "{sharp} against {blurred}");
    assert!((error(true, Show::Specular) - sharp).abs() < 0.01);
}

#[test]
fn fog_dims_a_surface_and_adds_its_own_light() {
    let scene = Scene { lights: vec![sun(Vec3::NEG_Z)], ..wall(white()) };
    let fog = Some(Fog { indirect: false, anisotropy: 0.0, ..Fog::new(0.5) });
    let (effects, passed) = (Effects { fog, ..Effects::default() }, (-0.5f32).exp());
    let glow = (1.0 - passed) / 4.0;
    render_with(&scene, effects, Show::Fog).assert_is(0.002, |_| Vec3::splat(glow));
    render_with(&scene, effects, Show::Direct).assert_is(0.005, |_| Vec3::splat(passed + glow));
}

#[test]
fn a_sized_light_takes_its_shadow_from_the_voxels() {
    // Behind the camera, an edge hides the left half of the sky from the wall's middle.
    let lamp = Light::point(DVec3::Z, Vec3::ZERO);
    let mut scene = Scene { lights: vec![lamp, sun(Vec3::NEG_Z)], ..wall(white()) };
    scene.add(square(vec3(-1.5, 0.0, 2.0), 1.5), white());
    let effects = Effects { sun_radius: Some(0.2), ..Effects::default() };
    let expected = Picture::from_fn(|point| {
        let edge = (point.x / 2.0 / 0.2f32.tan()).clamp(-1.0, 1.0);
        Vec3::splat(0.5 + (edge.asin() + edge * (1.0 - edge * edge).sqrt()) / PI)
    });
    for show in [Show::Direct, Show::Shadow] {
        assert!(render_with(&scene, effects, show).mean_difference(&expected) < 0.025);
    }
    let hard = render_with(&scene, Effects::default(), Show::Direct);
    assert!(hard.mean_difference(&expected) > 0.06);
}

#[test]
fn two_mirrors_at_a_right_angle_show_what_is_behind_the_camera() {
    let grey_mirror =
        Material { metallic: 1.0, roughness: 0.0, ..Material::diffuse(Vec3::splat(0.5)) };
    let mut scene = Scene { cameras: vec![front_camera()], ..Scene::default() };
    for side in [-1.0, 1.0] {
        scene.add(groove_face(side, 1.0), grey_mirror.clone());
    }
    scene
        .add(square(2.0 * Vec3::Z, 1.2), Material { double_sided: true, ..glowing(4.0 * Vec3::X) });
    let red = |reflections| {
        render_with(&scene, Effects { reflections, ..Effects::default() }, Show::Final).mean().x
    };
    let (sharp, blurred) = (red(true), red(false));
    assert!((sharp - 1.0).abs() < 0.1 && blurred < 0.5, "{sharp} sharp, {blurred} blurred");
}

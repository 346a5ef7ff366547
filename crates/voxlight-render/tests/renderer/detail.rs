//! What voxels alone would lose, against the path tracer: contacts, gloss, and what mirrors show.

use glam::{uvec2, vec3};
use voxlight_gi::{Gather, Settings, VoxelSize};

use crate::reference::{assert_near, traced};
use crate::*;

fn with_voxels(size: f64) -> Settings {
    Settings { cells: 16, voxel_size: VoxelSize::Exact(size), ..Settings::default() }
}

fn gathered(scene: &Scene, settings: Settings, sky: impl Fn(&mut Gpu, &mut Renderer)) -> Picture {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    sky(gpu, &mut renderer);
    renderer.enable_gi(gpu, scene, settings, None).unwrap();
    for frame in 0..64 {
        if frame == 32 {
            renderer.restart_picture();
        }
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
    }
    Picture::read(gpu, &renderer)
}

fn white_sky(gpu: &mut Gpu, renderer: &mut Renderer) {
    renderer.set_sky(gpu, Vec3::ONE).unwrap();
}

fn no_sky(_: &mut Gpu, _: &mut Renderer) {}

fn mirror() -> Material {
    Material { metallic: 1.0, roughness: 0.0, ..white() }
}

/// A wall with four upright ribs, each 1/8 wide.
fn ribbed_wall(material: Material, depth: f32) -> Scene {
    let mut scene = wall(material.clone());
    for x in [-0.8125, -0.3125, 0.1875, 0.6875] {
        scene.add(Mesh::cuboid(vec3(x, -1.0, 0.0), vec3(x + 0.125, 1.0, depth)), material.clone());
    }
    scene
}

#[test]
fn ribs_that_are_lower_than_a_voxel_shade_their_wall() {
    let scene = ribbed_wall(Material::diffuse(Vec3::splat(0.5)), 0.125);
    let truth = traced(&scene, 256, white_sky);
    let settings = with_voxels(0.3);
    let gather = Gather::Rays { probe_rows: 135, rays: 64, history: false };
    let [with_screen, voxels_alone] = [settings, Settings { gather, ..settings }]
        .map(|settings| gathered(&scene, settings, white_sky).mean_difference(&truth));
    assert!(with_screen < 0.6 * voxels_alone, "{with_screen} against {voxels_alone}");
}

#[test]
fn ribs_that_the_voxels_hold_do_not_shade_twice() {
    let scene = ribbed_wall(Material::diffuse(Vec3::splat(0.5)), 0.25);
    let picture = gathered(&scene, with_voxels(0.04), white_sky);
    assert_near(picture.mean(), traced(&scene, 64, white_sky).mean(), 0.03);
}

#[test]
fn white_ribs_vanish_in_a_white_furnace() {
    gathered(&ribbed_wall(white(), 0.125), with_voxels(0.3), white_sky)
        .assert_is(0.03, |_| Vec3::ONE);
}

/// Where the camera's wall stands, a floor of `material` reaches away behind the camera.
fn wall_over(material: Material) -> Scene {
    let mut scene = wall(Material::diffuse(Vec3::splat(0.5)));
    scene.add(Mesh::quad(vec3(0.0, -1.0, 2.0), 2.0 * Vec3::Z, 2.0 * Vec3::X), material);
    scene
}

#[test]
fn black_varnish_bounces_what_it_mirrors() {
    let varnish = Material { roughness: 0.2, specular: 1.0, ..Material::diffuse(Vec3::ZERO) };
    let [truth, matt] = [varnish.clone(), Material::diffuse(Vec3::ZERO)]
        .map(|floor| traced(&wall_over(floor), 256, white_sky).mean());
    let picture = gathered(&wall_over(varnish), with_voxels(0.08), white_sky);
    assert_near(picture.mean() - matt, truth - matt, 0.25);
}

#[test]
fn a_metal_floor_sends_light_onward_and_not_back() {
    // A sun from behind the wall's side, or from the far end of the floor.
    let bounced = |direction: Vec3| {
        let floor = Material { roughness: 0.45, ..mirror() };
        let scene = Scene { lights: vec![sun(direction.normalize())], ..wall_over(floor) };
        let direct = render(&scene, 16).mean();
        [gathered(&scene, with_voxels(0.08), no_sky), traced(&scene, 256, no_sky)]
            .map(|picture| (picture.mean() - direct).x)
    };
    let [onward, truth] = bounced(vec3(0.0, -1.0, -1.0));
    assert!((onward / truth - 1.0).abs() < 0.25, "{onward} for {truth}");
    let [back, truth] = bounced(vec3(0.0, -1.0, 0.6));
    assert!((back - truth).abs() < 0.1 * onward, "{back} for {truth}");
}

#[test]
fn a_mirror_shows_no_cells_in_what_is_behind_the_camera() {
    let mut scene = wall(mirror());
    scene.add(square(3.0 * Vec3::Z, 1.8), white());
    scene.lights.push(Light::point(DVec3::new(-2.0, 0.0, 1.5), Vec3::splat(20.0)));
    // A cell is eight pixels wide, and its light about two thirds of the last one's.
    let picture = gathered(&scene, with_voxels(0.125), no_sky);
    let column = |x: usize| picture.0.iter().skip(x).step_by(SIDE as usize).sum::<Vec3>().x;
    for x in 1..SIDE as usize - 2 {
        let step = column(x + 1) / column(x);
        assert!((0.88..1.0).contains(&step), "a step of {step} at {x}");
    }
}

#[test]
fn a_mirror_shows_the_sky_at_its_own_resolution() {
    // Stripes of 1.4°, which the sky's table for diffuse light would blend to grey.
    let size = uvec2(1024, 512);
    let stripes: Vec<_> = (0..size.element_product()).map(|i| lit(i / 4 % 2 == 0)).collect();
    let sky = |gpu: &mut Gpu, renderer: &mut Renderer| {
        renderer.set_sky_image(gpu, size, &stripes).unwrap();
    };
    let mut scene = wall(mirror());
    scene.cameras[0].projection = Projection::Perspective { vertical_fov: 0.07 };
    scene.cameras[0].near = 0.1;
    let truth = traced(&scene, 64, sky);
    let grey = Picture::from_fn(|_| Vec3::splat(0.5)).mean_difference(&truth);
    let error = gathered(&scene, with_voxels(0.125), sky).mean_difference(&truth);
    assert!(error < 0.3 * grey, "{error}, where grey is off by {grey}");
}

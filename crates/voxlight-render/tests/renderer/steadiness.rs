//! Absolute bounds on the error and the shimmer of indirect light while a game is played.

use glam::{Quat, dvec3, vec3};
use voxlight_gi::Settings;
use voxlight_render::{LinearPicture, SHIMMER_FRAMES, Show, camera_at, mannequin, pose_mannequin};
use voxlight_scene::LightKind;

use crate::*;

const SIZE: UVec2 = UVec2::new(96, 48);
const SETTLING_FRAMES: u32 = 72;
const REFERENCE_PATHS: u32 = 256;
/// The inside of a sealed box under the floor.
const HIDDEN: DVec3 = dvec3(0.0, -1.5, 0.0);

type Motion = fn(&mut Scene, f64);

/// Each motion, with the most shimmer and the most error that it may cause.
const BOUNDS: [(&str, Motion, f32, f32); 4] = [
    ("rest", |_, _| {}, 0.005, 0.045),
    ("hidden prop", |scene, seconds| circle(scene, HIDDEN, seconds), 0.01, 0.045),
    ("hidden lamp", jerk_hidden_lamp, 0.01, 0.045),
    ("seen prop", |scene, seconds| circle(scene, dvec3(0.0, 1.5, 0.0), seconds), 0.02, 0.045),
];

/// A room with a red end and a green one, lit by a lamp. Its last instance is a small prop, which
/// lies in the sealed box with its last light.
fn room() -> Scene {
    let mut scene = Scene::default();
    let grey = || Material::diffuse(Vec3::splat(0.5));
    scene.add(Mesh::cuboid(vec3(-3.0, 0.0, -2.0), vec3(3.0, 3.0, 3.0)), grey());
    for (x, color) in [(-2.95, vec3(0.8, 0.1, 0.1)), (2.95, vec3(0.1, 0.8, 0.1))] {
        let end = Mesh::quad(vec3(x, 1.5, 0.5), Vec3::Y * 1.5, Vec3::Z * -2.5 * x.signum());
        scene.add(end, Material::diffuse(color));
    }
    scene.add(Mesh::cuboid(HIDDEN.as_vec3() - 0.8, HIDDEN.as_vec3() + 0.8), grey());
    let prop = scene.add(Mesh::cuboid(Vec3::splat(-0.05), Vec3::splat(0.05)), grey());
    scene.instances[prop].transform.translation = HIDDEN;
    let kind = LightKind::Spot { inner_angle: 0.0, outer_angle: 0.8 };
    scene.lights.push(Light::point(dvec3(-1.0, 2.3, 1.0), Vec3::splat(10.0)));
    scene.lights.push(Light { kind, ..Light::point(HIDDEN + 0.3, Vec3::ONE) });
    scene.cameras.push(camera_at(dvec3(0.0, 1.4, 2.8), dvec3(0.0, 1.1, 0.0), 0.9));
    scene
}

fn circle(scene: &mut Scene, centre: DVec3, seconds: f64) {
    let (sin, cos) = (3.0 * seconds).sin_cos();
    scene.instances.last_mut().unwrap().transform.translation = centre + 0.3 * dvec3(cos, 0.0, sin);
}

fn jerk_hidden_lamp(scene: &mut Scene, seconds: f64) {
    let angle = 2.0 * fastrand::Rng::with_seed(seconds.to_bits()).f32() - 1.0;
    scene.lights.last_mut().unwrap().direction = Quat::from_rotation_y(angle) * Vec3::NEG_Z;
}

/// Draws the diffuse indirect light of a scene in motion, at 60 frames a second.
struct Film {
    gpu: MutexGuard<'static, Gpu>,
    renderer: Renderer,
    scene: Scene,
    frame: u32,
}

impl Film {
    fn new(scene: Scene) -> Self {
        let mut gpu = gpu();
        let mut renderer = Renderer::new(&mut gpu, &scene, SIZE).unwrap();
        let settings = Settings { cells: 32, ..Settings::default() };
        renderer.enable_gi(&gpu, &scene, settings, None).unwrap();
        renderer.show(Show::Indirect);
        Self { gpu, renderer, scene, frame: 0 }
    }

    fn play(&mut self, frames: u32, motion: impl Fn(&mut Scene, f64)) -> LinearPicture {
        for _ in 0..frames {
            self.frame += 1;
            motion(&mut self.scene, f64::from(self.frame) / 60.0);
            self.renderer.update(&self.scene, &[]).unwrap();
            self.renderer.set_lights(&self.scene.lights);
            self.renderer.draw(&mut self.gpu, &self.scene.cameras[0]).unwrap();
        }
        LinearPicture::read(&mut self.gpu, &self.renderer).unwrap()
    }

    /// The picture of the scene as it is, once its light has settled.
    fn settle(&mut self) -> LinearPicture {
        self.play(SETTLING_FRAMES - 16, |_, _| {});
        self.renderer.restart_picture();
        self.play(16, |_, _| {})
    }

    fn trace_paths(mut self) -> LinearPicture {
        self.renderer.disable_gi();
        self.renderer.trace_paths(Some(&self.scene));
        self.play(REFERENCE_PATHS, |_, _| {})
    }
}

/// The mean absolute error of the chosen pixels' channels, over their mean.
fn relative_error(
    found: &LinearPicture,
    truth: &LinearPicture,
    is_chosen: impl Fn(usize) -> bool,
) -> f32 {
    let chosen = || (0..truth.pixels.len()).filter(|&index| is_chosen(index));
    assert!(chosen().count() >= 50);
    let error: Vec3 = chosen().map(|index| (found.pixels[index] - truth.pixels[index]).abs()).sum();
    error.element_sum() / chosen().map(|index| truth.pixels[index].element_sum()).sum::<f32>()
}

#[test]
fn a_still_view_stays_steady_and_true_whatever_moves() {
    let is_within = BOUNDS.map(|(name, motion, most_shimmer, most_error)| {
        let mut film = Film::new(room());
        let (early, late) = (film.play(SETTLING_FRAMES, motion), film.play(SHIMMER_FRAMES, motion));
        // Shrinking gives each pixel of the reference 4,096 paths.
        let error = relative_error(&late.shrunk(4), &film.trace_paths().shrunk(4), |_| true);
        let shimmer = early.shimmer(&late);
        println!("{name}: shimmer {shimmer}, error {error}");
        shimmer <= most_shimmer && error <= most_error
    });
    assert_eq!(is_within, [true; 4]);
}

#[test]
fn a_character_that_crosses_a_room_keeps_its_light_and_leaves_no_trail() {
    const SPEED: f64 = 5.0;
    const FRAMES: u32 = 40;
    let run = |scene: &mut Scene, seconds: f64| {
        let (&index, pose) = scene.poses.iter_mut().next().unwrap();
        pose_mannequin(seconds, pose);
        let place = DAffine3::from_translation(DVec3::X * (SPEED * seconds - 2.2));
        scene.instances[index].transform = place * DAffine3::from_rotation_y(1.57);
    };
    let mut scene = room();
    let runner = scene.add(mannequin(2000), Material::diffuse(Vec3::splat(0.8)));
    scene.poses.insert(runner, Default::default());
    // The share of each pixel that the runner covers in a frame.
    let cover = |frame: u32| {
        let mut scene = scene.clone();
        run(&mut scene, f64::from(frame) / 60.0);
        scene.lights.clear();
        *scene.materials.last_mut().unwrap() = glowing(Vec3::ONE);
        let mut film = Film::new(scene);
        film.renderer.disable_gi();
        film.renderer.show(Show::Direct);
        Vec::from_iter(film.play(8, |_, _| {}).pixels.iter().map(|pixel| pixel.x))
    };
    let (now, before) = (cover(FRAMES), [2, 4, 6, 8].map(|ago| cover(FRAMES - ago)));

    run(&mut scene, 0.0);
    let mut film = Film::new(scene);
    film.settle();
    film.frame = 0;
    let (moving, settled) = (film.play(FRAMES, run), film.settle());
    let own = relative_error(&moving, &settled, |pixel| now[pixel] > 0.99);
    let is_vacated = |pixel: usize| now[pixel] == 0.0 && before.iter().any(|it| it[pixel] > 0.5);
    let trail = relative_error(&moving, &settled, is_vacated);
    println!("the runner's light is {own} from settled, and that where it was {trail}");
    assert!(own <= 0.1, "its light lags");
    assert!(trail <= 0.05, "it leaves a trail");
}

//! A second eye, which takes diffuse light from the first.

use glam::{DVec3, Vec3, vec3};
use voxlight_gi::{Quality, Settings, Sky, View};
use voxlight_scene::Mesh;

use crate::rig::{Picture, Rig};
use crate::scenes::*;

/// Wider than a person's, so that each eye sees much that the other does not.
const APART: f64 = 0.3;

/// The roof's top sees a white sky, and the floor that shows past it sees less and less.
fn over_a_roof(settings: Settings) -> Rig {
    let roof = Mesh::quad(vec3(-2.0, 2.0, 0.0), Vec3::Z * 4.0, Vec3::X * 2.0);
    let mut rig = Rig::with(scene([(roof, grey(0.0)), (floor(0.0, 9.0), grey(0.0))]), settings);
    rig.gi.set_sky(Sky::uniform(Vec3::ONE));
    rig
}

fn look_from(rig: &mut Rig, aside: f64) -> &mut Rig {
    let eye = DVec3::new(1.0, 2.8 + aside, 0.3 + aside);
    rig.look(eye, eye + DVec3::new(-2.5, -2.8, -0.5))
}

/// Lights the rig's own view, and then puts `other` in its place to be gathered.
fn turn_to(rig: &mut Rig, other: &mut View, aside: f64) {
    look_from(rig, 0.0).frames(1);
    std::mem::swap(&mut rig.view, other);
    look_from(rig, aside);
}

fn second_eye(rig: &mut Rig, frames: u32) -> Picture {
    let mut other = View::new();
    let pictures = (0..frames).map(|_| {
        turn_to(rig, &mut other, APART);
        let picture = rig.gather_again();
        std::mem::swap(&mut rig.view, &mut other);
        picture
    });
    pictures.reduce(|_, newer| newer).unwrap()
}

#[test]
fn a_second_eye_sees_the_light_that_it_would_alone() {
    let truth = look_from(&mut over_a_roof(Settings::default()), APART).frames(64);
    for (quality, frames) in [(Quality::Balanced, 24), (Quality::Fast, 2)] {
        let alone = look_from(&mut over_a_roof(quality.into()), APART).frames(frames);
        let second = second_eye(&mut over_a_roof(quality.into()), frames);
        let on_roof = second.only(|seen| seen.position.y > 1.0);
        assert!(on_roof.0.iter().all(|seen| seen.diffuse.x > 0.97), "{quality:?}");
        let [alone, second] = [alone, second].map(|picture| picture.difference(&truth));
        assert!(second < alone + 0.005, "{quality:?}: {second} against {alone}");
    }
}

#[test]
fn only_a_near_view_whose_first_eye_is_still_there_saves_its_rays() {
    let mut rig = over_a_roof(Settings::default());
    let mut rays = |aside, frees_first| {
        let mut first = View::new();
        turn_to(&mut rig, &mut first, aside);
        if frees_first {
            first.free(rig.gi.plan());
        }
        let mut second = std::mem::take(&mut rig.view);
        rig.show();
        rig.gi.gather(&mut second, &rig.frame).unwrap();
        let works = rig.gpu.count_work(&["queue_ray"], |gpu| gpu.run(rig.gi.plan()).map(drop));
        works.unwrap().iter().map(|work| work.calls[0]).sum::<u64>()
    };
    let alone = rays(APART, true);
    assert!(rays(APART, false) < alone / 2);
    assert!(rays(4.0 * APART, false) > alone * 9 / 10);
}

//! Occlusion and soft shadows against geometry, and what all effects have in common.

use glam::{DAffine3, DVec3, Vec3, vec3};
use voxlight_gi::{Effects, Fog, Quality, ScreenLight, Settings, SizedLight};
use voxlight_plan::Command;
use voxlight_scene::Mesh;

use crate::rig::*;
use crate::scenes::*;

fn sun(angular_radius: f32) -> Option<SizedLight> {
    Some(SizedLight::Distant { direction: Vec3::NEG_Y, angular_radius })
}

#[test]
fn an_open_plane_is_unoccluded_at_any_tilt() {
    for tilt in [0.0, 0.3, 0.8] {
        let turn = DAffine3::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), tilt);
        let mut rig = Rig::new(transformed(scene([(floor(0.0, 2.0), grey(0.5))]), turn));
        rig.frame.effects.occlusion = Some(1.0);
        for seen in rig.look([0.0, 2.0, 1.0], [0.0; 3]).frames(24).0 {
            assert!(seen.occlusion.w > 0.99, "{} at tilt {tilt}", seen.occlusion);
            assert!(seen.occlusion.truncate().dot(seen.normal) > 0.98, "{}", seen.occlusion);
        }
    }
}

#[test]
fn the_foot_of_a_wall_is_half_occluded_and_its_normal_bends_away() {
    let wall = block([-0.5, 0.0, -3.0], [0.0, 4.0, 3.0]);
    for quality in [Quality::Balanced, Quality::Fast] {
        let parts = [(floor(0.0, 3.0), grey(0.5)), (wall.clone(), grey(0.5))];
        let mut rig = Rig::with(scene(parts), quality.into());
        rig.frame.effects = Effects { occlusion: Some(2.0), ..quality.into() };
        let picture = rig.look([0.3, 0.4, 0.0], [0.0; 3]).frames(24);
        let foot = picture.only(|seen| seen.normal.y > 0.9 && seen.position.x < 0.04);
        let open = foot.mean_of(|seen| seen.occlusion.w);
        println!("{quality:?}: occlusion at the foot is {open}");
        assert!((open - 0.5).abs() < 0.05, "{quality:?}: {open}");
        // The mean of a quarter sphere's cosine-weighted directions is (2, π, 0) / 3π.
        let bent = vec3(2.0, std::f32::consts::PI, 0.0).normalize();
        assert!(foot.mean_of(|seen| seen.occlusion.truncate().dot(bent)) > 0.99);
    }
}

/// The share of a disc of radius `light` that one of radius `ball` leaves in sight, `apart` from it.
fn uncovered(light: f32, ball: f32, apart: f32) -> f32 {
    let segment = |own: f32, other: f32| {
        let cosine = (apart * apart + own * own - other * other) / (2.0 * apart * own);
        let angle = cosine.clamp(-1.0, 1.0).acos();
        own * own * (angle - angle.sin() * angle.cos())
    };
    1.0 - (segment(light, ball) + segment(ball, light)) / (std::f32::consts::PI * light * light)
}

#[test]
fn a_spheres_penumbra_is_as_wide_as_geometry_predicts() {
    let (centre, radius) = (vec3(0.0, 2.0, 0.0), 0.6);
    let lamp = vec3(0.0, 4.0, 0.0);
    let parts = [(floor(0.0, 2.5), grey(0.5)), (Mesh::sphere(centre, radius, 24), grey(0.5))];
    let mut rig = Rig::new(scene(parts));
    let bulb = Some(SizedLight::Sphere { centre: lamp.into(), radius: 0.3 });
    rig.frame.effects.shadows = [sun(0.1), None, sun(0.2), bulb];
    let picture = rig.look([0.95, 1.2, 0.0], [0.95, 0.0, 0.0]).frames(48);
    // The view is longest along z, and wide enough for the suns' shadows.
    let wide = rig.look([1.2, 1.3, 0.0], [1.2, 0.0, 0.0]).frames(48);
    for (channel, picture) in [(0, &picture), (2, &picture), (3, &wide)] {
        let predicted = |seen: &Seen| {
            let [to_ball, to_lamp] = [centre, lamp].map(|it| it - seen.position.as_vec3());
            let (light, toward) = match channel {
                3 => ((0.3 / to_lamp.length()).asin(), to_lamp),
                _ => (0.1 + 0.05 * channel as f32, Vec3::Y),
            };
            uncovered(light, (radius / to_ball.length()).asin(), to_ball.angle_between(toward))
        };
        // A penumbra's area is its width times the length of its outline.
        let area = |share: &dyn Fn(&Seen) -> f32| {
            picture.mean_of(|seen| (0.05..0.95).contains(&share(seen)).into())
        };
        let ratio = area(&|seen| seen.shadows[channel]) / area(&predicted);
        let off = picture.mean_of(|seen| (seen.shadows[channel] - predicted(seen)).abs());
        println!("channel {channel}: the width is {ratio} of that predicted; mean error {off}");
        assert_near(ratio, 1.0, 0.2);
        assert!(off < 0.03, "{off}");
    }
}

#[test]
fn a_shadow_leaves_no_trail_behind_what_moves() {
    let slab = block([-0.4, 1.5, -0.4], [0.4, 1.6, 0.4]);
    let mut rig = Rig::new(scene([(floor(0.0, 2.0), grey(0.5)), (slab, grey(0.5))]));
    rig.frame.effects.shadows[0] = sun(0.005);
    let under = |picture: Picture| {
        picture.only(|seen| seen.position.length() < 0.25).mean_of(|seen| seen.shadows.x)
    };
    assert!(under(rig.look([0.0, 1.0, 0.0], [0.0; 3]).frames(40)) < 0.01);
    rig.place(1, DAffine3::from_translation(DVec3::X * 1.2));
    assert!(under(rig.frames(1)) > 0.9);
}

#[test]
fn a_new_light_and_a_new_viewport_are_right_in_their_first_frame() {
    let mut rig = Rig::new(scene([(floor(0.0, 2.0), grey(0.5))]));
    rig.frame.effects.shadows[0] = sun(0.1);
    rig.frame.effects.occlusion = Some(1.0);
    rig.look([0.0, 1.0, 0.0], [0.0; 3]).frames(60);
    rig.frame.effects.shadows[1] = sun(0.1);
    for viewport in [SIZE, (17, 9).into(), (1, 1).into(), SIZE] {
        rig.frame.viewport = viewport;
        for seen in rig.frames(1).0 {
            assert!(seen.shadows.x.min(seen.shadows.y).min(seen.occlusion.w) > 0.99, "{viewport}");
        }
    }
}

#[test]
fn effects_that_are_off_take_no_passes_and_no_memory() {
    let settings = Settings { irradiance: true, ..Settings::default() };
    let mut rig = Rig::with(scene([(floor(0.0, 1.0), grey(0.5))]), settings);
    rig.look([0.0, 1.0, 1.0], [0.0; 3]).frames(1);
    let cost = |rig: &mut Rig, effects| {
        rig.frame.effects = effects;
        rig.gi.gather(&mut rig.view, &rig.frame).unwrap();
        let commands = rig.gi.plan().commands().iter();
        let dispatches = commands.filter(|it| matches!(it, Command::Dispatch(_))).count();
        rig.gpu.run(rig.gi.plan()).unwrap();
        let allocated: u64 = rig.gpu.backend.allocations().map(|(_, bytes)| bytes).sum();
        (dispatches, rig.view.bytes(), allocated)
    };
    let before = cost(&mut rig, Effects::default());
    let picture = ScreenLight { color: rig.frame.depth, exposure: 1.0, metal: None };
    let all = Effects {
        occlusion: Some(1.0),
        shadows: [sun(0.1); 4],
        fog: Some(Fog::new(0.1)),
        reflections: Some(picture),
        ..Effects::default()
    };
    let with = cost(&mut rig, all);
    assert!(with.0 > before.0 && with.1 > before.1);
    assert_eq!(with.1 - before.1, with.2 - before.2);
    assert_eq!(cost(&mut rig, Effects::default()), before);
}

#[test]
fn effects_that_are_out_of_range_or_not_set_up_are_refused() {
    let mut rig = Rig::with(scene([(floor(0.0, 1.0), grey(0.5))]), Quality::Fast.into());
    rig.gi.update(DVec3::Y).unwrap();
    let (none, fog) = (Effects::default(), Fog { indirect: false, ..Fog::new(0.1) });
    let picture = ScreenLight { color: rig.frame.depth, exposure: 1.0, metal: None };
    for (effects, words) in [
        (Effects { occlusion: Some(0.0), ..none }, "radius"),
        (Effects { shadows: [sun(f32::NAN); 4], ..none }, "radius"),
        (Effects { fog: Some(Fog { density: -1.0, ..fog }), ..none }, "density"),
        (Effects { fog: Some(Fog { anisotropy: 1.0, ..fog }), ..none }, "anisotropy"),
        (Effects { fog: Some(Fog::new(0.1)), ..none }, "irradiance"),
        (Effects { reflections: Some(picture), ..none }, "history"),
        (Effects { rays: 0, ..none }, "rays"),
    ] {
        rig.frame.effects = effects;
        let error = rig.gi.gather(&mut rig.view, &rig.frame).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

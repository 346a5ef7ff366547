//! Doing less work: fewer pixels, and fewer rays to hold a time.

use glam::{DVec3, UVec2, Vec3, vec3};
use voxlight_gi::{Fog, Gather, Gi, Quality, Settings, SizedLight};
use voxlight_plan::{Command, Groups};
use voxlight_scene::Mesh;

use crate::hosts::{assert_lit_by_a_half_plane, assert_lit_under_jitter, half_lit};
use crate::rig::{Picture, Rig, SIZE, assert_near};
use crate::scenes::*;

/// `Low` as it is on a picture with twice its rows, scaled to the rig's.
pub fn reduced() -> Settings {
    let gather = Gather::Rays { probe_rows: 9, rays: 8, history: true };
    Settings { gather, max_rows: Some(SIZE.y / 2), ..Quality::Low.into() }
}

#[test]
fn a_reduced_picture_has_the_closed_form_under_any_host() {
    let mut rig = half_lit(reduced());
    assert_lit_by_a_half_plane(&rig.frames(24));
    assert_lit_under_jitter(&mut rig, 6, 3);
    rig.frame.normals = None;
    for size in [SIZE, UVec2::new(67, 131)] {
        (rig.frame.size, rig.frame.viewport) = (size, size);
        assert_lit_by_a_half_plane(&rig.frames(32));
    }
}

#[test]
fn enlarging_keeps_every_result_on_its_own_side_of_an_edge() {
    // The roof's top sees a white sky and the sun. The floor beneath, which shows past it, sees neither.
    let roof = Mesh::quad(vec3(-2.0, 2.0, 0.0), Vec3::Z * 4.0, Vec3::X * 2.0);
    let parts = [(roof, grey(0.0)), (floor(0.0, 9.0), grey(0.0))];
    let [whole, enlarged] = [None, reduced().max_rows].map(|max_rows| {
        let mut rig = Rig::with(scene(parts.clone()), Settings { max_rows, ..reduced() });
        rig.gi.set_sky(voxlight_gi::Sky::uniform(Vec3::ONE));
        let sun = SizedLight::Distant { direction: Vec3::NEG_Y, angular_radius: 0.01 };
        (rig.roughness, rig.frame.effects.shadows[0]) = (0.5, Some(sun));
        rig.frame.effects.occlusion = Some(4.0);
        rig.frame.effects.fog = Some(Fog { indirect: false, ..Fog::new(0.3) });
        rig.look([1.0, 2.8, 0.3], [-1.5, 0.0, -0.2]).frames(48)
    });
    let on_roof = enlarged.only(|seen| seen.position.y > 1.0);
    assert!(on_roof.0.iter().all(|seen| seen.diffuse.x > 0.97 && seen.specular.x > 0.97));
    assert!(on_roof.0.iter().all(|seen| seen.shadows.x > 0.97 && seen.occlusion.w > 0.97));
    let is_beneath = |at: DVec3| at.y < 1.0 && at.x < -1.0 && at.z.abs() < 3.0;
    let beneath = |picture: &Picture| picture.only(|seen| is_beneath(seen.position));
    assert!(beneath(&enlarged).0.iter().all(|seen| seen.shadows.x < 0.03));
    assert!(beneath(&enlarged).difference(&beneath(&whole)) < 0.1);
    for (enlarged, whole) in enlarged.0.iter().zip(&whole.0) {
        assert_near(enlarged.fog.w, whole.fog.w, 0.15);
    }
}

/// Plans a frame, and takes each of its workgroups that traces rays to last a millisecond.
fn tracing_groups(rig: &mut Rig) -> f32 {
    rig.gi.update(DVec3::ZERO).unwrap();
    rig.gi.gather(&mut rig.view, &rig.frame).unwrap();
    let groups = rig.gi.plan().commands().iter().map(|command| match command {
        Command::Dispatch(dispatch) if dispatch.kernel.name.starts_with("trace_") => {
            let Groups::Direct(groups) = dispatch.groups else { return 0 };
            groups.element_product()
        }
        _ => 0,
    });
    let time = groups.sum::<u32>() as f32;
    rig.gi.plan().clear();
    time
}

#[test]
fn a_time_budget_is_reached_by_small_steps_and_given_up_again() {
    let in_hd = |time_budget| {
        let mut rig = half_lit(Settings { time_budget, ..Settings::default() });
        (rig.frame.size, rig.frame.viewport) = (UVec2::new(1920, 1080), UVec2::new(1920, 1080));
        tracing_groups(&mut rig);
        rig
    };
    let full = tracing_groups(&mut in_hd(None));
    let mut rig = in_hd(Some(0.4 * full));
    let mut play = |slowness: f32| {
        let mut times = Vec::new();
        for frame in 0..60_usize {
            times.push(tracing_groups(&mut rig));
            // Timestamps come back late.
            frame.checked_sub(3).inspect(|&old| rig.gi.report_time(slowness * times[old]));
        }
        assert!(times.windows(2).all(|pair| (0.75..1.33).contains(&(pair[1] / pair[0]))));
        times[50..].iter().sum::<f32>() / 10.0
    };
    assert!((0.34..=0.4).contains(&(play(1.0) / full)));
    assert_eq!(play(0.2), full);
}

#[test]
fn history_outlasts_a_change_of_effort() {
    let mut rig = half_lit(Settings { time_budget: Some(1.0), ..Settings::default() });
    let mut before = rig.frames(48);
    let bytes = rig.view.bytes();
    while rig.gi.stats().effort > 0.125 {
        rig.gi.report_time(10.0);
        let now = rig.frames(1);
        assert!(now.difference(&before) < 0.005, "{}", now.difference(&before));
        before = now;
    }
    assert_lit_by_a_half_plane(&before);
    assert_eq!(rig.view.bytes(), bytes);
}

#[test]
fn budgets_of_nothing_are_refused() {
    let times = [0.0, -1.0, f32::NAN].map(|ms| Settings { time_budget: Some(ms), ..reduced() });
    for settings in times.into_iter().chain([Settings { max_rows: Some(0), ..reduced() }]) {
        assert!(Gi::new(settings, Default::default()).is_err());
    }
}

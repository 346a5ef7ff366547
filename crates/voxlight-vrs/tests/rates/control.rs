//! What runs on the CPU: the tracker, the governor, per-draw rates and the diagnosis.

use std::collections::VecDeque;

use glam::{Quat, UVec2, Vec3};
use voxlight_vrs::{
    Combiner, Gaze, GazeTracker, Governor, LayerRate, Obstacle, Rate, RateSet, Setup, Support,
    Tier, TileGrid,
};

const FRAME: f32 = 1.0 / 90.0;

fn turned(degrees: f32) -> Vec3 {
    Quat::from_rotation_y(degrees.to_radians()) * Vec3::NEG_Z
}

#[test]
fn codes_are_those_of_direct3d_and_vulkan() {
    assert_eq!(Rate::ALL.map(Rate::code), [0, 1, 4, 5, 6, 9, 10]);
    assert_eq!(RateSet::ALL.to_string(), "1x1 1x2 2x1 2x2 2x4 4x2 4x4");
    assert_eq!(RateSet::ALL.fit(UVec2::new(4, 1)), Rate::R2x1);
    assert_eq!(RateSet::BASIC.fit(UVec2::new(4, 2)), Rate::R2x2);
    assert_eq!(RateSet::from_iter([Rate::R2x1]).fit(UVec2::new(1, 4)), Rate::R1x1);
}

#[test]
fn layers_become_per_draw_rates() {
    let characters = LayerRate::AtMost(Rate::R2x2);
    assert_eq!(characters.per_draw(Rate::R1x1, RateSet::ALL), Rate::R1x1);
    assert_eq!(characters.per_draw(Rate::R4x4, RateSet::ALL), Rate::R2x2);
    assert_eq!(LayerRate::Fixed(Rate::R4x4).per_draw(Rate::R1x1, RateSet::BASIC), Rate::R2x2);
}

#[test]
fn the_tracker_smooths_a_fixation_and_follows_a_saccade_at_once() {
    let mut tracker = GazeTracker::new(Vec3::NEG_Z);
    let mut look = |degrees| tracker.update(Some(turned(degrees)), FRAME).direction;
    let shaken = (0..40).map(|frame| look(if frame % 2 == 0 { 5.3 } else { 4.7 })).last();
    assert!(shaken.unwrap().distance(turned(5.0)) < 0.05f32.to_radians());
    for degrees in [7.0, 12.0, 20.0] {
        assert!(look(degrees).distance(turned(degrees)) < 1e-6);
    }
}

#[test]
fn lost_tracking_holds_through_a_blink_and_then_widens_to_take_in_the_last_gaze() {
    let mut tracker = GazeTracker::new(Vec3::NEG_Z);
    assert_eq!(tracker.update(None, FRAME), Gaze::untracked(Vec3::NEG_Z));
    let last = tracker.update(Some(turned(35.0)), FRAME);
    assert_eq!(tracker.update(Some(Vec3::NAN), 0.1), last);
    let lost = tracker.update(Some(Vec3::ZERO), 0.1);
    assert!(lost.direction == Vec3::NEG_Z && (lost.doubt_degrees - 35.0).abs() < 0.01);
    assert_eq!(tracker.update(Some(Vec3::NEG_Z), FRAME), Gaze::along(Vec3::NEG_Z));
}

#[test]
fn the_governor_reaches_its_target_and_rests_though_times_arrive_late() {
    let mut governor = Governor::new(11.0, Governor::DEFAULT_RANGE).unwrap();
    for load in [16.0, 3.0, 9.0] {
        let time = |coarseness: f32| 4.0 + load / coarseness;
        let mut in_flight = VecDeque::from([governor.coarseness(); 3]);
        for frame in 0..200 {
            let ms = time(in_flight.pop_front().unwrap());
            governor.update(ms);
            in_flight.push_back(governor.coarseness());
            assert!(frame < 90 || (10.2..=11.0).contains(&ms), "{ms} ms in frame {frame}");
        }
        assert_eq!(in_flight[0], in_flight[2]);
    }
    governor.update(f32::NAN);
    (0..100).for_each(|_| governor.update(1000.0));
    assert_eq!(governor.coarseness(), *Governor::DEFAULT_RANGE.end());
    assert!(Governor::new(0.0, Governor::DEFAULT_RANGE).is_err());
}

#[test]
fn the_diagnosis_names_each_obstacle() {
    let (all, basic, none) = (RateSet::ALL, RateSet::BASIC, RateSet::FULL_RATE);
    let rates_by_samples = [all, basic, basic, none, none];
    let support = Support { tier: Tier::Image(16..=16), rates_by_samples, ..Support::NONE };
    let right = Setup::new(TileGrid::new(UVec2::new(2160, 1200), 16).unwrap());
    assert_eq!(support.diagnose(&right), []);
    assert_eq!(Support::NONE.diagnose(&right), [Obstacle::NoRates]);
    let tier_1 = Support { tier: Tier::PerDraw, ..support.clone() };
    assert_eq!(tier_1.diagnose(&right), [Obstacle::NoRateImage]);

    let with = |change: fn(&mut Setup)| {
        let mut setup = right.clone();
        change(&mut setup);
        support.diagnose(&setup)
    };
    assert_eq!(with(|s| s.is_r8_uint = false), [Obstacle::Format]);
    assert_eq!(with(|s| s.tile = 32), [Obstacle::TileSize { given: 32, taken: 16..=16 }]);
    let (given, needed) = (UVec2::splat(128), UVec2::new(135, 75));
    assert_eq!(with(|s| s.image_size = UVec2::splat(128)), [Obstacle::ImageSize { given, needed }]);
    assert_eq!(with(|s| s.combiner = Combiner::Keep), [Obstacle::CombinerIgnoresImage]);
    assert_eq!(with(|s| s.combiner = Combiner::Max), [Obstacle::CombinerUnsupported]);
    assert_eq!(with(|s| s.samples = 8), [Obstacle::Multisampling { samples: 8, left: none }]);
    assert_eq!(with(|s| s.shades_samples = true), [Obstacle::SampleShading]);
    assert_eq!(with(|s| s.writes_depth = true), [Obstacle::DepthWrites]);
}

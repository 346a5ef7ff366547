//! Content rates over time, with each frame shaded at the rates that the one before asked for.

use glam::{UVec2, Vec2};
use voxlight_vrs::{Content, Edges, Motion, Rate, RateImage, RateSet, Sources, TileGrid};

use crate::Rig;
use crate::software::Shader;

const SIZE: UVec2 = UVec2::splat(80);

struct Loop {
    rig: Rig,
    image: RateImage,
    shader: Shader,
    content: Content,
}

impl Loop {
    /// It has shown a flat picture, so it is at the coarsest rate.
    fn new(recheck_frames: u32) -> Self {
        let mut rig = Rig::new();
        let image = RateImage::new(&mut rig.plan, TileGrid::new(SIZE, 16).unwrap(), RateSet::ALL);
        let shader = Shader::new(&mut rig, SIZE);
        let content =
            Content { interpolated: true, recheck_frames, ..Content::new(shader.picture) };
        let mut flat = Self { rig, image, shader, content };
        flat.shade(|_| 0.5);
        assert_eq!(flat.frame(|_| 0.5), Rate::R4x4);
        flat
    }

    fn shade(&mut self, truth: impl FnMut(UVec2) -> f32) {
        let truth = self.rig.grey(SIZE, truth);
        self.shader.shade(&mut self.rig, Some(&self.image), &Edges::default(), truth);
    }

    /// Shades a frame, and returns the rate that the middle tile had.
    fn frame(&mut self, truth: impl FnMut(UVec2) -> f32) -> Rate {
        let sources = Sources { content: Some(self.content), ..Sources::default() };
        let rate = self.rig.rates(&mut self.image, &sources).rates()[12];
        self.shade(truth);
        rate
    }
}

#[test]
fn a_coarse_tile_into_which_detail_moves_returns_to_full_rate_and_coarsens_after_it() {
    let mut run = Loop::new(0);
    let mut random = fastrand::Rng::with_seed(1);
    let rates: Vec<_> = (0..8).map(|_| run.frame(|_| random.f32())).collect();
    assert_eq!(rates[0], Rate::R4x4);
    assert!(rates[4..].iter().all(|&rate| rate == Rate::R1x1), "{rates:?}");
    let mut rates: Vec<_> = (0..20).map(|_| run.frame(|_| 0.5)).collect();
    rates.dedup();
    assert_eq!(rates, [Rate::R1x1, Rate::R2x2, Rate::R4x4]);
}

#[test]
fn detail_that_every_coarse_sample_misses_is_found_by_the_recheck() {
    let hidden = |pixel: UVec2| if pixel % 2 == UVec2::ONE { 1.0 } else { 0.5 };
    let settled = |recheck_frames| {
        let mut run = Loop::new(recheck_frames);
        (0..20).map(|_| run.frame(hidden)).skip(12).collect::<Vec<_>>()
    };
    assert_eq!(settled(0), [Rate::R4x4; 8]);
    assert_eq!(settled(10), [Rate::R1x1; 8]);
}

#[test]
fn rates_come_to_rest_at_every_contrast_even_if_it_wavers() {
    let mut seen = std::collections::HashSet::new();
    for step in 0..8 {
        let mut run = Loop::new(0);
        let contrast = 0.02 * 1.55f32.powi(step);
        let wave = |frame: u32| {
            let contrast = contrast * (1.0 + 0.08 * (frame % 3) as f32);
            move |pixel: UVec2| 0.6 + contrast * (0.45 * pixel.x as f32).sin()
        };
        let rates: Vec<_> = (0..44).map(|frame| run.frame(wave(frame))).skip(20).collect();
        assert!(rates.iter().all(|&rate| rate == rates[0]), "at {contrast}: {rates:?}");
        seen.insert(rates[0].size().x);
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn rates_move_with_their_content() {
    let mut rig = Rig::new();
    let size = UVec2::new(160, 32);
    let mut image = RateImage::new(&mut rig.plan, TileGrid::new(size, 16).unwrap(), RateSet::ALL);
    let texture = rig.grey(size, |_| 1.0);
    let motion = Motion::Vectors { texture, scale: Vec2::new(-16.0, 0.0) };
    for frame in 0..6 {
        let striped = |x: u32| x / 16 == frame + 1 && (5..11).contains(&(x % 16)) && x % 2 == 1;
        let picture = rig.grey(size, |pixel| if striped(pixel.x) { 1.0 } else { 0.2 });
        let content = Some(Content { motion, recheck_frames: 0, ..Content::new(picture) });
        let map = rig.rates(&mut image, &Sources { content, ..Sources::default() });
        for (column, rate) in (0..10).cycle().zip(map.rates()) {
            assert_eq!(rate.size().x == 1, column == frame + 2, "frame {frame}: {:?}", map.rates());
        }
    }
}

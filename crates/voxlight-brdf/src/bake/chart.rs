//! A table's error, as figures and as a picture.

use glam::{UVec2, Vec3};
use voxlight_scene::Image;

use crate::{Kind, Layout, Recipe};

/// Cells along each side of a chart.
pub(super) const SIDE: u32 = 128;

/// The error of each looked-up value, for roughness from 0.1 and cosines from 0.02.
///
/// It is relative for `terms`, where a cell has the worst of 16 points, and absolute for `dfg`.
#[derive(Clone, Debug)]
pub struct ErrorChart {
    names: &'static [&'static str],
    cells: Vec<[f32; 4]>,
}

/// The error of one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TermError {
    /// Which value.
    pub name: &'static str,
    /// The mean over the chart's cells.
    pub mean: f32,
    /// The worst cell.
    pub max: f32,
}

impl ErrorChart {
    pub(super) fn new(recipe: &Recipe, cells: Vec<[f32; 4]>) -> Self {
        let names: &[_] = match recipe.kind {
            Kind::Terms(_) => &["visibility", "distribution", "fresnel", "diffuse"],
            Kind::Dfg(Layout::Full | Layout::Filament) => &["A", "B", "sheen"],
            Kind::Dfg(Layout::Bevy | Layout::Three) => &["A", "B"],
            Kind::Dfg(Layout::Unity) => &["A", "B", "diffuse"],
        };
        Self { names, cells }
    }

    /// The figures for each value.
    pub fn summary(&self) -> impl Iterator<Item = TermError> + '_ {
        self.names.iter().enumerate().map(|(term, &name)| {
            let errors = || self.cells.iter().map(move |cell| cell[term]);
            let mean = errors().sum::<f32>() / self.cells.len() as f32;
            TermError { name, mean, max: errors().max_by(f32::total_cmp).unwrap_or(0.0) }
        })
    }

    /// A panel for each value, in the order of [`Self::summary`], over a scale of colours.
    ///
    /// Roughness rises upward, and the cosine (for the distribution, its warped axis) to the right.
    /// The scale has a tick at each power of ten, from 10⁻⁵ to 10⁻¹.
    pub fn plot(&self) -> Image {
        const ZOOM: u32 = 2;
        const GAP: u32 = 4;
        const PITCH: u32 = SIDE + GAP;
        const SCALE_HEIGHT: u32 = 8;
        let cells = UVec2::new(self.names.len() as u32 * PITCH - GAP, PITCH + SCALE_HEIGHT);
        let size = cells * ZOOM;
        let pixel = |index: u32| {
            let [x, y] = (UVec2::new(index % size.x, index / size.x) / ZOOM).into();
            let decades = |x: u32| DECADES * x as f32 / cells.x as f32;
            if y < SIDE && x % PITCH < SIDE {
                let cell = self.cells[((SIDE - 1 - y) * SIDE + x % PITCH) as usize];
                heat(cell[(x / PITCH) as usize].log10() - LEAST_DECADE)
            } else if y >= PITCH && decades(x).floor() == decades(x + 1).floor() {
                heat(decades(x))
            } else {
                [255; 4]
            }
        };
        Image { size, texels: (0..size.element_product()).map(pixel).collect() }
    }
}

const LEAST_DECADE: f32 = -5.0;
const DECADES: f32 = 4.0;

/// Black, blue, green, yellow and red, a power of ten apart.
fn heat(decades: f32) -> [u8; 4] {
    const STOPS: [[f32; 3]; 5] =
        [[0., 0., 0.], [40., 70., 190.], [30., 170., 120.], [250., 220., 40.], [220., 30., 30.]];
    let place = decades.clamp(0.0, DECADES - 1e-3);
    let [low, high] = [0, 1].map(|next| Vec3::from(STOPS[place as usize + next]));
    low.lerp(high, place.fract()).extend(255.0).as_u8vec4().into()
}

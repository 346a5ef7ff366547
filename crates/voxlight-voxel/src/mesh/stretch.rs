//! Foresees how long triangles will take to walk, so that a long job can be cut into short ones.

use glam::{Vec3, Vec3Swizzles};
use voxlight_plan::SUBMISSION_STEPS;
use voxlight_scene::triangle_area;

use crate::pieces::Pieces;

pub(crate) const STRETCH_TRIANGLES: usize = 1024;

/// The runs that a triangle makes, as a constant and factors on its width in voxels and its square.
#[derive(Clone, Copy)]
pub(crate) struct Runs(pub [f32; 3]);

impl Runs {
    pub fn at(self, width: f32) -> f32 {
        self.0[0] + width * (self.0[1] + width * self.0[2])
    }
}

/// [`STRETCH_TRIANGLES`] triangles in a row, or the last few of a batch.
#[derive(Debug)]
pub(crate) struct Stretch {
    min: Vec3,
    max: Vec3,
    widths: f32,
    /// Twice the area, which is the width squared for half a square.
    squares: f32,
    pub greatest_width: f32,
}

pub(crate) fn width([a, b, c]: [Vec3; 3]) -> f32 {
    (a.max(b).max(c) - a.min(b).min(c)).max_element()
}

impl Stretch {
    pub fn measure(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let empty =
            Self { min: Vec3::MAX, max: Vec3::MIN, widths: 0.0, squares: 0.0, greatest_width: 0.0 };
        triangles.fold(empty, |sum, triangle @ [a, b, c]| Self {
            min: sum.min.min(a.min(b).min(c)),
            max: sum.max.max(a.max(b).max(c)),
            widths: sum.widths + width(triangle),
            squares: sum.squares + 2.0 * triangle_area(triangle) as f32,
            greatest_width: sum.greatest_width.max(width(triangle)),
        })
    }
}

/// What is walked of a mesh: the box from `min` to `max`, at `scale` voxels to a unit.
pub(crate) struct Workload {
    pub runs: Runs,
    pub scale: f32,
    pub min: Vec3,
    pub max: Vec3,
    /// The voxels that are written, which bound what one triangle can cost.
    pub size: Vec3,
}

impl Workload {
    /// Cuts the first `count` triangles of a batch into pieces.
    pub fn pieces(&self, stretches: &[Stretch], count: u32) -> Pieces {
        let mut pieces = Pieces::default();
        for (start, stretch) in (0..count).step_by(STRETCH_TRIANGLES).zip(stretches) {
            let triangles = start..count.min(start + STRETCH_TRIANGLES as u32);
            let longest = self.longest(stretch.greatest_width * self.scale);
            let steps = self.steps(stretch, triangles.len() as f32, longest);
            if steps <= SUBMISSION_STEPS {
                pieces.add(triangles, steps);
            } else {
                triangles.for_each(|triangle| pieces.add(triangle..triangle + 1, longest));
            }
        }
        pieces
    }

    /// The runs of a triangle of this width, when it is cut to the voxels that are written.
    fn longest(&self, width: f32) -> f32 {
        let (cut, [each, by_width, by_square]) = (self.size.min(Vec3::splat(width)), self.runs.0);
        each + by_width * cut.max_element() + by_square * (cut * cut.yzx()).max_element()
    }

    fn steps(&self, stretch: &Stretch, count: f32, longest: f32) -> f32 {
        if stretch.max.cmplt(self.min).any() || stretch.min.cmpgt(self.max).any() {
            return count;
        }
        let [each, by_width, by_square] = self.runs.0;
        let by_size = by_width * stretch.widths + by_square * stretch.squares * self.scale;
        (each * count + by_size * self.scale).min(count * longest)
    }
}

//! Cuts polygons into triangles.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3};

use super::check_indices;
use crate::Cause;
use crate::error::fail;

/// For ear clipping, which is quadratic on an outline that crosses itself.
const MAX_CORNERS: usize = 4096;
/// The share of a polygon's area that its ears may miss by rounding.
const EAR_SLACK: f64 = 1e-4;

/// Polygons, kept as fans until the positions are known.
#[derive(Default)]
pub(super) struct Faces {
    triangles: Vec<[u32; 3]>,
    /// The triangles of each polygon with more than three corners.
    fans: Vec<Range<usize>>,
}

impl From<Vec<[u32; 3]>> for Faces {
    fn from(triangles: Vec<[u32; 3]>) -> Self {
        Self { triangles, fans: Vec::new() }
    }
}

impl Faces {
    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// Adds a polygon. Points and lines are left out.
    #[inline]
    pub fn push(&mut self, corners: &[u32]) {
        match *corners {
            [a, b, c] => self.triangles.push([a, b, c]),
            [hub, ref rim @ ..] if rim.len() > 2 => {
                let first = self.triangles.len();
                self.triangles.extend(rim.array_windows().map(|&[b, c]| [hub, b, c]));
                self.fans.push(first..self.triangles.len());
            }
            _ => {}
        }
    }

    /// Adds a strip, less the triangles that only turn it round.
    pub fn push_strip(&mut self, corners: &[u32]) {
        let facing = |(nth, &[a, b, c]): (usize, &[u32; 3])| {
            if nth % 2 == 0 { [a, b, c] } else { [b, a, c] }
        };
        let triangles = corners.array_windows().enumerate().map(facing);
        self.triangles.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a));
    }

    /// Adds a polygon whose corners are numbered in order.
    pub fn push_run(&mut self, corners: Range<u32>) {
        match corners.len() {
            3 => self.push(&[corners.start, corners.start + 1, corners.start + 2]),
            _ => self.push(&corners.collect::<Vec<_>>()),
        }
    }

    /// Checks the indices, and cuts anew each polygon whose fan would cover a notch.
    pub fn triangulate(mut self, positions: &[Vec3]) -> Result<Vec<[u32; 3]>, Cause> {
        const SPARE: [u32; 3] = [u32::MAX; 3];
        check_indices(self.triangles.as_flattened(), positions.len())?;
        let point = |vertex: u32| positions[vertex as usize].as_dvec3();
        let area = |&[a, b, c]: &[u32; 3]| (point(b) - point(a)).cross(point(c) - point(a));
        let (mut earcut, mut ears) = (earcut::Earcut::new(), Vec::<u32>::new());
        let mut tangled_work = 2 * MAX_CORNERS.pow(2) + 64 * self.triangles.len();
        for fan in &self.fans {
            let fan = &mut self.triangles[fan.clone()];
            let whole: DVec3 = fan.iter().map(area).sum();
            let Some(normal) = whole.try_normalize() else { continue };
            if fan.iter().all(|triangle| area(triangle).dot(normal) > 0.0) {
                continue;
            }
            let corners: Vec<_> =
                fan[0][..2].iter().copied().chain(fan.iter().map(|t| t[2])).collect();
            if corners.len() > MAX_CORNERS {
                let count = corners.len();
                fail!(TooLarge, "a concave face has {count} corners; the limit is {MAX_CORNERS}");
            }
            let (u, v) = normal.any_orthonormal_pair();
            let flat = corners.iter().map(|&corner| [u, v].map(|axis| axis.dot(point(corner))));
            if is_tangled(flat.clone().map(DVec2::from)) {
                let Some(left) = tangled_work.checked_sub(corners.len().pow(2)) else {
                    fail!(Invalid, "it has many large faces whose outlines cross themselves");
                };
                tangled_work = left;
            }
            earcut.earcut(flat, &[], &mut ears);
            let facing = |ear: &[u32; 3]| {
                let triangle @ [a, b, c] = ear.map(|corner| corners[corner as usize]);
                if area(&triangle).dot(normal) < 0.0 { [c, b, a] } else { triangle }
            };
            let ears = ears.as_chunks().0.iter().map(facing);
            // Corners along a straight edge may yield no triangle. Where ears miss a part of a
            // twisted outline, only the fan keeps the mesh closed.
            let covered: DVec3 = ears.clone().map(|ear| area(&ear)).sum();
            if covered.distance(whole) <= EAR_SLACK * whole.length() {
                fan.fill(SPARE);
                fan.iter_mut().zip(ears).for_each(|(triangle, ear)| *triangle = ear);
            }
        }
        if !self.fans.is_empty() {
            self.triangles.retain(|triangle| *triangle != SPARE);
        }
        Ok(self.triangles)
    }
}

/// An outline that does not cross itself turns once in all. Doubling back, as at the end of a cut
/// to a hole, may count either way, hence the slack.
fn is_tangled(corners: impl Iterator<Item = DVec2> + Clone) -> bool {
    let edges = corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| to - from);
    let edges = edges.filter(|edge| *edge != DVec2::ZERO);
    let turns = edges.clone().zip(edges.cycle().skip(1)).map(|(from, to)| from.angle_to(to));
    turns.sum::<f64>().abs() > 2.5 * std::f64::consts::TAU
}

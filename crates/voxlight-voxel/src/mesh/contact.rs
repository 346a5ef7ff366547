//! Where other triangles meet one, and the pieces that they cut it into.
//!
//! Pieces are only measured to, so they need not fit each other exactly, and a tolerance can stand
//! in for exact arithmetic.

use glam::{DVec3, Vec3A};

pub(super) type Segment = [DVec3; 2];

/// A triangle that others may cut.
pub(super) struct Plate {
    corners: [DVec3; 3],
    normal: DVec3,
    /// For the edge from each corner: the unit vector in the plane that points away from the plate.
    outward: [DVec3; 3],
    tolerance: f64,
}

impl Plate {
    pub fn new(corners @ [a, b, c]: [DVec3; 3], tolerance: f64) -> Self {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let outward = [b - a, c - b, a - c].map(|edge| edge.cross(normal).normalize_or_zero());
        Self { corners, normal, outward, tolerance }
    }

    /// The box that holds all that touches it.
    pub fn reach(&self) -> [Vec3A; 2] {
        let [a, b, c] = self.corners;
        [a.min(b).min(c) - self.tolerance, a.max(b).max(c) + self.tolerance].map(|it| it.as_vec3a())
    }

    /// A quick test that rules out most neighbours: beyond one edge, with at most a corner on
    /// it, `other` has no contacts.
    #[inline]
    pub fn is_clear_of(&self, other: [DVec3; 3]) -> bool {
        (0..3).any(|edge| {
            let beyond = other.map(|corner| self.outward[edge].dot(corner - self.corners[edge]));
            let count = |least: f64| beyond.iter().filter(|&&length| length > least).count();
            count(-self.tolerance) == 3 && count(self.tolerance) >= 2
        })
    }

    /// The lines along which `other` meets the plate or its border: where it passes through the
    /// plane, or its edges if it lies in it. Contact at a point is none.
    #[inline]
    pub fn contacts(&self, other: [DVec3; 3]) -> impl Iterator<Item = Segment> + '_ {
        let heights = self.heights(other);
        let mut traces = [None; 3];
        if heights == [0.0; 3] {
            traces = [0, 1, 2].map(|i| Some([other[i], other[(i + 1) % 3]]));
        } else {
            let mut points = (0..3).filter_map(|i| {
                let (here, next) = (heights[i], heights[(i + 1) % 3]);
                let crossing = || other[i].lerp(other[(i + 1) % 3], here / (here - next));
                (here == 0.0 || here * next < 0.0).then(crossing)
            });
            traces[0] = points.next().zip(points.next()).map(Segment::from);
        }
        traces.into_iter().flatten().filter_map(|trace| self.clip(trace))
    }

    /// Whether `other` lies in the plate's plane, and over `point`.
    pub fn is_covered_at(&self, point: DVec3, other: [DVec3; 3]) -> bool {
        self.heights(other) == [0.0; 3] && {
            let other = Self::new(other, self.tolerance);
            (0..3).all(|edge| other.outward[edge].dot(point - other.corners[edge]) <= 0.0)
        }
    }

    /// Whether a contact runs along the border, and so cuts nothing.
    pub fn is_on_border(&self, contact: Segment) -> bool {
        (0..3).any(|edge| self.beyond(edge, contact) == [0.0; 2])
    }

    /// Convex polygons that cover the plate, and that no cut passes through: a binary space
    /// partition, in the random order that keeps it small. `spend` is told of the work, and may stop it.
    pub fn pieces(
        &self,
        mut cuts: Vec<Segment>,
        mut spend: impl FnMut(usize) -> Option<()>,
    ) -> Option<Vec<Vec<DVec3>>> {
        fastrand::Rng::with_seed(0).shuffle(&mut cuts);
        let (mut pieces, mut cells) = (Vec::new(), vec![(self.corners.to_vec(), cuts)]);
        while let Some((polygon, mut cuts)) = cells.pop() {
            let Some([from, to]) = cuts.pop() else {
                pieces.push(polygon);
                continue;
            };
            spend(cuts.len() + polygon.len())?;
            let across = (to - from).cross(self.normal).normalize_or_zero();
            for across in [across, -across] {
                let beyond = |point: DVec3| self.snap(across.dot(point - from));
                if polygon.iter().any(|&corner| beyond(corner) < 0.0) {
                    let within = |cut: &Segment| {
                        let heights = cut.map(beyond);
                        before(*cut, heights).filter(|_| heights != [0.0; 2])
                    };
                    let cuts = cuts.iter().filter_map(within).collect();
                    cells.push((polygon_before(&polygon, beyond), cuts));
                }
            }
        }
        Some(pieces)
    }

    #[inline]
    fn heights(&self, points: [DVec3; 3]) -> [f64; 3] {
        points.map(|point| self.snap(self.normal.dot(point - self.corners[0])))
    }

    fn snap(&self, length: f64) -> f64 {
        if length.abs() <= self.tolerance { 0.0 } else { length }
    }

    fn beyond(&self, edge: usize, segment: Segment) -> [f64; 2] {
        segment.map(|end| self.snap(self.outward[edge].dot(end - self.corners[edge])))
    }

    fn clip(&self, trace: Segment) -> Option<Segment> {
        let within = (0..3).try_fold(trace, |trace, edge| before(trace, self.beyond(edge, trace)));
        within.filter(|[from, to]| from.distance_squared(*to) > self.tolerance.powi(2))
    }
}

/// The part of a segment that is not beyond a line, given how far its ends are.
fn before(segment @ [from, to]: Segment, [start, end]: [f64; 2]) -> Option<Segment> {
    let crossing = || from.lerp(to, start / (start - end));
    match (start > 0.0, end > 0.0) {
        (false, false) => Some(segment),
        (true, _) => (end < 0.0).then(|| [crossing(), to]),
        (_, true) => (start < 0.0).then(|| [from, crossing()]),
    }
}

/// Sutherland and Hodgman 1974.
fn polygon_before(polygon: &[DVec3], beyond: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (beyond(from), beyond(to));
        kept.extend((start <= 0.0).then_some(from));
        kept.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
    }
    kept
}

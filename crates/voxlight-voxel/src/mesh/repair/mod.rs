//! Makes a mesh's winding mean inside and outside.
//!
//! Faces are joined into [`shells`], of which repeats are dropped. Shells and the caps on their
//! small [`holes`] form [`parts`], and each part that is inside out is turned, unless it is a cavity.

mod edges;
mod holes;
mod parts;
mod repeats;
mod runs;
mod shells;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use edges::Edges;
use holes::Holes;
use parts::Parts;
use shells::Shells;

/// Of six rays. A lone sheet can stop three.
const MAJORITY: i32 = 4;

/// How a repaired mesh's winding is to be read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Winding {
    /// The first so many triangles enclose nothing, and are left out of it.
    pub sheets: usize,
    /// Whether the others, with the caps, leave no edge open.
    pub closed: bool,
    /// Cavities wind negatively where they overlap. With none that could, either sign is inside.
    pub positive: bool,
    /// A generous estimate of the most times that the mesh winds round one point.
    pub layers: u32,
}

impl Winding {
    /// Whether a point with this sum of votes is inside.
    pub fn elects(self, votes: i32) -> bool {
        (if self.positive { votes } else { votes.abs() }) >= self.threshold()
    }

    /// A closed mesh is asked by one ray, and any other by six.
    pub fn threshold(self) -> i32 {
        if self.closed { 1 } else { MAJORITY }
    }
}

/// A triangle, and the one of the scene that it comes from.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub corners: [u32; 3],
    pub source: u32,
}

pub(super) struct Repaired {
    pub surface: Vec<Face>,
    /// Each has the source of the face at its rim.
    pub caps: Vec<Face>,
    pub winding: Winding,
    pub flipped: u64,
    pub open_edges: u64,
}

/// Triangles in which corners at one position are one vertex.
#[derive(Clone, Copy)]
struct Welded<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u32; 3]],
}

impl Welded<'_> {
    fn point(self, vertex: u32) -> DVec3 {
        self.positions[vertex as usize].into()
    }

    fn corners(self, face: usize) -> [DVec3; 3] {
        self.triangles[face].map(|vertex| self.point(vertex))
    }

    /// On one edge, faces with equal marks have the same third vertex.
    fn mark(self, face: usize) -> u32 {
        let [a, b, c] = self.triangles[face];
        a ^ b ^ c
    }
}

/// The centres of the caps are appended to `positions`. With `open_parts_are_sheets`, only what is
/// closed has an inside.
pub(super) fn repair(
    positions: &mut Vec<Vec3>,
    mut faces: Vec<Face>,
    open_parts_are_sheets: bool,
) -> Repaired {
    let first_at = weld(positions);
    let welded = |face: &Face| face.corners.map(|index| first_at[index as usize]);
    faces.retain(|face| matches!(welded(face), [a, b, c] if a != b && b != c && c != a));
    let mut triangles: Vec<_> = faces.iter().map(welded).collect();
    let mesh = Welded { positions, triangles: &triangles };
    let edges = Edges::new(mesh);
    let mut shells = Shells::new(mesh, &edges);
    repeats::mark(mesh, &edges, &mut shells);
    let holes = Holes::new(mesh, &edges, &shells);
    drop(edges);

    // From here on, caps are faces too, and all face the way that their shells do.
    let surface_count = faces.len();
    let mut flips = std::mem::take(&mut shells.flips);
    triangles.iter_mut().zip(&flips).filter(|(_, flip)| **flip).for_each(|(it, _)| it.swap(1, 2));
    for &(corners, rim_face) in &holes.caps {
        triangles.push(corners);
        faces.push(Face { corners, ..faces[rim_face] });
        shells.of_face.push(shells.of_face[rim_face]);
        flips.push(false);
    }
    positions.extend(&holes.middles);
    let open_edges = holes.open_edges;
    let parts = Parts::new(Welded { positions, triangles: &triangles }, &shells, holes);

    let (mut sheets, mut surface, mut caps, mut flipped) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (index, mut face) in faces.into_iter().enumerate() {
        let Some(part) = parts.of_face(index) else { continue };
        if flips[index] != part.is_turned {
            face.corners.swap(1, 2);
            flipped += u64::from(index < surface_count);
        }
        match (index < surface_count, open_parts_are_sheets && part.is_open) {
            (true, true) => sheets.push(face),
            (true, false) => surface.push(face),
            (false, true) => {}
            (false, false) => caps.push(face),
        }
    }
    let winding = Winding { sheets: sheets.len(), ..parts.winding(!open_parts_are_sheets) };
    surface.splice(..0, sheets);
    Repaired { surface, caps, winding, flipped, open_edges }
}

/// For each vertex, the first one at its position.
fn weld(positions: &[Vec3]) -> Vec<u32> {
    let mut first = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    // Adding zero makes -0 and 0 one key.
    let keys = positions.iter().map(|point| (point + 0.0).to_array().map(f32::to_bits));
    keys.zip(0..).map(|(key, index)| *first.entry(key).or_insert(index)).collect()
}

/// The signed volume of the tetrahedron that a triangle makes with `apex`.
fn volume_under(corners: [DVec3; 3], apex: DVec3) -> f64 {
    let [a, b, c] = corners.map(|corner| corner - apex);
    a.dot(b.cross(c)) / 6.0
}

/// A hash whose sums tell sets apart.
fn scramble(value: u64) -> u64 {
    fastrand::Rng::with_seed(value).u64(..)
}

//! Makes a mesh's winding mean inside and outside: drops repeated faces, turns flipped ones and
//! closes small holes. It takes time in proportion to the triangles.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use voxlight_scene::triangle_area;

/// A rim is capped if its cap has at most this share of the area of the shell that it borders.
/// A larger one is more likely the edge of a patch that other patches continue, where a cap would
/// cut through the inside.
const LARGEST_CAP: f32 = 0.05;

pub(super) struct Repaired {
    pub flipped: u64,
    pub open_edges: u64,
    pub caps: Vec<[u32; 3]>,
    pub closed: bool,
}

/// The lesser vertex, the greater one, and twice the triangle plus 1 if it runs from the greater.
type Edge = [u32; 3];

/// An edge that no face runs back along.
struct OpenEdge {
    ends: [u32; 2],
    shell_area: f32,
}

/// The centres of the caps are appended to `positions`.
pub(super) fn repair(positions: &mut Vec<Vec3>, triangles: &mut Vec<[u32; 3]>) -> Repaired {
    let welded = weld(positions);
    let corners = |triangle: &[u32; 3]| triangle.map(|index| welded[index as usize]);
    triangles
        .retain(|triangle| matches!(corners(triangle), [a, b, c] if a != b && b != c && c != a));
    let edges = triangles.iter().zip(0..).flat_map(|(triangle, face)| {
        let [a, b, c] = corners(triangle);
        [(a, b), (b, c), (c, a)].map(|(p, q)| [p.min(q), p.max(q), 2 * face + u32::from(p > q)])
    });
    let mut edges = sorted_by_vertex(edges, positions.len());
    let marks: Vec<_> = triangles.iter().map(corners).map(|[a, b, c]| a ^ b ^ c).collect();
    let repeated = find_repeats(&edges, &marks);
    edges.retain(|edge| !repeated[edge[2] as usize / 2]);
    let faces = orient(positions, triangles, &edges);
    let mut flipped = 0;
    for (triangle, _) in triangles.iter_mut().zip(&faces).filter(|(_, face)| face.flip) {
        triangle.swap(1, 2);
        flipped += 1;
    }
    let mut repeated = repeated.into_iter();
    triangles.retain(|_| repeated.next() == Some(false));
    let open = open_edges(&edges, &faces);
    let caps = cap_holes(positions, &open);
    Repaired { flipped, open_edges: open.len() as u64, closed: caps.len() == open.len(), caps }
}

/// For each vertex, the first one at its position.
fn weld(positions: &[Vec3]) -> Vec<u32> {
    let mut first = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    // Adding zero makes -0 and 0 one key.
    let keys = positions.iter().map(|point| (point + 0.0).to_array().map(f32::to_bits));
    keys.zip(0..).map(|(key, index)| *first.entry(key).or_insert(index)).collect()
}

/// A counting sort on the first word, which is a vertex, then a sort of each vertex's few items.
fn sorted_by_vertex<const N: usize>(
    items: impl Iterator<Item = [u32; N]> + Clone,
    vertices: usize,
) -> Vec<[u32; N]> {
    let mut next = vec![0_u32; vertices];
    items.clone().for_each(|item| next[item[0] as usize] += 1);
    let total = next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    let mut sorted = vec![[0; N]; total as usize];
    items.for_each(|item| {
        let slot = &mut next[item[0] as usize];
        sorted[*slot as usize] = item;
        *slot += 1;
    });
    sorted.chunk_by_mut(|a, b| a[0] == b[0]).for_each(<[_]>::sort_unstable);
    sorted
}

/// Which faces lie on the same three positions as an earlier one, whichever way they wind: a
/// surface that is stored once for each side would cancel itself. `marks` holds the exclusive or of
/// each face's vertices, so on one edge equal marks mean equal third vertices.
fn find_repeats(edges: &[Edge], marks: &[u32]) -> Vec<bool> {
    let (mut repeated, mut faces) = (vec![false; marks.len()], Vec::new());
    for shared in shared_edges(edges) {
        faces.clear();
        faces.extend(shared.iter().map(|edge| (marks[edge[2] as usize / 2], edge[2] as usize / 2)));
        faces.sort_unstable();
        for pair in faces.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            repeated[pair[1].1] = true;
        }
    }
    repeated
}

fn shared_edges(edges: &[Edge]) -> impl Iterator<Item = &[Edge]> {
    edges.chunk_by(|a, b| a[..2] == b[..2])
}

struct Face {
    flip: bool,
    shell_area: f32,
}

/// Joins faces into shells across edges that exactly two share. Each shell then faces the way that
/// most of its area did, so a cavity stays a cavity.
fn orient(positions: &[Vec3], triangles: &[[u32; 3]], edges: &[Edge]) -> Vec<Face> {
    let mut shells = Sets::new(triangles.len());
    // Faces that agree are joined first, so that a twist in a scan turns nothing beyond itself.
    let mut disagreeing = Vec::new();
    for shared in shared_edges(edges) {
        match *shared {
            [[.., a], [.., b]] if a % 2 == b % 2 => disagreeing.push((a / 2, b / 2)),
            [[.., a], [.., b]] => shells.join(a / 2, b / 2, false),
            _ => {}
        }
    }
    disagreeing.into_iter().for_each(|(a, b)| shells.join(a, b, true));
    let mut areas = vec![[0.0; 2]; triangles.len()];
    for (triangle, face) in triangles.iter().zip(0..) {
        let (shell, opposed) = shells.find(face);
        areas[shell][usize::from(opposed)] +=
            triangle_area(triangle.map(|i| positions[i as usize]));
    }
    let face = |face| {
        let (shell, opposed) = shells.find(face);
        let [with, against] = areas[shell];
        Face { flip: opposed != (against > with), shell_area: (with + against) as f32 }
    };
    (0..triangles.len() as u32).map(face).collect()
}

fn open_edges(edges: &[Edge], faces: &[Face]) -> Vec<OpenEdge> {
    let mut open = Vec::new();
    for shared in shared_edges(edges) {
        let face = |edge: &Edge| &faces[edge[2] as usize / 2];
        let way = |edge: &Edge| if (edge[2] % 2 == 1) == face(edge).flip { 1 } else { -1 };
        let surplus: i32 = shared.iter().map(way).sum();
        if surplus != 0 {
            let [low, high, _] = shared[0];
            let ends = if surplus > 0 { [low, high] } else { [high, low] };
            let shell_area = shared.iter().map(|edge| face(edge).shell_area).fold(0.0, f32::max);
            open.extend((0..surplus.abs()).map(|_| OpenEdge { ends, shell_area }));
        }
    }
    open
}

/// Open edges that touch form a rim. A fan from its middle closes it, however it winds or branches.
fn cap_holes(positions: &mut Vec<Vec3>, open: &[OpenEdge]) -> Vec<[u32; 3]> {
    let mut rims = Sets::new(positions.len());
    open.iter().for_each(|edge| rims.join(edge.ends[0], edge.ends[1], false));
    let members = open.iter().zip(0..).map(|(edge, i)| [rims.find(edge.ends[0]).0 as u32, i]);
    let members = sorted_by_vertex(members.collect::<Vec<_>>().into_iter(), positions.len());
    let mut caps = Vec::new();
    for rim in members.chunk_by(|a, b| a[0] == b[0]) {
        let edges = rim.iter().map(|member| &open[member[1] as usize]);
        let ends = edges.clone().map(|edge| edge.ends.map(|index| positions[index as usize]));
        let sum: DVec3 = ends.clone().map(|[from, _]| from.as_dvec3()).sum();
        let middle = (sum / rim.len() as f64).as_vec3();
        let cap_area: f64 = ends.map(|[from, to]| triangle_area([from, to, middle])).sum();
        if edges.clone().any(|edge| cap_area as f32 <= LARGEST_CAP * edge.shell_area) {
            caps.extend(edges.map(|edge| [edge.ends[1], edge.ends[0], positions.len() as u32]));
            positions.push(middle);
        }
    }
    caps
}

/// Disjoint sets in which each member is with or against its root.
struct Sets(Vec<(u32, bool)>);

impl Sets {
    fn new(members: usize) -> Self {
        Self((0..members as u32).map(|member| (member, false)).collect())
    }

    /// The root, and whether `member` is against it. Paths are halved on the way.
    fn find(&mut self, member: u32) -> (usize, bool) {
        let (mut member, mut opposed) = (member as usize, false);
        while self.0[member].0 as usize != member {
            let (parent, step) = self.0[member];
            let (grandparent, next_step) = self.0[parent as usize];
            self.0[member] = (grandparent, step != next_step);
            opposed ^= step != next_step;
            member = grandparent as usize;
        }
        (member, opposed)
    }

    /// Does nothing to members of one set.
    fn join(&mut self, a: u32, b: u32, opposed: bool) {
        let ((a, a_opposed), (b, b_opposed)) = (self.find(a), self.find(b));
        if a != b {
            self.0[a.max(b)] = (a.min(b) as u32, opposed ^ a_opposed ^ b_opposed);
        }
    }
}

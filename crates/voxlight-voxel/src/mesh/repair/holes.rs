//! Finds the edges that no face runs back along, and closes the small holes that they surround.

use glam::{DVec3, Vec3};
use voxlight_scene::triangle_area;

use super::Welded;
use super::edges::{Edges, HalfEdge};
use super::shells::Shells;
use crate::mesh::sets::Sets;

/// A rim is capped if its cap has at most this share of the area of the shell that it borders.
/// A larger one is more likely the edge of a patch that other patches continue, where a cap would
/// cut through the inside.
const LARGEST_CAP: f64 = 0.05;
/// A rim with less area for its length squared is no hole, but a vertex on another face's edge or
/// a sliver that was skipped. Such a one has up to an eighth of 10⁻⁴.
const SEAM: f64 = 2e-5;

pub(super) struct Holes {
    /// Each triangle with the face at its rim.
    pub caps: Vec<([u32; 3], usize)>,
    /// The caps' own vertices, which follow the mesh's.
    pub middles: Vec<Vec3>,
    /// Shells that are closed only together.
    pub together: Sets,
    /// A shell on each rim that was left open.
    pub open_shells: Vec<u32>,
    pub open_edges: u64,
}

#[derive(Clone, Copy)]
struct OpenEdge {
    ends: [u32; 2],
    face: usize,
}

impl Holes {
    /// Open edges that touch form a rim. A fan from its middle closes it, however it winds or branches.
    pub fn new(mesh: Welded<'_>, edges: &Edges, shells: &Shells) -> Self {
        let mut together = Sets::new(shells.all.len());
        let open = open_edges(edges, shells, &mut together);
        let mut rims = Sets::new(mesh.positions.len());
        open.iter().for_each(|edge| rims.join(edge.ends[0], edge.ends[1], false));
        let mut open: Vec<_> = open.into_iter().map(|it| (rims.find(it.ends[0]).0, it)).collect();
        open.sort_by_key(|&(rim, _)| rim);
        let mut holes =
            Self { caps: vec![], middles: vec![], together, open_shells: vec![], open_edges: 0 };
        for rim in open.chunk_by(|a, b| a.0 == b.0) {
            let edges = rim.iter().map(|&(_, edge)| edge);
            let shell = shells.of_face[rim[0].1.face];
            edges.clone().for_each(|it| holes.together.join(shell, shells.of_face[it.face], false));
            let ends = edges.clone().map(|edge| edge.ends.map(|vertex| mesh.point(vertex)));
            let middle = ends.clone().map(|[from, _]| from).sum::<DVec3>() / rim.len() as f64;
            let area: f64 = ends.clone().map(|[from, to]| triangle_area([from, to, middle])).sum();
            let length: f64 = ends.map(|[from, to]| from.distance(to)).sum();
            let is_capped = edges.clone().any(|it| area <= LARGEST_CAP * shells.of(it.face).area);
            if is_capped {
                let hub = (mesh.positions.len() + holes.middles.len()) as u32;
                holes.caps.extend(edges.map(|edge| ([edge.ends[1], edge.ends[0], hub], edge.face)));
                holes.middles.push(middle.as_vec3());
            } else {
                holes.open_shells.push(shell);
            }
            if !is_capped || area > SEAM * length * length {
                holes.open_edges += rim.len() as u64;
            }
        }
        holes
    }
}

/// Shells that close each other's edges are joined in `together`.
fn open_edges(edges: &Edges, shells: &Shells, together: &mut Sets) -> Vec<OpenEdge> {
    let way = |half: &HalfEdge| if half.runs_down() == shells.flips[half.face()] { 1 } else { -1 };
    let shell = |half: &HalfEdge| shells.of_face[half.face()];
    let (mut open, mut kept) = (Vec::new(), Vec::new());
    for halves in edges.iter() {
        if matches!(halves, [a, b] if shell(a) == shell(b) && way(a) != way(b)) {
            continue;
        }
        kept.clear();
        kept.extend(halves.iter().filter(|half| !shells.of(half.face()).is_repeat));
        kept.sort_by_key(shell);
        let surplus = |halves: &[HalfEdge]| halves.iter().map(way).sum::<i32>();
        let unclosed = kept.chunk_by(|a, b| shell(a) == shell(b)).filter(|it| surplus(it) != 0);
        let Some(&[first, ..]) = unclosed.clone().next() else { continue };
        unclosed.for_each(|halves| together.join(shell(&first), shell(&halves[0]), false));
        let ([low, high], surplus) = (first.ends, surplus(&kept));
        let ends = if surplus > 0 { [low, high] } else { [high, low] };
        open.extend((0..surplus.abs()).map(|_| OpenEdge { ends, face: first.face() }));
    }
    open
}

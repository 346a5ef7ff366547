//! The faces on each edge of a mesh.

use super::Welded;

/// One face's use of an edge.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct HalfEdge {
    /// The lesser vertex, then the greater.
    pub ends: [u32; 2],
    /// Twice the face, plus 1 if it runs from the greater vertex.
    owner: u32,
}

impl HalfEdge {
    pub fn face(self) -> usize {
        self.owner as usize / 2
    }

    pub fn runs_down(self) -> bool {
        self.owner % 2 == 1
    }
}

pub(super) struct Edges(Vec<HalfEdge>);

impl Edges {
    /// A counting sort by the lesser vertex, then a sort of each vertex's few half-edges.
    pub fn new(mesh: Welded<'_>) -> Self {
        let halves = mesh.triangles.iter().zip(0..).flat_map(|(&[a, b, c], face)| {
            [(a, b), (b, c), (c, a)].map(|(p, q)| HalfEdge {
                ends: [p.min(q), p.max(q)],
                owner: 2 * face + u32::from(p > q),
            })
        });
        let mut next = vec![0_u32; mesh.positions.len()];
        halves.clone().for_each(|half| next[half.ends[0] as usize] += 1);
        let total = next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut sorted = vec![HalfEdge::default(); total as usize];
        halves.for_each(|half| {
            let slot = &mut next[half.ends[0] as usize];
            sorted[*slot as usize] = half;
            *slot += 1;
        });
        sorted.chunk_by_mut(|a, b| a.ends[0] == b.ends[0]).for_each(<[_]>::sort_unstable);
        Self(sorted)
    }

    /// Each edge's halves, in the order of their faces.
    pub fn iter(&self) -> impl Iterator<Item = &[HalfEdge]> {
        self.0.chunk_by(|a, b| a.ends == b.ends)
    }
}

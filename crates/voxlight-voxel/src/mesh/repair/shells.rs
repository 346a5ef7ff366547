//! Joins faces across their edges into shells, each of which faces one way.
//!
//! An edge is crowded where parts touch, or a surface is stored for both sides. There each face is
//! joined to one that bounds the same part, so that every part is a shell of its own.

use std::f64::consts::TAU;

use voxlight_scene::triangle_area;

use super::Welded;
use super::edges::{Edges, HalfEdge};
use super::runs::closed_runs;
use crate::mesh::sets::Sets;

/// Faces that meet at less than this, in radians, lie on each other and bound nothing.
const FOLDED: f64 = 1e-3;
/// The two sides of a twisted quad may meet at this much, so such a join is the last resort.
const NEARLY_FOLDED: f64 = 0.35;
/// Joining takes time by the square of the faces on an edge, so they are taken this many at once.
const LARGEST_CROWD: usize = 128;
/// Sweeps over the crowded edges that make no guess. Few settle anything after these.
const SURE_SWEEPS: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Shell {
    pub faces: u32,
    pub area: f64,
    /// Whether a face has an edge on which it was joined to none.
    pub is_loose: bool,
    /// Whether other shells have all its faces.
    pub is_repeat: bool,
    /// Whether it is stored for both sides, so that the way it faces means nothing.
    pub is_two_sided: bool,
}

pub(super) struct Shells {
    pub all: Vec<Shell>,
    pub of_face: Vec<u32>,
    /// Which faces have to be turned, for each shell to face the way that most of its area does.
    pub flips: Vec<bool>,
    /// Which faces are on a crowded edge, or lie on a neighbour.
    pub crowded: Vec<bool>,
}

/// The faces on one edge that are not yet joined, each with its angle round it.
struct Crowd {
    faces: Vec<(HalfEdge, f64)>,
    /// Whether they all lie on each other, as at the rim of a sheet that is stored for both sides.
    is_rim: bool,
}

struct Joins {
    sets: Sets,
    disagreeing: Vec<[u32; 2]>,
    loose: Vec<usize>,
}

impl Shells {
    pub fn new(mesh: Welded<'_>, edges: &Edges) -> Self {
        let count = mesh.triangles.len();
        let mut crowded = vec![false; count];
        let is_crowded = |halves: &&[HalfEdge]| match halves {
            [_] => false,
            [a, b] => mesh.mark(a.face()) == mesh.mark(b.face()),
            _ => true,
        };
        edges.iter().filter(is_crowded).flatten().for_each(|half| crowded[half.face()] = true);
        let runs = if crowded.contains(&true) { closed_runs(mesh) } else { Vec::new() };
        let mut joins = Joins { sets: Sets::new(count), disagreeing: vec![], loose: vec![] };
        let mut crowds = Vec::new();
        for halves in edges.iter() {
            match *halves {
                [half] => joins.loose.push(half.face()),
                [a, b] if !(crowded[a.face()] && crowded[b.face()]) => joins.add(a, b),
                _ => {
                    let mut halves = halves.to_vec();
                    halves.sort_by_key(|half| runs[half.face()]);
                    let by_run = halves.chunk_by(|a, b| runs[a.face()] == runs[b.face()]);
                    let groups = by_run.flat_map(|crowd| crowd.chunks(LARGEST_CROWD));
                    crowds.extend(groups.map(|halves| Crowd::new(mesh, halves)));
                }
            }
        }
        joins.add_crowds(crowds);
        // Faces that agree are joined first, so that a twist in a scan turns nothing beyond itself.
        let Joins { mut sets, disagreeing, loose } = joins;
        disagreeing.into_iter().for_each(|[a, b]| sets.join(a, b, true));

        let (of_face, shell_count) = sets.numbered();
        let mut all = vec![Shell::default(); shell_count];
        let mut flips: Vec<_> = (0..count as u32).map(|face| sets.find(face).1).collect();
        let mut flipped_areas = vec![0.0; shell_count];
        for (face, &shell) in of_face.iter().enumerate() {
            let area = triangle_area(mesh.corners(face));
            all[shell as usize].faces += 1;
            all[shell as usize].area += area;
            flipped_areas[shell as usize] += if flips[face] { area } else { 0.0 };
        }
        for (flip, &shell) in flips.iter_mut().zip(&of_face) {
            *flip ^= 2.0 * flipped_areas[shell as usize] > all[shell as usize].area;
        }
        loose.into_iter().for_each(|face| all[of_face[face] as usize].is_loose = true);
        Self { all, of_face, flips, crowded }
    }

    pub fn of(&self, face: usize) -> &Shell {
        &self.all[self.of_face[face] as usize]
    }
}

impl Joins {
    fn add(&mut self, a: HalfEdge, b: HalfEdge) {
        let faces @ [first, second] = [a, b].map(|half| half.face() as u32);
        if a.runs_down() == b.runs_down() {
            self.disagreeing.push(faces);
        } else {
            self.sets.join(first, second, false);
        }
    }

    /// What is sure comes first, as it may settle the rest: parts that overlap and share an edge
    /// cannot be told apart by the angles there.
    fn add_crowds(&mut self, mut crowds: Vec<Crowd>) {
        for _ in 0..SURE_SWEEPS {
            crowds.retain_mut(|crowd| {
                self.drop_joined(crowd);
                let is_sure = crowd.walls() <= 2;
                if is_sure {
                    self.add_by_angle(crowd);
                }
                !is_sure
            });
        }
        crowds.sort_by_cached_key(|crowd| crowd.faces.len());
        for crowd in &mut crowds {
            self.drop_joined(crowd);
            self.add_by_angle(crowd);
        }
    }

    /// Drops the pairs that are of one shell already.
    fn drop_joined(&mut self, crowd: &mut Crowd) {
        let mut shell = |half: HalfEdge| self.sets.find(half.face() as u32).0;
        crowd.take_pairs(|a, b| shell(a) == shell(b));
    }

    /// Joins each face to the first one behind it, round the edge, that runs the other way.
    fn add_by_angle(&mut self, crowd: &mut Crowd) {
        crowd.take_pairs(|a, b| {
            self.add(a, b);
            true
        });
        // What is left lies together. Away from a rim it is a wall between parts, and cancels.
        while !crowd.is_rim
            && let Some(&(a, _)) = crowd.faces.first()
            && let Some(other) = crowd.faces.iter().position(|it| it.0.runs_down() != a.runs_down())
        {
            self.add(a, crowd.faces.remove(other).0);
            crowd.faces.remove(0);
        }
        match crowd.faces[..] {
            [(a, from), (b, to)] if wedge(from, to).is_some() => self.add(a, b),
            _ => self.loose.extend(crowd.faces.iter().map(|(half, _)| half.face())),
        }
    }
}

impl Crowd {
    fn new(mesh: Welded<'_>, halves: &[HalfEdge]) -> Self {
        let ends = halves[0].ends;
        let [low, high] = ends.map(|vertex| mesh.point(vertex));
        let (u, v) = (high - low).normalize().any_orthonormal_pair();
        let with_angle = |&half: &HalfEdge| {
            let way = mesh.point(mesh.mark(half.face()) ^ ends[0] ^ ends[1]) - low;
            (half, way.dot(v).atan2(way.dot(u)))
        };
        let mut crowd = Self { faces: halves.iter().map(with_angle).collect(), is_rim: false };
        crowd.is_rim = crowd.walls() == 1;
        crowd
    }

    /// How many ways its faces leave the edge.
    fn walls(&self) -> usize {
        let is_new = |nth: usize| {
            self.faces[..nth].iter().all(|it| wedge(it.1, self.faces[nth].1).is_some())
        };
        (0..self.faces.len()).filter(|&nth| is_new(nth)).count()
    }

    /// Offers `take` the pairs that run opposite ways, the narrowest first, and drops those taken.
    fn take_pairs(&mut self, mut take: impl FnMut(HalfEdge, HalfEdge) -> bool) {
        let faces = &self.faces;
        let running = |down| (0..faces.len()).filter(move |&i| faces[i].0.runs_down() == down);
        let pairs = running(true).flat_map(|from| running(false).map(move |to| (from, to)));
        let with_wedge =
            |(from, to): (usize, usize)| Some((wedge(faces[from].1, faces[to].1)?, from, to));
        let mut pairs: Vec<_> = pairs.filter_map(with_wedge).collect();
        // Among equals the first copies of faces are joined, and so the later ones to each other.
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut is_left = [true; LARGEST_CROWD];
        for (_, from, to) in pairs {
            if is_left[from] && is_left[to] && take(faces[from].0, faces[to].0) {
                (is_left[from], is_left[to]) = (false, false);
            }
        }
        let mut is_left = is_left.into_iter();
        self.faces.retain(|_| is_left.next() == Some(true));
    }
}

/// The turn from one angle to another, with a whole turn more if it is tiny. `None` if it is none.
fn wedge(from: f64, to: f64) -> Option<f64> {
    let turn = (to - from).rem_euclid(TAU);
    (FOLDED..TAU - FOLDED).contains(&turn).then_some(if turn < NEARLY_FOLDED {
        turn + TAU
    } else {
        turn
    })
}

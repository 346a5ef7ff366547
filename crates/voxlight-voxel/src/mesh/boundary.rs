//! What distance is measured to: the faces of a mesh, less all that is buried in its solid.
//!
//! A face can go from buried to bare only where another meets it. So faces are cut along those
//! lines, and the winding on both sides is asked of each piece, and of each patch of whole faces.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::{DVec3, IVec2, Vec3, Vec3A};
use rayon::prelude::*;

use super::contact::{Plate, Segment};
use super::repair::Winding;
use super::sets::Sets;
use super::tree::{LEAF_TRIANGLES, Tree, TreeTriangle, around, meet};

/// In tolerances: how far to each side of a face the winding is asked. A narrower gap is a contact.
const SIDE_STEP: f64 = 4.0;
/// A patch's faces are asked one by one unless this many of them agree. In an open mesh the inside
/// may end where there is no face.
const PATCH_SAMPLES: usize = 8;
/// Triangles that may be tried against a face or a line: these, and more for each of the mesh's.
/// The pieces of a tangle grow with the cube of its triangles.
const LEAST_BUDGET: usize = 1 << 29;
const TRIANGLE_BUDGET: usize = 1 << 11;
/// Leaves that a thread takes at a time.
const SHARE_LEAVES: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Boundary {
    /// The corners of pieces, which are numbered after the mesh's own vertices.
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, the one of the scene that it is a part of.
    pub sources: Vec<u32>,
    /// Whether the mesh was too tangled to cut, so that buried faces are still here.
    pub is_uncut: bool,
}

/// A repaired mesh.
pub(super) struct Solid<'a> {
    /// Over all its triangles, with their indices as ids: the sheets, the other faces, the caps.
    pub tree: &'a Tree,
    pub first_cap: usize,
    pub winding: Winding,
    pub tolerance: f64,
}

/// What is left of a solid's triangles.
pub(super) struct Bare {
    /// By id, whether all of it is.
    pub whole: Vec<bool>,
    /// Convex polygons, each with its triangle's id.
    pub pieces: Vec<(u32, Vec<DVec3>)>,
}

/// What was found among some triangles, which are named by their places in the tree.
#[derive(Default)]
struct Survey {
    /// Pairs that share an edge with each other alone.
    neighbours: Vec<[u32; 2]>,
    /// Those that something else meets, with the lines that cut them.
    met: Vec<(u32, Vec<Segment>)>,
}

struct Budget(AtomicUsize);

impl Budget {
    fn spend(&self, work: usize) -> Option<()> {
        self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(work)).ok().map(drop)
    }
}

impl Solid<'_> {
    /// `None` if the mesh is too tangled.
    pub fn bare(&self) -> Option<Bare> {
        let triangles = &self.tree.triangles;
        let budget = &Budget((LEAST_BUDGET + TRIANGLE_BUDGET * triangles.len()).into());
        let starts = (0..triangles.len()).into_par_iter().step_by(SHARE_LEAVES * LEAF_TRIANGLES);
        let surveys: Vec<_> = starts.map(|it| self.survey(it, budget)).collect::<Option<_>>()?;

        let mut is_met = vec![false; triangles.len()];
        surveys.iter().flat_map(|it| &it.met).for_each(|met| is_met[met.0 as usize] = true);
        let mut patches = Sets::new(triangles.len());
        for &[a, b] in surveys.iter().flat_map(|survey| &survey.neighbours) {
            if !(is_met[a as usize] || is_met[b as usize]) {
                patches.join(a, b, false);
            }
        }
        let (patch_of, _) = patches.numbered();
        let mut unmet: Vec<_> = (0..triangles.len()).filter(|&place| !is_met[place]).collect();
        unmet.sort_by_key(|&place| patch_of[place]);
        let patches = unmet.par_chunk_by(|&a, &b| patch_of[a] == patch_of[b]);
        let bare: Vec<_> =
            patches.map(|it| self.bare_of_patch(it, budget)).collect::<Option<_>>()?;

        let met = surveys.into_par_iter().flat_map(|survey| survey.met);
        let cut =
            |(place, cuts): (u32, _)| self.bare_of_cut(&triangles[place as usize], cuts, budget);
        let cut: Vec<_> = met.map(cut).collect::<Option<_>>()?;
        let mut left = Bare { whole: vec![false; triangles.len()], pieces: Vec::new() };
        bare.into_iter().flatten().for_each(|id| left.whole[id as usize] = true);
        for (id, pieces) in cut {
            left.whole[id as usize] = pieces.is_none();
            left.pieces.extend(pieces.into_iter().flatten().map(|piece| (id, piece)));
        }
        Some(left)
    }

    fn winds(&self, triangle: &TreeTriangle) -> bool {
        triangle.id as usize >= self.winding.sheets
    }

    fn is_cap(&self, triangle: &TreeTriangle) -> bool {
        triangle.id as usize >= self.first_cap
    }

    fn survey(&self, start: usize, budget: &Budget) -> Option<Survey> {
        let (triangles, mut survey) = (&self.tree.triangles, Survey::default());
        let mut near = Vec::new();
        let leaves = triangles[start..].chunks(LEAF_TRIANGLES).take(SHARE_LEAVES);
        for (leaf, first) in leaves.zip((start..).step_by(LEAF_TRIANGLES)) {
            let [low, high] = around(leaf.iter().map(TreeTriangle::extent));
            let reach = [low - self.tolerance as f32, high + self.tolerance as f32];
            near.clear();
            let keep = |place, other: &TreeTriangle| near.push((other.extent(), place));
            self.tree.visit(|extent| meet(extent, reach), keep);
            budget.spend(near.len() * leaf.len())?;
            (first..first + leaf.len()).for_each(|it| self.survey_one(it, &near, &mut survey));
        }
        Some(survey)
    }

    fn survey_one(&self, place: usize, near: &[([Vec3A; 2], usize)], survey: &mut Survey) {
        let own = &self.tree.triangles[place];
        let plate = Plate::new(own.corners(), self.tolerance);
        let (reach, own_corners) = (plate.reach(), [own.a, own.b, own.c].map(Vec3A::from));
        let (mut cuts, mut is_met, mut joined_edges) = (Vec::new(), false, 0);
        for &(_, other_place) in near.iter().filter(|it| meet(it.0, reach) && it.1 != place) {
            let other = &self.tree.triangles[other_place];
            let corners = [other.a, other.b, other.c].map(Vec3A::from);
            let is_shared = own_corners.map(|own| u32::from(corners.contains(&own)));
            let shared = is_shared[0] | is_shared[1] << 1 | is_shared[2] << 2;
            let is_neighbour = shared.count_ones() == 2;
            if is_neighbour {
                is_met |= joined_edges >> shared & 1 == 1;
                joined_edges |= 1 << shared;
                if place < other_place && self.is_cap(own) == self.is_cap(other) {
                    survey.neighbours.push([place as u32, other_place as u32]);
                }
            }
            if !self.winds(other) || plate.is_clear_of(other.corners()) {
                continue;
            }
            for contact in plate.contacts(other.corners()) {
                let is_cut = !plate.is_on_border(contact);
                cuts.extend(is_cut.then_some(contact));
                is_met |= is_cut || !is_neighbour;
            }
        }
        survey.met.extend(is_met.then_some((place as u32, cuts)));
    }

    /// The ids of the patch's bare triangles.
    fn bare_of_patch(&self, places: &[usize], budget: &Budget) -> Option<Vec<u32>> {
        let triangle = |&place: &usize| &self.tree.triangles[place];
        let is_bare = |it: &TreeTriangle| self.is_bare(it, &it.corners(), budget);
        let samples = places.iter().step_by(places.len().div_ceil(PATCH_SAMPLES));
        let mut verdicts: Vec<_> = samples.map(triangle).map(is_bare).collect::<Option<_>>()?;
        if verdicts.iter().all(|&verdict| verdict == verdicts[0]) {
            verdicts.resize(places.len(), verdicts[0]);
        } else if verdicts.len() < places.len() {
            verdicts = places.par_iter().map(triangle).map(is_bare).collect::<Option<_>>()?;
        }
        let bare = places.iter().zip(verdicts).filter(|&(_, is_bare)| is_bare);
        Some(bare.map(|(place, _)| triangle(place).id).collect())
    }

    /// The triangle's id, and its bare pieces unless all are.
    fn bare_of_cut(
        &self,
        triangle: &TreeTriangle,
        cuts: Vec<Segment>,
        budget: &Budget,
    ) -> Option<(u32, Option<Vec<Vec<DVec3>>>)> {
        let plate = Plate::new(triangle.corners(), self.tolerance);
        let mut pieces = plate.pieces(cuts, |work| budget.spend(work))?;
        let is_bare = |piece: &Vec<DVec3>| {
            Some(
                self.is_bare(triangle, piece, budget)?
                    && self.is_first_at(triangle, &plate, middle(piece), budget)?,
            )
        };
        let verdicts: Vec<_> = pieces.iter().map(is_bare).collect::<Option<_>>()?;
        let (is_whole, mut verdicts) = (!verdicts.contains(&false), verdicts.into_iter());
        pieces.retain(|_| verdicts.next() == Some(true));
        Some((triangle.id, (!is_whole).then_some(pieces)))
    }

    /// Of faces that lie on each other only one counts, so that samples are spread evenly.
    fn is_first_at(
        &self,
        own: &TreeTriangle,
        plate: &Plate,
        point: DVec3,
        budget: &Budget,
    ) -> Option<bool> {
        let reach = [point - self.tolerance, point + self.tolerance].map(|it| it.as_vec3a());
        let (mut is_first, mut tried) = (true, 0);
        self.tree.visit(
            |extent| meet(extent, reach),
            |_, other| {
                let is_earlier = other.id < own.id && self.winds(other);
                is_first &= !(is_earlier && plate.is_covered_at(point, other.corners()));
                tried += 1;
            },
        );
        budget.spend(tried).map(|()| is_first)
    }

    /// A face is bare unless both its sides are inside. A cap is bare only where it bounds the inside.
    fn is_bare(&self, triangle: &TreeTriangle, polygon: &[DVec3], budget: &Budget) -> Option<bool> {
        let [a, b, c] = triangle.corners();
        let step = (b - a).cross(c - a).normalize_or_zero() * SIDE_STEP * self.tolerance;
        let (middle, mut sums) = (middle(polygon), IVec2::ZERO);
        for axis in if self.winding.closed { 2..3 } else { 0..3 } {
            let add =
                |it: &TreeTriangle, votes| sums += IVec2::from(votes) * i32::from(self.winds(it));
            budget.spend(self.tree.votes([middle + step, middle - step], axis, add))?;
        }
        let [in_front, behind] = sums.to_array().map(|votes| self.winding.elects(votes));
        Some(if self.is_cap(triangle) { in_front != behind } else { !(in_front && behind) })
    }
}

fn middle(polygon: &[DVec3]) -> DVec3 {
    polygon.iter().sum::<DVec3>() / polygon.len() as f64
}

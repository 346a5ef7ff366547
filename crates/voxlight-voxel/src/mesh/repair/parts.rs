//! Decides which parts of a mesh are inside out.

use std::sync::LazyLock;

use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use voxlight_scene::Bounds;

use super::holes::Holes;
use super::shells::Shells;
use super::{MAJORITY, Welded, Winding, volume_under};
use crate::mesh::contact::Plate;
use crate::mesh::random;
use crate::mesh::tree::{Tree, TreeTriangle, meet};

/// The part of a face that is a repeat.
const NONE: u32 = u32::MAX;
/// Rays for the whole mesh, which open parts share by their area. One that gets too few stays as it is.
const RAYS: f64 = 16384.0;
const PART_RAYS: std::ops::Range<f64> = 16.0..128.0;
/// As a share of a part's size: what is closer to it touches it.
const CONTACT: f64 = 1e-6;

/// Shells that are closed together, or that share a rim.
#[derive(Clone)]
pub(super) struct Part {
    pub is_open: bool,
    pub is_turned: bool,
    is_cavity: bool,
    is_two_sided: bool,
    bounds: Bounds,
    area: f64,
    /// Negative if it faces inward.
    volume: f64,
}

pub(super) struct Parts {
    all: Vec<Part>,
    of_face: Vec<u32>,
}

impl Parts {
    pub fn new(mesh: Welded<'_>, shells: &Shells, holes: Holes) -> Self {
        let mut parts = Self::measure(mesh, shells, holes);
        let area: f64 = parts.all.iter().map(|part| part.area).sum();
        let rays = |part: &Part| (RAYS * part.area / area).min(PART_RAYS.end);
        let has_container = parts.all.iter().any(|part| part.is_open || part.volume > 0.0);
        let is_in_doubt = |part: &Part| match part.is_open {
            true => rays(part) >= PART_RAYS.start,
            false => part.volume < 0.0 && !part.is_two_sided && has_container,
        };
        let in_doubt = |&face: &usize| parts.of_face(face).is_some_and(is_in_doubt);
        let mut doubtful: Vec<_> = (0..mesh.triangles.len()).filter(in_doubt).collect();
        doubtful.sort_by_key(|&face| parts.of_face[face]);
        let doubtful: Vec<_> =
            doubtful.chunk_by(|&a, &b| parts.of_face[a] == parts.of_face[b]).collect();
        let tree = LazyLock::new(|| parts.tree(mesh));
        if !doubtful.is_empty() {
            LazyLock::force(&tree);
        }
        let judge = |faces: &&[usize]| {
            let index = parts.of_face[faces[0]];
            let part = &parts.all[index as usize];
            let is_turned = match part.is_open {
                true => shows_its_back(mesh, &tree, faces, part, rays(part) as usize),
                false => !parts.is_enclosed(mesh, &tree, faces, index),
            };
            (index as usize, is_turned)
        };
        let verdicts: Vec<_> = doubtful.par_iter().map(judge).collect();
        drop(tree);
        for part in &mut parts.all {
            part.is_turned = part.volume < 0.0 && (!part.is_open || part.is_two_sided);
        }
        for (index, is_turned) in verdicts {
            let part = &mut parts.all[index];
            (part.is_turned, part.is_cavity) = (is_turned, !is_turned && !part.is_open);
        }
        parts
    }

    /// `None` for a repeat.
    pub fn of_face(&self, face: usize) -> Option<&Part> {
        self.all.get(self.of_face[face] as usize)
    }

    pub fn winding(&self, with_open_parts: bool) -> Winding {
        let counted = self.all.iter().filter(|part| part.area > 0.0);
        let counted = counted.filter(|part| with_open_parts || !part.is_open);
        // A part that has more area than its box may be rolled up.
        let layers = |part: &Part| {
            let size = part.bounds.size();
            (part.area / (2.0 * size.dot(size.yzx()))).ceil().min(1e6) as i64
        };
        // Closed parts wind only round points within their boxes.
        let most_along = |axis: usize| {
            let ends = |part: &Part| {
                [(part.bounds.min[axis], layers(part)), (part.bounds.max[axis], -layers(part))]
            };
            let mut ends: Vec<_> =
                counted.clone().filter(|it| !it.is_open).flat_map(ends).collect();
            ends.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            ends.iter().fold((0, 0), |(sum, most), end| (sum + end.1, most.max(sum + end.1))).1
        };
        let open: i64 = counted.clone().filter(|part| part.is_open).map(layers).sum();
        let layers = open + (0..3).map(most_along).min().unwrap_or(0);
        Winding {
            sheets: 0,
            closed: counted.clone().all(|part| !part.is_open),
            positive: counted.filter(|part| part.is_cavity).count() > 1,
            layers: layers.try_into().unwrap_or(u32::MAX),
        }
    }

    fn measure(mesh: Welded<'_>, shells: &Shells, mut holes: Holes) -> Self {
        let (of_shell, count) = holes.together.numbered();
        let empty = Part {
            is_open: false,
            is_turned: false,
            is_cavity: false,
            is_two_sided: true,
            bounds: Bounds::EMPTY,
            area: 0.0,
            volume: 0.0,
        };
        let mut all = vec![empty; count];
        holes.open_shells.iter().for_each(|&it| all[of_shell[it as usize] as usize].is_open = true);
        for (shell, &part) in shells.all.iter().zip(&of_shell).filter(|(it, _)| !it.is_repeat) {
            all[part as usize].is_two_sided &= shell.is_two_sided;
            all[part as usize].area += shell.area;
        }
        let part = |&shell: &u32| match shells.all[shell as usize].is_repeat {
            true => NONE,
            false => of_shell[shell as usize],
        };
        let of_face: Vec<_> = shells.of_face.iter().map(part).collect();
        let mut apexes = vec![None; count];
        for (face, &index) in of_face.iter().enumerate().filter(|(_, part)| **part != NONE) {
            let (part, corners @ [a, b, c]) = (&mut all[index as usize], mesh.corners(face));
            part.bounds = part.bounds.union(Bounds { min: a.min(b).min(c), max: a.max(b).max(c) });
            part.volume += volume_under(corners, *apexes[index as usize].get_or_insert(a));
        }
        Self { all, of_face }
    }

    /// Each triangle's id is its part.
    fn tree(&self, mesh: Welded<'_>) -> Tree {
        let kept: Vec<_> = (0..self.of_face.len()).filter(|&it| self.of_face[it] != NONE).collect();
        Tree::new(kept.len(), |index| {
            let face = kept[index as usize];
            TreeTriangle::new(self.of_face[face], mesh.corners(face).map(|it| it.as_vec3()))
        })
    }

    /// Whether a closed part lies wholly within solid, as the parts that hold it were stored. All
    /// open parts count as one.
    fn is_enclosed(&self, mesh: Welded<'_>, tree: &Tree, faces: &[usize], own: u32) -> bool {
        let owner = |triangle: &TreeTriangle| match self.all[triangle.id as usize].is_open {
            true => NONE,
            false => triangle.id,
        };
        let point = mesh.corners(faces[0]).iter().sum::<DVec3>() / 3.0;
        let mut holders = FxHashMap::<u32, i32>::default();
        for axis in 0..3 {
            tree.votes([point], axis, |it, [vote]| *holders.entry(owner(it)).or_default() += vote);
        }
        holders.retain(|&part, votes| part != own && votes.abs() >= MAJORITY);
        let tolerance = CONTACT * self.all[own as usize].bounds.size().max_element();
        for &face in faces {
            if holders.is_empty() {
                break;
            }
            let plate = Plate::new(mesh.corners(face), tolerance);
            let reach = plate.reach();
            let drop_if_touching = |_, other: &TreeTriangle| {
                if other.id != own && plate.contacts(other.corners()).next().is_some() {
                    holders.remove(&owner(other));
                }
            };
            tree.visit(|extent| meet(extent, reach), drop_if_touching);
        }
        let way = |(&part, votes): (&u32, &i32)| match self.all.get(part as usize) {
            Some(part) if part.is_two_sided => 1,
            _ => votes.signum(),
        };
        holders.iter().map(way).sum::<i32>() > 0
    }
}

/// Whether an open part is seen from outside mostly from behind, as the walls of a room are:
/// Takayama et al. 2014, "A Simple Method for Correcting Facet Orientations in Polygon Meshes Based
/// on Ray Casting".
fn shows_its_back(
    mesh: Welded<'_>,
    tree: &Tree,
    faces: &[usize],
    part: &Part,
    rays: usize,
) -> bool {
    let mut rng = fastrand::Rng::with_seed(0);
    let lift = 16.0 * CONTACT * part.bounds.min.abs().max(part.bounds.max.abs()).max_element();
    let triangles = random::ByArea::new(faces.iter().map(|&face| mesh.corners(face)));
    let mut escaped = [0; 2];
    for _ in 0..rays {
        let corners @ [a, b, c] = mesh.corners(faces[triangles.pick(&mut rng)]);
        let point = random::point_on(corners, &mut rng);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let direction = normal + random::gaussian(&mut rng).normalize_or_zero();
        for (count, side) in escaped.iter_mut().zip([1.0, -1.0]) {
            *count += usize::from(tree.escapes(point + side * lift * normal, side * direction));
        }
    }
    let [front, back] = escaped;
    back > 2 * front && 4 * back > rays
}

//! Finds the shells that add nothing: copies, back sides, and stray faces that lie on others.

use rustc_hash::FxHashMap;

use super::edges::{Edges, HalfEdge};
use super::shells::Shells;
use super::{Welded, scramble, volume_under};

pub(super) fn mark(mesh: Welded<'_>, edges: &Edges, shells: &mut Shells) {
    if shells.crowded.contains(&true) {
        mark_copies(mesh, shells);
        mark_strays(mesh, edges, shells);
    }
}

/// Shells with the same vertices and as many faces are one, however their polygons were cut.
fn mark_copies(mesh: Welded<'_>, shells: &mut Shells) {
    let mut with_size = FxHashMap::<u32, u32>::default();
    shells.all.iter().for_each(|shell| *with_size.entry(shell.faces).or_default() += 1);
    let may_be_copied = |&face: &usize| with_size[&shells.of(face).faces] > 1;
    let mut faces: Vec<_> = (0..mesh.triangles.len()).filter(may_be_copied).collect();
    faces.sort_by_key(|&face| shells.of_face[face]);
    let (mut originals, mut vertices) = (FxHashMap::default(), Vec::new());
    for faces in faces.chunk_by(|&a, &b| shells.of_face[a] == shells.of_face[b]) {
        vertices.clear();
        vertices.extend(faces.iter().flat_map(|&face| mesh.triangles[face]));
        vertices.sort_unstable();
        vertices.dedup();
        let hash = vertices.iter().fold(0, |hash, &vertex| scramble(hash ^ u64::from(vertex)));
        let volume = |&face: &usize| {
            let volume = volume_under(mesh.corners(face), mesh.point(vertices[0]));
            if shells.flips[face] { -volume } else { volume }
        };
        let shell = shells.of_face[faces[0]] as usize;
        let volume: f64 = faces.iter().map(volume).sum();
        let (original, its_volume) =
            *originals.entry((hash, faces.len())).or_insert((shell, volume));
        shells.all[shell].is_repeat = original != shell;
        shells.all[original].is_two_sided |= volume * its_volume < 0.0;
    }
}

/// A loose shell is a stray if each of its faces lies on one of a larger shell.
fn mark_strays(mesh: Welded<'_>, edges: &Edges, shells: &mut Shells) {
    let mut covered = vec![false; mesh.triangles.len()];
    for halves in edges.iter().filter(|halves| shells.crowded[halves[0].face()]) {
        let kept =
            halves.iter().copied().map(HalfEdge::face).filter(|&it| !shells.of(it).is_repeat);
        let mut faces: Vec<_> = kept.map(|it| (mesh.mark(it), shells.of(it).faces, it)).collect();
        faces.sort_unstable();
        for copies in faces.chunk_by(|a, b| a.0 == b.0) {
            let largest = copies[copies.len() - 1].1;
            copies.iter().for_each(|&(_, size, face)| covered[face] |= size < largest);
        }
    }
    let mut is_stray: Vec<_> = shells.all.iter().map(|shell| shell.is_loose).collect();
    shells.of_face.iter().zip(covered).for_each(|(&shell, it)| is_stray[shell as usize] &= it);
    shells.all.iter_mut().zip(is_stray).for_each(|(shell, is_stray)| shell.is_repeat |= is_stray);
}

//! Files keep a part's faces together, which tells parts apart even where they share every vertex.

use std::ops::Range;

use rustc_hash::FxHashMap;
use voxlight_scene::triangle_area;

use super::{Welded, scramble, volume_under};

/// A closed run with less volume for its area to the power 1.5 is the two sides of a sheet.
const FLAT_BULK: f64 = 1e-6;
/// The same for four faces, since a twisted quad that is cut both ways holds a tetrahedron.
const TWISTED_BULK: f64 = 0.005;

/// For each face, the end of the run of faces that it is in and that is closed by itself, or 0.
pub(super) fn closed_runs(mesh: Welded<'_>) -> Vec<u32> {
    // A part that is stored face by face for both sides closes again and again, unless its backs
    // are left out.
    let mut is_back = vec![false; mesh.triangles.len()];
    for run in even_runs(mesh, &is_back).into_iter().filter(|run| is_flat(mesh, run.clone())) {
        is_back[run.start.midpoint(run.end)..run.end].fill(true);
    }
    let mut ends = vec![0; mesh.triangles.len()];
    // Shorter ones come about by chance, among copies of a face.
    for run in even_runs(mesh, &is_back).into_iter().filter(|run| run.len() > 4) {
        ends[run.clone()].fill(run.end as u32);
    }
    ends
}

/// The runs that use each edge an even number of times, not counting the faces that are left out.
///
/// Each edge flips the bits of its hash in a sum. So such a run leaves the sum as it was.
fn even_runs(mesh: Welded<'_>, is_left_out: &[bool]) -> Vec<Range<usize>> {
    let hash = |p: u32, q: u32| scramble(u64::from(p.min(q)) << 32 | u64::from(p.max(q)));
    let (mut starts, mut sum, mut runs) = (FxHashMap::from_iter([(0, 0)]), 0, Vec::new());
    for (face, &[a, b, c]) in mesh.triangles.iter().enumerate() {
        if !is_left_out[face] {
            sum ^= hash(a, b) ^ hash(b, c) ^ hash(c, a);
        }
        let end = face + 1;
        if is_left_out.get(end) != Some(&true)
            && let Some(start) = starts.insert(sum, end)
            && runs.last().is_none_or(|last: &Range<usize>| last.end <= start)
        {
            runs.push(start..end);
        }
    }
    runs
}

fn is_flat(mesh: Welded<'_>, run: Range<usize>) -> bool {
    let (faces, apex) = (run.clone().map(|face| mesh.corners(face)), mesh.corners(run.start)[0]);
    let volume: f64 = faces.clone().map(|corners| volume_under(corners, apex)).sum();
    let least = if run.len() > 4 { FLAT_BULK } else { TWISTED_BULK };
    volume.abs() < least * faces.map(triangle_area).sum::<f64>().powf(1.5)
}

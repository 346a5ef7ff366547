//! Distance, nearest point and face for a caller's own points.

use bytemuck::Zeroable;
use glam::DVec3;
use rayon::prelude::*;
use voxlight_plan::{Plan, Readback};
use voxlight_scene::{Bounds, PointDistances};

use super::{Forest, MOST_QUERIES, NO_PLACE, PACKET, Query, Searcher};
use crate::mesh::Winding;
use crate::mesh::tree::halve;
use crate::{Triangles, VoxelError};

/// In the mesh's sizes: the farthest point whose distance single precision can square.
const FARTHEST: f64 = 1e15;

/// A mesh in GPU memory, ready for any number of points.
#[derive(Debug)]
pub struct PointSearch {
    boundary: Forest,
    solid: Forest,
    searcher: Searcher,
    space: Space,
}

#[derive(Clone, Copy, Debug)]
struct Space {
    anchor: DVec3,
    scale: f64,
    winding: Winding,
    half_thickness: f64,
}

/// The answers for some of the points, on their way back from the GPU.
#[derive(Debug)]
pub struct Closest {
    /// Which point each answer is for.
    indices: Vec<usize>,
    answers: Readback,
    space: Space,
}

impl PointSearch {
    /// Sorts `triangles`, which were prepared for the inside or for a field, and uploads them.
    pub fn new(plan: &mut Plan, triangles: &Triangles) -> Result<Self, VoxelError> {
        let half_thickness = triangles.measured()?.thickness / 2.0;
        let boundary = Forest::of_boundary(plan, triangles);
        let (anchor, winding) = (triangles.anchor, triangles.winding);
        Ok(Self {
            space: Space { anchor, scale: boundary.scale.into(), winding, half_thickness },
            boundary,
            solid: Forest::of_winding(plan, triangles),
            searcher: Searcher::default(),
        })
    }

    /// Plans the answers for `points`, in parts. After each it calls back, to have the plan run if
    /// it likes.
    pub fn closest<E: From<VoxelError>>(
        &mut self,
        plan: &mut Plan,
        points: &[DVec3],
        mut take: impl FnMut(&mut Plan, Closest) -> Result<(), E>,
    ) -> Result<(), E> {
        let space = self.space;
        let in_forest = |point: DVec3| (point - space.anchor) * space.scale;
        if !points.iter().all(|&point| in_forest(point).abs().cmplt(DVec3::splat(FARTHEST)).all()) {
            return Err(
                VoxelError::Invalid("a point is not finite, or is too far to measure").into()
            );
        }
        for indices in in_packets(points).chunks(MOST_QUERIES as usize) {
            let query = |&index: &usize| Query {
                point: in_forest(points[index]).as_vec3(),
                squared: (2.0 * FARTHEST).powi(2) as f32,
                place: NO_PLACE,
                ..Query::zeroed()
            };
            let mut items: Vec<_> = indices.iter().map(query).collect();
            items.resize(items.len().next_multiple_of(PACKET as usize), items[items.len() - 1]);
            let queries = self.searcher.queries(plan, items.len() as u32);
            plan.write_buffer(queries.buffer, 0, &items);
            plan.pass("closest");
            self.searcher.find_closest(plan, &self.boundary, queries);
            self.searcher.count_votes(plan, &self.solid, queries, space.winding.closed);
            let answers = plan.read_buffer(queries.buffer, 0..size_of_val(&items[..]) as u64);
            take(plan, Closest { indices: indices.to_vec(), answers, space })?;
        }
        Ok(())
    }

    /// Releases its GPU memory.
    pub fn free(mut self, plan: &mut Plan) {
        self.searcher.free(plan);
        self.boundary.free(plan);
        self.solid.free(plan);
    }
}

impl Closest {
    /// How many points it is for.
    pub fn count(&self) -> usize {
        self.indices.len()
    }

    /// Puts the answers in the rows of their points, or returns false if they have not arrived.
    pub fn write_to(&self, all: &mut PointDistances) -> bool {
        let Some(bytes) = self.answers.bytes() else { return false };
        let Space { anchor, scale, winding, half_thickness } = self.space;
        for (&index, bytes) in self.indices.iter().zip(bytes.chunks_exact(size_of::<Query>())) {
            let Query { point, way, face, votes, .. } = bytemuck::pod_read_unaligned(bytes);
            let way = way.as_dvec3() / scale;
            let signed = if winding.elects(votes) { -way.length() } else { way.length() };
            all.distances[index] = (signed - half_thickness) as f32;
            all.nearest[index] = anchor + point.as_dvec3() / scale + way;
            all.faces[index] = face;
        }
        true
    }
}

/// The points' indices in an order that keeps each packet close together: that of a k-d tree.
fn in_packets(points: &[DVec3]) -> Vec<usize> {
    let middle = Bounds::around(points.iter().copied()).centre();
    let mut items: Vec<_> = points.iter().map(|&it| (it - middle).as_vec3()).zip(0..).collect();
    let mut span = items.len().next_power_of_two();
    while span > PACKET as usize {
        items.par_chunks_mut(span).for_each(|items| _ = halve(items, span / 2));
        span /= 2;
    }
    items.into_iter().map(|(_, index)| index).collect()
}

//! Batches of point queries, ray casts and sphere sweeps.

use std::fmt;

use glam::{DVec3, UVec3, Vec3};
use voxlight_plan::{FOLD, Groups, Kernel, Module, Plan, Readback, shared_struct, wgsl};

use super::{FIELD, SURFACE_REACH, Volume};
use crate::VoxelError;
use crate::pieces::Pieces;

const QUERY_THREADS: u32 = 64;
/// A sweep never steps by less, so it ends, and may miss only what it grazes by less.
const LEAST_STEPS_IN_VOXEL: u32 = 8;
/// Halvings of a sweep's last step, which leave the sphere just clear of the surface.
const REFINEMENTS: u32 = 12;
/// Halvings of the search for the distance from a point outside the grid.
const SEARCH_LEVELS: u32 = 7;
/// One interpolated distance, and one search, in the steps of [`Plan::foresee`].
const SAMPLE_STEPS: f32 = 0.25;
const SEARCH_STEPS: f32 = (27 * SEARCH_LEVELS) as f32 * SAMPLE_STEPS;
/// The distances that a gradient takes.
const GRADIENT_SAMPLES: f32 = 6.0;

shared_struct! {
    struct Question {
        start: Vec3,
        /// For a probe, the volume's reach.
        radius: f32,
        direction: Vec3,
        /// Negative for a sweep that passes the grid by.
        length: f32,
    }
}

shared_struct! {
    struct Answer {
        gradient: Vec3,
        distance: f32,
        padding: UVec3,
        found: u32,
    }
}

static QUERY: Module = wgsl!("query.wgsl");
pub(crate) static PROBE: Kernel = Kernel::new("probe_points", &QUERY);
pub(crate) static SWEEP: Kernel = Kernel::new("sweep_spheres", &QUERY);

impl Question {
    fn probe_steps(&self, dims: Vec3) -> f32 {
        let within = self.start.min(dims - self.start).min_element() >= 0.5;
        (1.0 + GRADIENT_SAMPLES) * if within { SAMPLE_STEPS } else { SEARCH_STEPS }
    }

    /// At worst: it grazes a surface all the way, and searches while its sphere lies across a face
    /// of the grid.
    fn sweep_steps(&self, dims: Vec3) -> f32 {
        let length_within = |margin: f32| {
            let [a, b] = [Vec3::splat(-margin), dims + margin]
                .map(|corner| (corner - self.start) / self.direction);
            (a.max(b).min_element().min(self.length) - a.min(b).max_element().max(0.0)).max(0.0)
        };
        let across_face = (length_within(self.radius) - length_within(0.0)).max(0.0);
        let marching = self.length.max(0.0) * SAMPLE_STEPS + across_face * SEARCH_STEPS;
        marching * LEAST_STEPS_IN_VOXEL as f32
            + (REFINEMENTS as f32 + GRADIENT_SAMPLES) * SEARCH_STEPS
    }
}

/// What is at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// Whether the voxel that holds the point is solid, as [`MeshStyle::Blocky`](crate::MeshStyle)
    /// draws it.
    pub occupied: bool,
    /// To the smooth surface, and negative inside. Past the volume's reach it is a lower bound.
    pub distance: f64,
    /// The unit direction in which distance grows, or zero out of reach.
    pub gradient: Vec3,
}

/// A sphere that moves in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// Where its centre starts.
    pub start: DVec3,
    /// Which way it goes. Its length does not matter.
    pub direction: DVec3,
    /// How far it goes, which may be infinite.
    pub length: f64,
    /// 0 for a ray.
    pub radius: f64,
}

impl Sweep {
    /// A ray without end.
    pub fn ray(start: DVec3, direction: DVec3) -> Self {
        Self { start, direction, length: f64::INFINITY, radius: 0.0 }
    }
}

/// Where a [`Sweep`] first touches the smooth surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// How far the centre got, which leaves it just clear. 0 if it touched from the start.
    pub distance: f64,
    /// The surface's unit normal, or zero if the sweep starts deep inside.
    pub normal: Vec3,
}

/// The answers to a batch of queries, on their way back from the GPU.
pub struct Answers<T> {
    readback: Readback,
    decode: Box<dyn Fn(usize, Answer) -> T + Send + Sync>,
}

impl<T> Answers<T> {
    /// One for each query, in order, once they have arrived. It never blocks.
    pub fn get(&self) -> Option<Vec<T>> {
        let answers = self.readback.bytes()?.chunks_exact(size_of::<Answer>());
        let answers = answers.map(bytemuck::pod_read_unaligned).enumerate();
        Some(answers.map(|(index, answer)| (self.decode)(index, answer)).collect())
    }
}

impl<T> fmt::Debug for Answers<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers").field("arrived", &self.readback.bytes().is_some()).finish()
    }
}

impl Volume {
    /// Asks for occupancy, distance and gradient at each point.
    pub fn probe(
        &mut self,
        plan: &mut Plan,
        points: &[DVec3],
    ) -> Result<Answers<Probe>, VoxelError> {
        let question = |&point| {
            let start = Some(self.in_voxels(point)).filter(|start| start.is_finite());
            let start = start.ok_or(VoxelError::Invalid("a probed point must be finite"))?;
            Ok(Question { start, radius: self.reach as f32, direction: Vec3::ZERO, length: 0.0 })
        };
        let questions: Vec<_> = points.iter().map(question).collect::<Result<_, VoxelError>>()?;
        let voxel_size = self.layout.voxel_size;
        let decode = Box::new(move |_, answer: Answer| Probe {
            occupied: answer.found != 0,
            distance: f64::from(answer.distance) * voxel_size,
            gradient: answer.gradient,
        });
        Ok(Answers { readback: self.ask(plan, &PROBE, &questions, Question::probe_steps)?, decode })
    }

    /// Asks what each ray or sphere hits first.
    pub fn sweep(
        &mut self,
        plan: &mut Plan,
        sweeps: &[Sweep],
    ) -> Result<Answers<Option<Hit>>, VoxelError> {
        let cut = sweeps.iter().map(|sweep| self.cut_to_grid(sweep));
        let (questions, skipped): (Vec<_>, Vec<_>) = cut.collect::<Result<_, _>>()?;
        let voxel_size = self.layout.voxel_size;
        let decode = Box::new(move |index: usize, answer: Answer| {
            let distance = skipped[index] + f64::from(answer.distance) * voxel_size;
            (answer.found != 0).then_some(Hit { distance, normal: answer.gradient })
        });
        Ok(Answers { readback: self.ask(plan, &SWEEP, &questions, Question::sweep_steps)?, decode })
    }

    /// The part of a sweep that is near the grid, and the length before it. A ray from far away
    /// keeps its precision this way.
    fn cut_to_grid(&self, sweep: &Sweep) -> Result<(Question, f64), VoxelError> {
        let voxel_size = self.layout.voxel_size;
        let radius = sweep.radius / voxel_size;
        if !(radius >= 0.0 && radius + SURFACE_REACH <= self.reach) {
            return Err(VoxelError::Invalid(
                "a sweep's radius must be from 0 to the volume's largest",
            ));
        }
        if !(sweep.start.is_finite() && sweep.direction.is_finite() && sweep.length >= 0.0) {
            return Err(VoxelError::Invalid("a sweep must be finite, with no negative length"));
        }
        let direction = sweep.direction.normalize_or_zero();
        let half_size = self.layout.dims.as_dvec3() * voxel_size / 2.0;
        let to_middle = (self.layout.origin + half_size - sweep.start).dot(direction);
        // The sphere around the grid. Outside the grid itself the kernel takes long steps.
        let around = half_size.length() + sweep.radius + voxel_size;
        let skipped = (to_middle - around).max(0.0);
        let length = sweep.length.min(to_middle + around) - skipped;
        let question = Question {
            start: self.in_voxels(sweep.start + skipped * direction),
            radius: radius as f32,
            direction: direction.as_vec3(),
            length: (length / voxel_size) as f32,
        };
        Ok((question, skipped))
    }

    fn ask(
        &mut self,
        plan: &mut Plan,
        kernel: &'static Kernel,
        questions: &[Question],
        steps: impl Fn(&Question, Vec3) -> f32,
    ) -> Result<Readback, VoxelError> {
        let bytes = (questions.len() * size_of::<Answer>()) as u64;
        VoxelError::check_memory("the GPU buffer for these queries", bytes, self.max_buffer_bytes)?;
        let dims = self.layout.dims.as_vec3();
        let pieces = Pieces::of(questions.iter().map(|question| steps(question, dims)));
        let questions = self.input.holding(plan, "volume input", questions);
        let answers = self.output.get(plan, "volume output", bytes);
        plan.pass("query");
        for (piece, steps) in pieces.0 {
            plan.foresee(steps);
            plan.dispatch(kernel)
                .params(&[piece.start, piece.end])
                .bind("field", self.field)
                .bind("questions", questions)
                .bind("answers", answers)
                .run(Groups::folded((piece.len() as u32).div_ceil(QUERY_THREADS)));
        }
        Ok(plan.read_buffer(answers, 0..bytes))
    }
}

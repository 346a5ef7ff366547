//! The radiance cache: the light that each surfel reflects, and its relighting to a budget.
//!
//! A surfel's turn takes two samples, each of shadow rays and one bounce ray that reads the cache.
//! One is fresh and goes into a mean. The other, its *witness*, is the same on every turn and reads
//! only other witnesses. So witnesses have no noise in time, and any difference in one is a true
//! temporal gradient, whatever caused it. Lighting a cache from itself, a bounce at a time, is as in
//! AMD's GI-1.0 (Boissé et al. 2022) and EA's GIBS (Halén et al. 2021).

use glam::Vec4;
use voxlight_plan::{Binding, Buffer, Groups, Kernel, Module, Plan, shared_struct, wgsl};

use super::Effort;
use super::clipmap::{Batch, Clipmap};
use super::lights::{MAX_STIRRED, Stirred};
use crate::tuning::{AWAKE_FRAMES, FIRST_BOUNCES, SPREADING_FRAMES};
use crate::{Revoxelize, Settings};

const SURFEL_THREADS: u32 = 256;
const TURN_THREADS: u32 = 128;
const PRIORITIES: u32 = 32;
/// A zone is 2³ bricks.
const ZONE_BRICKS: u32 = 8;

shared_struct! {
    pub(crate) struct CachedLight {
        /// The mean reflected radiance, and the witness's, as RGBE.
        radiance: u32,
        witness: u32,
        /// What the witness gained on its last turn.
        gradient: f32,
        /// See `unpack_state` and `pack_heading`.
        state: u32,
        heading: u32,
    }
}

shared_struct! {
    /// Surfels that pool their gradients, since one witness sees little of its surroundings.
    struct Zone {
        /// This frame's relative gradients in fixed point, and the frames that they span.
        pooled_change: i32,
        pooled_frames: u32,
        /// Over the same frames, the share of light that its surfels pass on to the next bounce.
        pooled_albedo: u32,
        /// As in a `Trend`.
        lag: f32,
        frames: f32,
        /// The frames of history that its surfels may keep.
        history: f32,
    }
}

shared_struct! {
    /// What comes before the queue of turns.
    struct QueueCounts {
        /// Surfels that are due, at each priority.
        due: [u32; PRIORITIES as usize],
        queued: u32,
    }
}

shared_struct! {
    struct TracedSample {
        /// All that comes straight from lights, emitters and the sky, as RGBE.
        direct: u32,
        /// The surfel that the bounce ray met, or 0, and the factor on its light, as RGBE.
        met: u32,
        weight: u32,
        /// Toward the direct light and along the bounce ray, in 16 bits each.
        directions: u32,
    }
}

shared_struct! {
    /// One surfel's relighting.
    struct Turn {
        surfel: u32,
        /// Its earlier turns, which pick the fresh sample. Then its new state.
        state: u32,
        /// The witness, and the fresh one.
        samples: [TracedSample; 2],
        /// The results, until they are published.
        radiance: u32,
        witness: u32,
        heading: u32,
    }
}

shared_struct! {
    struct CacheParams {
        stirred: [Vec4; MAX_STIRRED],
        stirred_count: u32,
        surfel_capacity: u32,
        zone_count: u32,
        frame: u32,
        /// The turns to aim at, and those that there is room for.
        budget: u32,
        queue_capacity: u32,
        /// 1 for the witness alone, or 2.
        sample_count: u32,
        /// Booleans. Without sightings, every surfel counts as seen.
        has_sightings: u32,
        bounces: u32,
        is_restart: u32,
        is_resting: u32,
        /// Whether witnesses differ only because levels have moved over a scene that is still.
        is_only_scrolling: u32,
    }
}

static RECORDS: Module = wgsl!("records.wgsl");
static GLOSS: Module = wgsl!("gloss.wgsl");
/// Reads the cache along a ray.
pub(crate) static LOOK_UP: Module = wgsl!("look_up.wgsl");
pub(crate) static INTERPOLATION: Module = wgsl!("interpolation.wgsl");
static QUEUE: Module = wgsl!("queue.wgsl");
static ZONES: Module = wgsl!("zones.wgsl");
static RANKING: Module = wgsl!("rank.wgsl");
static ENQUEUING: Module = wgsl!("enqueue.wgsl");
static TRACING: Module = wgsl!("trace.wgsl");
/// It takes fewer registers for having no code to pass sheets.
static OPAQUE: Module = Module::new("const HAS_SHEETS = false;").imports(&[&TRACING]);
static WITH_SHEETS: Module = Module::new("const HAS_SHEETS = true;").imports(&[&TRACING]);
static BLENDING: Module = wgsl!("blend.wgsl");
static PUBLISHING: Module = wgsl!("publish.wgsl");

static AGE_ZONES: Kernel = Kernel::new("age_zones", &RANKING);
static RANK: Kernel = Kernel::new("rank_surfels", &RANKING);
static ENQUEUE: Kernel = Kernel::new("queue_surfels", &ENQUEUING);
static TRACE: Kernel = Kernel::new("trace_surfels", &OPAQUE).with_long_tail();
static TRACE_SHEETS: Kernel = Kernel::new("trace_surfels", &WITH_SHEETS).with_long_tail();
static BLEND: Kernel = Kernel::new("blend_surfels", &BLENDING);
static PUBLISH: Kernel = Kernel::new("publish_surfels", &PUBLISHING);
pub(crate) const KERNELS: &[&Kernel] =
    &[&AGE_ZONES, &RANK, &ENQUEUE, &TRACE, &TRACE_SHEETS, &BLEND, &PUBLISH];

pub(crate) struct RadianceCache {
    params: CacheParams,
    /// Updates left until all surfels have full histories and relighting stops.
    awake_frames: u32,
    /// Updates since the scene or its lights changed, and since a level scrolled.
    unchanged_frames: u32,
    unscrolled_frames: u32,
    /// Whether the next update starts with no light.
    is_empty: bool,
    has_sightings: bool,
    light: Buffer,
    /// For each surfel, the last frame in which a view's ray met it.
    sightings: Buffer,
    zones: Buffer,
    queue: Buffer,
}

impl RadianceCache {
    pub fn new(plan: &mut Plan) -> Self {
        let mut empty = |label| plan.create_buffer(label, 0);
        Self {
            // So that a sighting of 0 is long ago.
            params: CacheParams { frame: 1 << 16, ..bytemuck::Zeroable::zeroed() },
            awake_frames: 0,
            unchanged_frames: 0,
            unscrolled_frames: 0,
            is_empty: true,
            has_sightings: false,
            light: empty("radiance_cache"),
            sightings: empty("sightings"),
            zones: empty("zones"),
            queue: empty("relight_queue"),
        }
    }

    /// Counts updates.
    pub fn frame(&self) -> u32 {
        self.params.frame
    }

    pub fn is_awake(&self) -> bool {
        self.awake_frames > 0
    }

    /// Keeps relighting going, after any change to the scene or its lights, or to the voxels.
    pub fn follow(&mut self, is_changed: bool, batch: &Batch) {
        if is_changed || !batch.bricks.is_empty() {
            self.awake_frames = AWAKE_FRAMES;
        }
        let count = |frames: u32, restarts| if restarts { 0 } else { frames.saturating_add(1) };
        self.unchanged_frames = count(self.unchanged_frames, is_changed);
        self.unscrolled_frames = count(self.unscrolled_frames, batch.scrolled_levels != 0);
    }

    /// Has the next update light every surfel from nothing.
    pub fn restart(&mut self) {
        self.is_empty = true;
    }

    /// Notes that a view's rays have marked the surfels that they met.
    pub fn note_sightings(&mut self) {
        self.has_sightings = true;
    }

    /// Starts an update: makes room, and sets the budget.
    pub fn prepare(
        &mut self,
        plan: &mut Plan,
        settings: &Settings,
        effort: Effort,
        clipmap: &Clipmap,
        surfels: u32,
        stirred: &Stirred,
    ) {
        self.awake_frames = self.awake_frames.saturating_sub(1);
        let is_restart = std::mem::take(&mut self.is_empty);
        let [most, budget] = [Effort::FULL, effort].map(|effort| match is_restart {
            true => surfels,
            false => effort.of(settings.relight_budget).min(surfels),
        });
        // The last priority that fits is drawn by chance.
        let with_room = |turns: u32| turns.saturating_add(turns / 16 + 64).min(surfels);
        let (stirred, stirred_count) = stirred.balls(clipmap.reference());
        self.params = CacheParams {
            stirred,
            stirred_count,
            surfel_capacity: surfels,
            zone_count: clipmap.brick_count() / ZONE_BRICKS,
            frame: self.params.frame.wrapping_add(1),
            budget,
            queue_capacity: with_room(budget),
            sample_count: if settings.revoxelize == Revoxelize::EveryFrame { 1 } else { 2 },
            has_sightings: std::mem::take(&mut self.has_sightings).into(),
            bounces: settings.bounces.into(),
            is_restart: is_restart.into(),
            is_resting: (self.awake_frames + 1 < AWAKE_FRAMES).into(),
            is_only_scrolling: (self.unscrolled_frames < SPREADING_FRAMES
                && self.unchanged_frames >= SPREADING_FRAMES)
                .into(),
        };
        let bytes = |count: u32, each: usize| (u64::from(count) * each as u64).next_multiple_of(16);
        for (label, buffer, bytes) in [
            ("radiance_cache", &mut self.light, bytes(surfels, size_of::<CachedLight>())),
            ("sightings", &mut self.sightings, bytes(surfels, size_of::<u32>())),
            ("zones", &mut self.zones, bytes(self.params.zone_count, size_of::<Zone>())),
        ] {
            if buffer.size() != bytes {
                plan.grow_buffer(label, buffer, bytes);
            }
        }
        let queue_bytes =
            bytes(1, size_of::<QueueCounts>()) + bytes(with_room(most), size_of::<Turn>());
        if self.queue.size() != queue_bytes {
            plan.free(self.queue);
            self.queue = plan.create_buffer("relight_queue", queue_bytes);
        }
    }

    /// Reads the voxels, the lights and the last frame's sightings, and writes the cache.
    pub fn relight(&self, plan: &mut Plan, world: &[Binding], has_sheets: bool) {
        if !self.is_awake() {
            return;
        }
        let params = &self.params;
        let own = [("zones", self.zones.into()), ("relight_queue", self.queue.into())];
        let run = |plan: &mut Plan, kernel, threads: u32, group_threads| {
            let groups = Groups::folded(threads.div_ceil(group_threads));
            plan.dispatch(kernel).params(params).bind_all(world).bind_all(&own).run(groups);
        };
        plan.pass("gi.cache.choose");
        run(plan, &AGE_ZONES, params.zone_count, SURFEL_THREADS);
        run(plan, &RANK, params.surfel_capacity, SURFEL_THREADS);
        run(plan, &ENQUEUE, params.surfel_capacity.div_ceil(4), SURFEL_THREADS);
        plan.pass("gi.cache.trace");
        run(
            plan,
            if has_sheets { &TRACE_SHEETS } else { &TRACE },
            params.sample_count * params.queue_capacity.next_multiple_of(TURN_THREADS),
            TURN_THREADS,
        );
        plan.pass("gi.cache.blend");
        // Further bounces follow the same rays, so they need no tracing.
        let bounces = if params.is_restart & params.bounces != 0 { FIRST_BOUNCES } else { 1 };
        for _ in 0..bounces {
            run(plan, &BLEND, params.queue_capacity, TURN_THREADS);
            run(plan, &PUBLISH, params.queue_capacity, TURN_THREADS);
        }
    }

    pub fn bindings(&self) -> [Binding; 2] {
        [("radiance_cache", self.light.into()), ("sightings", self.sightings.into())]
    }

    fn buffers(&self) -> [Buffer; 4] {
        [self.light, self.sightings, self.zones, self.queue]
    }

    pub fn bytes(&self) -> u64 {
        self.buffers().into_iter().map(Buffer::size).sum()
    }

    pub fn free(self, plan: &mut Plan) {
        self.buffers().into_iter().for_each(|buffer| plan.free(buffer));
    }
}

//! Digs a shaft into hilly ground while a ball falls down it.
//!
//! Each frame carves where a ray from above hits, meshes the chunks that changed, and sweeps the
//! ball. Run it with `cargo run --release --example digging [VOXELS_A_SIDE]`.

use std::collections::HashMap;
use std::error::Error;
use std::time::Instant;

use voxlight::backend::{Gpu, Profiler};
use voxlight::glam::{DQuat, DVec3, UVec3};
use voxlight::plan::Plan;
use voxlight::scene::{GridLayout, Mesh};
use voxlight::voxel::{MeshStyle, Region, Shape, Sweep, Volume};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const VOXEL_SIZE: f64 = 0.125;
const CHUNK_SIDE: u32 = 32;
const BALL_RADIUS: f64 = 0.5;
const DIG_RADIUS: f64 = 1.5;
const FRAME_SECONDS: f64 = 0.1;
const GRAVITY: DVec3 = DVec3::new(0.0, -9.81, 0.0);

struct World {
    gpu: Gpu,
    plan: Plan,
    terrain: Volume,
    /// What a renderer would draw, and a physics engine take as colliders.
    chunks: HashMap<Region, Mesh>,
}

impl World {
    /// Ground at y = 0 with a ring of hills, in a cube of `side` voxels around the origin.
    fn new(side: u32) -> Result<Self> {
        let (mut gpu, mut plan) = (Gpu::open()?, Plan::new());
        gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);
        let half = f64::from(side) * VOXEL_SIZE / 2.0;
        let layout = GridLayout {
            dims: UVec3::splat(side),
            origin: DVec3::splat(-half),
            voxel_size: VOXEL_SIZE,
        };
        let mut terrain = Volume::new(&mut plan, gpu.backend.capabilities(), layout, BALL_RADIUS)?;
        let (centre, half_size) = (DVec3::NEG_Y * half, DVec3::splat(half));
        terrain.add(&mut plan, Shape::Cuboid { centre, half_size, rotation: DQuat::IDENTITY })?;
        for hill in 0..7 {
            let centre =
                DQuat::from_rotation_y(f64::from(hill)) * DVec3::new(0.7, -0.2, 0.0) * half;
            terrain.add(&mut plan, Shape::Sphere { centre, radius: 0.4 * half })?;
        }
        let mut world = Self { gpu, plan, terrain, chunks: HashMap::new() };
        world.remesh(world.terrain.region())?;
        Ok(world)
    }

    /// Runs the plan and returns the GPU's milliseconds. A game would record the plan into its own
    /// encoder instead, and pick up meshes and answers in a later frame.
    fn run(&mut self) -> Result<f64> {
        self.gpu.run(&mut self.plan)?;
        let passes = self.gpu.backend.profiler.as_mut().and_then(Profiler::take_frame);
        Ok(passes.iter().flatten().last().map_or(0.0, |pass| pass.end_ms))
    }

    /// Meshes the chunks that `changed` touches, and returns the GPU's milliseconds.
    fn remesh(&mut self, changed: Region) -> Result<f64> {
        let (mut pending, mut gpu_ms) = (Vec::new(), 0.0);
        for chunk in changed.chunks(CHUNK_SIDE) {
            pending.push((chunk, self.terrain.mesh(&mut self.plan, chunk, MeshStyle::Smooth)?));
        }
        while !pending.is_empty() {
            gpu_ms += self.run()?;
            for (chunk, mut meshing) in std::mem::take(&mut pending) {
                if let Some(mesh) = meshing.poll(&mut self.plan, &mut self.terrain)? {
                    self.chunks.insert(chunk, mesh);
                    meshing.free(&mut self.plan);
                } else {
                    pending.push((chunk, meshing));
                }
            }
        }
        Ok(gpu_ms)
    }
}

fn main() -> Result<()> {
    let side = std::env::args().nth(1).map_or(Ok(128), |side| side.parse())?;
    let mut world = World::new(side)?;
    let (mut ball, mut velocity) = (DVec3::new(0.2, 2.0, 0.0), DVec3::ZERO);
    let drill = Sweep::ray(DVec3::Y * 100.0, DVec3::NEG_Y);
    for frame in 0..40 {
        velocity += GRAVITY * FRAME_SECONDS;
        let length = velocity.length() * FRAME_SECONDS;
        let fall = Sweep { start: ball, direction: velocity, length, radius: BALL_RADIUS };
        let answers = world.terrain.sweep(&mut world.plan, &[drill, fall])?;
        world.run()?;
        let hits = answers.get().ok_or("the answers did not arrive")?;

        ball += velocity.normalize_or_zero() * hits[1].map_or(length, |hit| hit.distance);
        if let Some(hit) = hits[1] {
            velocity = 0.3 * velocity.reflect(hit.normal.as_dvec3());
        }
        let Some(hit) = hits[0].filter(|_| frame % 4 == 3) else { continue };
        // The edge of the bite is a little below the ground that the drill met.
        let centre = drill.start + drill.direction * (hit.distance - DIG_RADIUS + 0.6);
        let started = Instant::now();
        let changed =
            world.terrain.carve(&mut world.plan, Shape::Sphere { centre, radius: DIG_RADIUS })?;
        let gpu_ms = world.remesh(changed)?;
        let total_ms = started.elapsed().as_secs_f64() * 1e3;
        let triangles: usize = world.chunks.values().map(|mesh| mesh.triangles.len()).sum();
        println!(
            "ball at y = {:5.2}; dug and meshed {} chunks in {total_ms:.2} ms ({gpu_ms:.3} on the \
             GPU); the terrain has {triangles} triangles",
            ball.y,
            changed.chunks(CHUNK_SIDE).count(),
        );
    }
    Ok(())
}

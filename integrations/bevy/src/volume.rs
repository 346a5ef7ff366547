//! Terrain that game code digs, builds on and asks about.

use bevy::asset::RenderAssetUsages;
use bevy::math::DVec3;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use voxlight::plan::{Capabilities, Plan};
use voxlight::scene::{self, GridLayout};
use voxlight::voxel::{
    Answers, Hit, MeshStyle, Probe, Region, RegionMesh, Shape, Sweep, Volume, VoxelError,
};

use crate::diagnostics::Timings;
use crate::or_warn;
use crate::runner::Outbox;

/// Voxels along each side of a chunk.
const CHUNK_SIDE: u32 = 32;

type Standard = MeshMaterial3d<StandardMaterial>;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (show_chunks, pass_material_on).chain())
        .add_systems(Last, send_plans);
}

/// A solid in GPU memory, at 4 bytes a voxel. Its surface is kept in [`VoxelChunk`] children, which
/// take the entity's `MeshMaterial3d<StandardMaterial>` and are lit like any mesh.
///
/// All places are in the entity's own space. Calls take effect in order, and none waits for the GPU:
/// answers and new meshes arrive two or three frames later.
#[derive(Component)]
#[require(Transform, Visibility, Standard)]
pub struct VoxelVolume {
    volume: Volume,
    plan: Plan,
    /// Known from the first frame on, before which nothing has reached the GPU.
    outbox: Option<Outbox>,
    style: MeshStyle,
    outdated: HashSet<Region>,
    meshing: Vec<(Region, RegionMesh)>,
    meshed: Vec<(Region, scene::Mesh)>,
    chunks: HashMap<Region, Entity>,
}

/// A child of a [`VoxelVolume`] with a part of its surface. Watch its `Mesh3d` to make colliders.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct VoxelChunk(pub Region);

impl VoxelVolume {
    /// An empty volume, in which spheres of up to `largest_radius` can be swept.
    pub fn new(
        layout: GridLayout,
        largest_radius: f64,
        style: MeshStyle,
    ) -> Result<Self, VoxelError> {
        let mut plan = Plan::new();
        Ok(Self {
            volume: Volume::new(&mut plan, Capabilities::default(), layout, largest_radius)?,
            plan,
            outbox: None,
            style,
            outdated: default(),
            meshing: default(),
            meshed: default(),
            chunks: default(),
        })
    }

    /// Makes a shape solid.
    pub fn add(&mut self, shape: Shape<'_>) -> Result<(), VoxelError> {
        self.outdated.extend(self.volume.add(&mut self.plan, shape)?.chunks(CHUNK_SIDE));
        Ok(())
    }

    /// Makes a shape empty.
    pub fn carve(&mut self, shape: Shape<'_>) -> Result<(), VoxelError> {
        self.outdated.extend(self.volume.carve(&mut self.plan, shape)?.chunks(CHUNK_SIDE));
        Ok(())
    }

    /// Asks for occupancy, distance and gradient at each point.
    pub fn probe(&mut self, points: &[DVec3]) -> Result<Answers<Probe>, VoxelError> {
        self.volume.probe(&mut self.plan, points)
    }

    /// Asks what each ray or sphere hits first.
    pub fn sweep(&mut self, sweeps: &[Sweep]) -> Result<Answers<Option<Hit>>, VoxelError> {
        self.volume.sweep(&mut self.plan, sweeps)
    }

    /// Whether the chunks show every edit.
    pub fn is_meshed(&self) -> bool {
        self.outdated.is_empty() && self.meshing.is_empty()
    }

    /// The work that this frame will run, for uploading the `GpuMesh` of a [`Shape::Mesh`].
    pub fn plan(&mut self) -> &mut Plan {
        &mut self.plan
    }

    /// The meshes of one round of edits, once all have arrived, so that no crack shows between them.
    fn take_meshes(&mut self) -> Vec<(Region, scene::Mesh)> {
        for (chunk, mut meshing) in std::mem::take(&mut self.meshing) {
            match or_warn!(meshing.poll(&mut self.plan, &mut self.volume), "A chunk has no mesh") {
                Some(None) => self.meshing.push((chunk, meshing)),
                finished => {
                    self.meshed.push((chunk, finished.flatten().unwrap_or_default()));
                    meshing.free(&mut self.plan);
                }
            }
        }
        if self.meshing.is_empty() { std::mem::take(&mut self.meshed) } else { Vec::new() }
    }
}

impl Drop for VoxelVolume {
    fn drop(&mut self) {
        let Some(outbox) = &self.outbox else { return };
        self.meshing.drain(..).for_each(|(_, meshing)| meshing.free(&mut self.plan));
        self.volume.release_scratch(&mut self.plan);
        self.plan.free(self.volume.texture());
        outbox.send(std::mem::take(&mut self.plan));
    }
}

fn send_plans(mut volumes: Query<&mut VoxelVolume>, outbox: Res<Outbox>, timings: Res<Timings>) {
    let _stopwatch = timings.stopwatch();
    for mut terrain in &mut volumes {
        let terrain = terrain.bypass_change_detection();
        if terrain.meshing.is_empty() {
            for chunk in terrain.outdated.drain() {
                let meshing = terrain.volume.mesh(&mut terrain.plan, chunk, terrain.style);
                terrain
                    .meshing
                    .extend(or_warn!(meshing, "A chunk has no mesh").map(|it| (chunk, it)));
            }
        }
        if !terrain.plan.commands().is_empty() {
            let outbox = terrain.outbox.get_or_insert_with(|| outbox.clone());
            outbox.send(std::mem::take(&mut terrain.plan));
        }
    }
}

fn show_chunks(
    mut commands: Commands,
    mut volumes: Query<(Entity, &mut VoxelVolume, &Standard)>,
    chunks: Query<(Entity, &VoxelChunk, &ChildOf)>,
    mut removed: RemovedComponents<VoxelVolume>,
    mut meshes: ResMut<Assets<Mesh>>,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    // A volume that was taken off its entity, or replaced, leaves its chunks behind.
    if removed.read().count() > 0
        || volumes.iter_mut().any(|(_, it, _)| it.chunks.is_empty() && it.is_changed())
    {
        for (entity, VoxelChunk(region), parent) in &chunks {
            let owner = volumes.get(parent.parent());
            if !owner.is_ok_and(|(_, owner, _)| owner.chunks.get(region) == Some(&entity)) {
                commands.entity(entity).try_despawn();
            }
        }
    }
    for (parent, mut terrain, material) in &mut volumes {
        let terrain = terrain.bypass_change_detection();
        let place = Transform::from_translation(terrain.volume.layout().origin.as_vec3());
        for (region, mesh) in terrain.take_meshes() {
            let mesh = (!mesh.triangles.is_empty()).then(|| Mesh3d(meshes.add(drawable(mesh))));
            match (terrain.chunks.get(&region), mesh) {
                (Some(&chunk), Some(mesh)) => _ = commands.entity(chunk).try_insert(mesh),
                (None, Some(mesh)) => {
                    let chunk =
                        (VoxelChunk(region), mesh, material.clone(), place, ChildOf(parent));
                    terrain.chunks.insert(region, commands.spawn(chunk).id());
                }
                (Some(&chunk), None) => {
                    commands.entity(chunk).try_despawn();
                    terrain.chunks.remove(&region);
                }
                (None, None) => {}
            }
        }
    }
}

fn pass_material_on(
    mut commands: Commands,
    volumes: Query<(&VoxelVolume, &Standard), Changed<Standard>>,
) {
    for (terrain, material) in &volumes {
        for &chunk in terrain.chunks.values() {
            commands.entity(chunk).try_insert(material.clone());
        }
    }
}

fn drawable(scene::Mesh { positions, normals, triangles, .. }: scene::Mesh) -> Mesh {
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_indices(Indices::U32(triangles.into_flattened()));
    if normals.is_empty() {
        mesh.with_duplicated_vertices().with_computed_flat_normals()
    } else {
        mesh.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
    }
}

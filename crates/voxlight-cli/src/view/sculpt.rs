//! Digging and adding voxels. An object that is dug becomes a volume, whose chunks stand in the
//! scene as meshes, so lighting voxelizes again only those that change.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use voxlight::backend::Gpu;
use voxlight::glam::{DAffine3, DVec3};
use voxlight::plan::Plan;
use voxlight::render::Pick;
use voxlight::scene::{Bounds, Instance, Mesh, Scene};
use voxlight::voxel::{
    GpuMesh, GridFit, GridSize, MeshStyle, Needs, Region, Shape, Triangles, Volume,
};

use super::world::World;

const CHUNK_SIDE: u32 = 32;
const VOXELS_PER_RADIUS: f64 = 5.0;
/// From the first dab of clay to the edge of its volume.
const CLAY_REACH_RADII: f64 = 12.0;
/// An object's voxels are no finer than these allow. The second is 32 MB.
const MOST_SIDE: f64 = 512.0;
const MOST_VOXELS: f64 = (1 << 23) as f64;
/// Voxels stand for an object if they have about its area. Outside this range, sheets have vanished or
/// large openings have been walled up.
const AREA_KEPT: std::ops::Range<f64> = 0.5..1.25;

struct Sculpture {
    volume: Volume,
    material: usize,
    /// How far it has been moved since the volume was made.
    offset: DVec3,
    /// The instance of each chunk that has ever had a surface.
    chunks: HashMap<Region, usize>,
}

#[derive(Default)]
pub struct Sculptor {
    plan: Plan,
    sculptures: Vec<Sculpture>,
}

impl Sculptor {
    /// The instances that move when `instance` does are moved by `offset`.
    pub fn carry(&mut self, world: &mut World, instance: usize, offset: DVec3) {
        match self.sculptures.iter_mut().find(|sculpture| sculpture.owns(instance)) {
            Some(Sculpture { offset: total, chunks, .. }) => {
                *total += offset;
                chunks.values().for_each(|&chunk| world.move_instance(chunk, offset));
            }
            None => world.move_instance(instance, offset),
        }
    }

    pub fn owns(&self, instance: usize) -> bool {
        self.sculptures.iter().any(|sculpture| sculpture.owns(instance))
    }

    /// Carves a ball from what was picked, and from all voxels that it meets. Returns the meshes that
    /// were replaced.
    pub fn dig(
        &mut self,
        gpu: &mut Gpu,
        world: &mut World,
        pick: Pick,
        radius: f64,
    ) -> Result<Vec<usize>> {
        if !self.owns(pick.instance) {
            self.voxelize(gpu, world, pick.instance, radius)?;
        }
        let mut replaced = Vec::new();
        for sculpture in &mut self.sculptures {
            let radius = radius.max(sculpture.volume.layout().voxel_size);
            let ball = Shape::Sphere { centre: pick.position - sculpture.offset, radius };
            let changed = sculpture.volume.carve(&mut self.plan, ball)?;
            let meshes = mesh(gpu, &mut self.plan, &mut sculpture.volume, changed)?;
            sculpture.place(&mut world.scene, meshes, &mut replaced);
        }
        Ok(replaced)
    }

    /// Adds a ball of clay. Returns the meshes that were replaced.
    pub fn add(
        &mut self,
        gpu: &mut Gpu,
        world: &mut World,
        centre: DVec3,
        radius: f64,
    ) -> Result<Vec<usize>> {
        let takes = |it: &Sculpture| it.material == world.clay && it.has_room(centre, radius);
        let index = self.sculptures.iter().position(takes).unwrap_or(self.sculptures.len());
        if index == self.sculptures.len() {
            let reach = CLAY_REACH_RADII * radius;
            let bounds = Bounds { min: centre - reach, max: centre + reach };
            let volume = self.volume(gpu, bounds, radius / VOXELS_PER_RADIUS)?;
            self.sculptures.push(Sculpture::new(volume, world.clay));
        }
        let (sculpture, mut replaced) = (&mut self.sculptures[index], Vec::new());
        let ball = Shape::Sphere { centre: centre - sculpture.offset, radius };
        let changed = sculpture.volume.add(&mut self.plan, ball)?;
        let meshes = mesh(gpu, &mut self.plan, &mut sculpture.volume, changed)?;
        sculpture.place(&mut world.scene, meshes, &mut replaced);
        Ok(replaced)
    }

    /// Frees every volume. Their meshes stay in the scene.
    pub fn clear(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.sculptures.drain(..).for_each(|sculpture| sculpture.volume.free(&mut self.plan));
        Ok(gpu.run_untimed(&mut self.plan)?)
    }

    fn volume(&mut self, gpu: &Gpu, bounds: Bounds, voxel_size: f64) -> Result<Volume> {
        let size = GridSize::VoxelSize(voxel_size);
        let layout = GridFit { size, bounds: None, cubic: false, padding: 2 }.layout(bounds)?;
        Ok(Volume::new(&mut self.plan, gpu.backend.capabilities(), layout, 0.0)?)
    }

    /// Puts voxels in the place of an instance.
    fn voxelize(
        &mut self,
        gpu: &mut Gpu,
        world: &mut World,
        index: usize,
        radius: f64,
    ) -> Result<()> {
        let (instance, mut alone) = (world.scene.instances[index], Scene::default());
        alone.add(world.scene.posed_mesh(index).into_owned(), Default::default());
        alone.instances[0].transform = instance.transform;
        let triangles = Triangles::new(&alone, Needs { inside: true, attributes: false })?;
        let size = triangles.bounds().size();
        let wanted = (radius / VOXELS_PER_RADIUS).min(size.min_element() / 3.0);
        let least =
            (size.max_element() / MOST_SIDE).max((size.element_product() / MOST_VOXELS).cbrt());
        let mut volume = self.volume(gpu, triangles.bounds(), wanted.max(least))?;
        let mut fill = || {
            let solid = GpuMesh::new(&mut self.plan, gpu.backend.capabilities(), &triangles)?;
            let filled =
                volume.add(&mut self.plan, Shape::Mesh { mesh: &solid, offset: DVec3::ZERO });
            solid.free(&mut self.plan);
            volume.release_scratch(&mut self.plan);
            let meshes = mesh(gpu, &mut self.plan, &mut volume, filled?)?;
            let kept: f64 = meshes.iter().map(|(_, mesh)| area(mesh, &DAffine3::IDENTITY)).sum();
            let is_alike =
                AREA_KEPT.contains(&(kept / area(&alone.meshes[0], &instance.transform)));
            ensure!(is_alike, "this has no inside to dig: it is open or too thin");
            Ok(meshes)
        };
        match fill() {
            Ok(meshes) => {
                let mut sculpture = Sculpture::new(volume, instance.material);
                sculpture.place(&mut world.scene, meshes, &mut Vec::new());
                self.sculptures.push(sculpture);
                world.scene.instances[index].mesh = world.nothing;
                world.scene.poses.remove(&index);
                Ok(())
            }
            Err(error) => {
                volume.free(&mut self.plan);
                gpu.run_untimed(&mut self.plan)?;
                Err(error)
            }
        }
    }
}

impl Sculpture {
    fn new(volume: Volume, material: usize) -> Self {
        Self { volume, material, offset: DVec3::ZERO, chunks: HashMap::new() }
    }

    fn owns(&self, instance: usize) -> bool {
        self.chunks.values().any(|&chunk| chunk == instance)
    }

    /// Whether a ball fits, with voxels that are fine enough for it.
    fn has_room(&self, centre: DVec3, radius: f64) -> bool {
        let layout = self.volume.layout();
        let (centre, radius) = (
            (centre - self.offset - layout.origin) / layout.voxel_size,
            radius / layout.voxel_size,
        );
        let room = centre.min(layout.dims.as_dvec3() - centre).min_element();
        radius > VOXELS_PER_RADIUS / 2.0 && room > radius + 1.0
    }

    fn place(&mut self, scene: &mut Scene, meshes: Vec<(Region, Mesh)>, replaced: &mut Vec<usize>) {
        for (chunk, mesh) in meshes {
            if let Some(&instance) = self.chunks.get(&chunk) {
                let index = scene.instances[instance].mesh;
                scene.meshes[index] = mesh;
                replaced.push(index);
            } else if !mesh.triangles.is_empty() {
                self.chunks.insert(chunk, scene.instances.len());
                let transform =
                    DAffine3::from_translation(self.volume.layout().origin + self.offset);
                scene.instances.push(Instance {
                    mesh: scene.meshes.len(),
                    material: self.material,
                    transform,
                });
                scene.meshes.push(mesh);
            }
        }
    }
}

/// Waits for the mesh of each chunk that `changed` touches.
fn mesh(
    gpu: &mut Gpu,
    plan: &mut Plan,
    volume: &mut Volume,
    changed: Region,
) -> Result<Vec<(Region, Mesh)>> {
    let (mut pending, mut meshes) = (Vec::new(), Vec::new());
    for chunk in changed.chunks(CHUNK_SIDE) {
        pending.push((chunk, volume.mesh(plan, chunk, MeshStyle::Smooth)?));
    }
    while !pending.is_empty() {
        gpu.run_untimed(plan)?;
        for (chunk, mut meshing) in std::mem::take(&mut pending) {
            match meshing.poll(plan, volume)? {
                Some(mesh) => {
                    meshes.push((chunk, mesh));
                    meshing.free(plan);
                }
                None => pending.push((chunk, meshing)),
            }
        }
    }
    Ok(meshes)
}

fn area(mesh: &Mesh, transform: &DAffine3) -> f64 {
    (0..mesh.triangles.len()).map(|index| mesh.triangle_area(index, &transform.matrix3)).sum()
}

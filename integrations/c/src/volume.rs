//! Solids that can be dug, built on, meshed and collided with.

use std::rc::Rc;

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use voxlight::glam::{DQuat, Vec4};
use voxlight::scene::GridLayout;
use voxlight::voxel::{
    GpuMesh, Hit, MeshStyle, Needs, Probe, Region, RegionMesh, Shape, Sweep, Triangles, Volume,
};

use crate::boundary::{
    Result, VxStatus, create, destroy, give, guard, handle, input, items, require,
};
use crate::context::VxContext;
use crate::grids::VxGridLayout;
use crate::job::{Output, VxJob, Work};
use crate::math::{VxDVec3, VxUVec3, VxVec3, VxVec4};
use crate::queue::{Owned, Shared};
use crate::scene::VxScene;

/// A solid in GPU memory, as the signed distance at each voxel centre.
pub struct VxVolume(Rc<Owned<Volume>>);

/// A closed mesh on the GPU, to add to volumes or carve from them.
pub struct VxStamp(Owned<GpuMesh>);

/// The kind of a shape.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxShapeKind {
    /// A ball.
    Sphere,
    /// A box.
    Cuboid,
}

/// What an edit adds or carves.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxShape {
    /// Its middle.
    pub centre: VxDVec3,
    /// Half of each side of a box.
    pub half_size: VxDVec3,
    /// A ball's radius.
    pub radius: f64,
    /// A box's turn about its middle, as a quaternion.
    pub rotation: VxVec4,
    /// Its kind.
    pub kind: VxShapeKind,
}

/// A box of voxels.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct VxRegion {
    /// The least voxel.
    pub low: VxUVec3,
    /// One past the greatest, on each axis.
    pub end: VxUVec3,
}

/// What is at a point.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxProbe {
    /// To the smooth surface, and negative inside. Past the volume's reach it is a lower bound.
    pub distance: f64,
    /// The unit direction in which distance grows, or zero out of reach.
    pub gradient: VxVec3,
    /// Whether the voxel that holds the point is solid.
    pub occupied: bool,
}

/// A sphere that moves in a straight line.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct VxSweep {
    /// Where its centre starts.
    pub start: VxDVec3,
    /// Which way it goes.
    pub direction: VxDVec3,
    /// How far it goes, which may be infinite.
    pub length: f64,
    /// 0 for a ray.
    pub radius: f64,
}

/// Where a sweep first touches the smooth surface.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct VxHit {
    /// How far the centre got.
    pub distance: f64,
    /// The surface's unit normal, or zero if the sweep starts deep inside.
    pub normal: VxVec3,
    /// Whether it touched at all.
    pub found: bool,
}

/// An empty volume, in which spheres of up to `largest_radius` can be swept. Its sides are at most
/// 2048 voxels, which every device takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_volume_create(
    context: *mut VxContext,
    layout: *const VxGridLayout,
    largest_radius: f64,
    volume: *mut *mut VxVolume,
) -> VxStatus {
    create(volume, || {
        let (VxContext(shared), layout) = (handle(context)?, GridLayout::from(input(layout)?));
        require(layout.dims.max_element() <= 2048, "a volume has at most 2048 voxels a side")?;
        let volume = Volume::new(&mut shared.plan(), shared.capabilities, layout, largest_radius)?;
        Ok(VxVolume(Rc::new(Owned::new(shared, volume, Volume::free))))
    })
}

/// Destroys a volume. Jobs that were started on it still finish.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_volume_destroy(volume: *mut VxVolume) {
    destroy(volume);
}

/// The distances as a 3D texture, in voxels and negative inside, for the host's own shaders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_volume_texture(volume: *mut VxVolume, texture: *mut u32) -> VxStatus {
    give(texture, || {
        let VxVolume(volume) = handle(volume)?;
        let texture = volume.get().texture();
        volume.shared.queue().number(Some(texture))
    })
}

/// Makes everything empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_volume_clear(volume: *mut VxVolume) -> VxStatus {
    guard(|| handle(volume).map(|volume| volume.0.with(|volume, plan| volume.clear(plan))))
}

fn edit(VxVolume(volume): &VxVolume, shape: Shape, solid: bool) -> Result<VxRegion> {
    let edit = if solid { Volume::add } else { Volume::carve };
    let Region { low, end } = volume.with(|volume, plan| edit(volume, plan, shape))?;
    Ok(VxRegion { low: low.into(), end: end.into() })
}

/// Makes a shape solid, or empty. `changed` is the region whose mesh may have changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_volume_edit(
    volume: *mut VxVolume,
    shape: *const VxShape,
    solid: bool,
    changed: *mut VxRegion,
) -> VxStatus {
    give(changed, || {
        let VxShape { centre, half_size, radius, rotation, kind } = input(shape)?;
        let shape = match kind {
            VxShapeKind::Sphere => Shape::Sphere { centre: centre.into(), radius },
            VxShapeKind::Cuboid => Shape::Cuboid {
                centre: centre.into(),
                half_size: half_size.into(),
                rotation: DQuat::from_vec4(Vec4::from(rotation).as_dvec4()),
            },
        };
        edit(handle(volume)?, shape, solid)
    })
}

/// As `vx_volume_edit`, with the inside of a stamp that is moved by `offset`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_volume_stamp(
    volume: *mut VxVolume,
    stamp: *const VxStamp,
    offset: *const VxDVec3,
    solid: bool,
    changed: *mut VxRegion,
) -> VxStatus {
    give(changed, || {
        let (volume, VxStamp(stamp)) = (handle(volume)?, handle(stamp)?);
        stamp.shared.require_same(&volume.0.shared)?;
        let offset = input(offset)?.into();
        edit(volume, Shape::Mesh { mesh: &stamp.get(), offset }, solid)
    })
}

/// Asks what is at each point. The job gives probes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_volume_probe(
    volume: *mut VxVolume,
    points: *const VxDVec3,
    count: usize,
    job: *mut *mut VxJob,
) -> VxStatus {
    fn convert(Probe { occupied, distance, gradient }: Probe) -> VxProbe {
        VxProbe { distance, gradient: gradient.into(), occupied }
    }
    create(job, || {
        let (VxVolume(volume), points) = (handle(volume)?, items(points, count)?);
        let answers =
            volume.with(|volume, plan| volume.probe(plan, bytemuck::cast_slice(points)))?;
        Ok(VxJob::new(&volume.shared, move || {
            let probes = answers.get().map(|probes| probes.into_iter().map(convert).collect());
            Ok(probes.map(|probes| Output { probes, ..Output::default() }))
        }))
    })
}

/// Asks what each ray or sphere hits first. The job gives hits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_volume_sweep(
    volume: *mut VxVolume,
    sweeps: *const VxSweep,
    count: usize,
    job: *mut *mut VxJob,
) -> VxStatus {
    fn ask(&VxSweep { start, direction, length, radius }: &VxSweep) -> Sweep {
        Sweep { start: start.into(), direction: direction.into(), length, radius }
    }
    fn convert(hit: Option<Hit>) -> VxHit {
        let found =
            |Hit { distance, normal }| VxHit { distance, normal: normal.into(), found: true };
        hit.map(found).unwrap_or_default()
    }
    create(job, || {
        let VxVolume(volume) = handle(volume)?;
        let sweeps: Vec<_> = items(sweeps, count)?.iter().map(ask).collect();
        let answers = volume.with(|volume, plan| volume.sweep(plan, &sweeps))?;
        Ok(VxJob::new(&volume.shared, move || {
            let hits = answers.get().map(|hits| hits.into_iter().map(convert).collect());
            Ok(hits.map(|hits| Output { hits, ..Output::default() }))
        }))
    })
}

struct Meshing(Rc<Owned<Volume>>, RegionMesh);

impl Work for Meshing {
    fn step(&mut self, _: &Shared) -> Result<Option<Output>> {
        let mesh = self.0.with(|volume, plan| self.1.poll(plan, volume))?;
        Ok(mesh.map(|mesh| Output {
            positions: mesh.positions,
            normals: mesh.normals,
            indices: mesh.triangles.into_flattened(),
            ..Output::default()
        }))
    }

    fn free(self: Box<Self>, shared: &Shared) {
        self.1.free(&mut shared.plan());
    }
}

/// Meshes a region, as blocks or smoothly. The job gives positions from the volume's origin,
/// indices, and for a smooth mesh normals. Meshes of regions that touch meet exactly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_volume_mesh(
    volume: *mut VxVolume,
    region: *const VxRegion,
    smooth: bool,
    job: *mut *mut VxJob,
) -> VxStatus {
    create(job, || {
        let (VxVolume(volume), VxRegion { low, end }) = (handle(volume)?, input(region)?);
        let region = Region { low: low.into(), end: end.into() };
        let style = if smooth { MeshStyle::Smooth } else { MeshStyle::Blocky };
        let mesh = volume.with(|volume, plan| volume.mesh(plan, region, style))?;
        Ok(VxJob::new(&volume.shared, Meshing(volume.clone(), mesh)))
    })
}

/// Uploads a scene as one solid. Flipped faces are turned and small holes closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_stamp_create(
    context: *mut VxContext,
    scene: *const VxScene,
    stamp: *mut *mut VxStamp,
) -> VxStatus {
    create(stamp, || {
        let (VxContext(shared), VxScene(scene)) = (handle(context)?, handle(scene)?);
        let triangles = Triangles::new(scene, Needs { inside: true, attributes: false })?;
        let mesh = GpuMesh::new(&mut shared.plan(), shared.capabilities, &triangles)?;
        Ok(VxStamp(Owned::new(shared, mesh, GpuMesh::free)))
    })
}

/// Destroys a stamp. Edits that were made with it still run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_stamp_destroy(stamp: *mut VxStamp) {
    destroy(stamp);
}

//! Times the voxelizer.

use anyhow::{Context, Result};
use serde_json::json;
use voxlight::GridMaker;
use voxlight::backend::Gpu;
use voxlight::glam::{DQuat, DVec3, UVec3};
use voxlight::plan::Plan;
use voxlight::scene::{GridLayout, Scene};
use voxlight::voxel::{Fill, GridFit, MeshStyle, Needs, Shape, Thickness, Triangles, Volume};

use super::cases::Scale;
use super::row::Measurement;
use super::time;
use super::yardsticks::{PlainVoxelizer, wake};
use crate::report::median;

/// In voxels.
const DIG_RADIUS: f64 = 12.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GridKind {
    Surface,
    Solid,
    /// The surface, with colours and normals.
    Colors,
    Distance,
}

pub fn grid(
    maker: &mut GridMaker,
    scene: &Scene,
    kind: GridKind,
    resolution: u32,
    scale: Scale,
) -> Result<Measurement> {
    let inside = matches!(kind, GridKind::Solid | GridKind::Distance);
    let triangles = Triangles::new(scene, Needs { inside, attributes: kind == GridKind::Colors })?;
    let layout = GridFit::resolution(resolution).layout(triangles.bounds())?;
    let (cells, thickness) = (layout.dims.as_u64vec3().element_product(), Thickness::Conservative);
    wake(maker.gpu())?;
    maker.time(scale.repeats());
    let (voxels, written) = match kind {
        GridKind::Surface => {
            (maker.count(&triangles, layout, Fill::Surface(thickness))?, cells / 8)
        }
        GridKind::Solid => (maker.count(&triangles, layout, Fill::Solid(thickness))?, cells / 8),
        GridKind::Colors => {
            let voxels = maker.voxelize(&triangles, layout, Fill::Surface(thickness))?.bits.count();
            (voxels, cells / 8 + 8 * voxels)
        }
        GridKind::Distance => {
            (maker.distance(&triangles, layout)?.distances.len() as u64, 4 * cells)
        }
    };
    let ms = median(maker.gpu_ms().iter().copied()).context("nothing was timed")?;
    let gpu = maker.gpu_mut();
    let plain = (kind == GridKind::Surface).then(|| PlainVoxelizer::new(gpu, scene, layout, scale));
    let baseline = plain.transpose()?.flatten().map(|plain| plain.time(gpu)).transpose()?;
    let meshes = scene.instances.iter().map(|instance| &scene.meshes[instance.mesh]);
    let read: usize =
        meshes.map(|mesh| size_of_val(&*mesh.positions) + size_of_val(&*mesh.triangles)).sum();
    Ok(Measurement {
        ms,
        worst_ms: None,
        scores: None,
        counts: None,
        baseline: baseline.map(|ms| ("a thread a triangle", ms)),
        bytes: read as u64 + written,
        details: json!({ "triangles": scene.triangle_count(), "dims": layout.dims.to_array(), "voxels": voxels }),
    })
}

/// Carves a ball out of level ground and meshes what changed. The baseline meshes the whole volume.
pub fn dig(gpu: &mut Gpu, side: u32, scale: Scale) -> Result<Measurement> {
    let (mut plan, half) = (Plan::new(), f64::from(side) / 2.0);
    let layout =
        GridLayout { dims: UVec3::splat(side), origin: DVec3::splat(-half), voxel_size: 1.0 };
    let mut volume = Volume::new(&mut plan, gpu.backend.capabilities(), layout, 0.0)?;
    let (centre, half_size) = (DVec3::NEG_Y * half, DVec3::splat(half));
    volume.add(&mut plan, Shape::Cuboid { centre, half_size, rotation: DQuat::IDENTITY })?;
    gpu.run_untimed(&mut plan)?;
    let [local, whole] = [true, false].map(|is_local| {
        time(gpu, if is_local { scale.repeats() } else { 3 }, |plan| {
            let changed =
                volume.carve(plan, Shape::Sphere { centre: DVec3::ZERO, radius: DIG_RADIUS })?;
            let region = if is_local { changed } else { volume.region() };
            volume.mesh(plan, region, MeshStyle::Smooth)?.free(plan);
            Ok(())
        })
    });
    volume.free(&mut plan);
    gpu.run_untimed(&mut plan)?;
    Ok(Measurement {
        ms: local?,
        worst_ms: None,
        scores: None,
        counts: None,
        baseline: whole.ok().map(|ms| ("meshing it all", ms)),
        // The distances around the ball are read, written and read again.
        bytes: 3 * 4 * (2.0 * DIG_RADIUS).powi(3) as u64,
        details: json!({}),
    })
}

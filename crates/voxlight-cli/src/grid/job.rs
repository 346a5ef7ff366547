//! The three steps of one grid: reading, computing and writing. Only the second needs the device.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use voxlight::backend::Gpu;
use voxlight::io::{self, Asset, GridFormat, LoadOptions};
use voxlight::scene::{DistanceGrid, GridLayout, Scene, VoxelGrid};
use voxlight::voxel::{Fill, MeshReport, Needs, Triangles};
use voxlight::{GridError, GridMaker};

use super::GridOptions;
use crate::report::{Report, median};

/// What a command makes of a mesh.
#[derive(Clone, Copy)]
pub enum Product {
    Voxels(Fill),
    Distances,
}

impl Product {
    pub fn format(self, path: &Path) -> io::Result<GridFormat> {
        match self {
            Self::Voxels(_) => GridFormat::for_voxels(path),
            Self::Distances => GridFormat::for_distances(path),
        }
    }

    fn needs(self, format: Option<GridFormat>) -> Needs {
        match self {
            Self::Voxels(fill) => Needs {
                inside: fill.needs_inside(),
                attributes: format.is_some_and(GridFormat::holds_color),
            },
            Self::Distances => Needs { inside: true, attributes: false },
        }
    }
}

pub fn open_maker(options: &GridOptions) -> Result<GridMaker> {
    let mut maker = GridMaker::new(Gpu::open()?);
    maker.time(options.repeat as usize);
    Ok(maker)
}

/// Meshes that have been read, and their grid.
pub struct Job<'a> {
    /// What the readers left out.
    pub warnings: Vec<String>,
    product: Product,
    triangles: Triangles,
    layout: GridLayout,
    output: Option<&'a Path>,
}

/// A job whose grid is in main memory.
pub struct Made<'a> {
    job: &'a Job<'a>,
    grid: Grid,
    adapter: String,
    gpu_ms: Option<f64>,
}

enum Grid {
    Voxels(VoxelGrid),
    Distances(DistanceGrid),
    /// Voxels that go to no file are only counted.
    Count(u64),
}

impl<'a> Job<'a> {
    /// Reads all the files as one scene, and refuses a grid that `output` cannot hold.
    pub fn read(
        meshes: &[PathBuf],
        options: &GridOptions,
        product: Product,
        output: Option<&'a Path>,
    ) -> Result<Self> {
        let format = output.map(|path| product.format(path)).transpose()?;
        let needs = product.needs(format);
        let (mut scene, mut warnings) = (Scene::default(), Vec::new());
        for path in meshes {
            let mut asset = Asset::load_with(path, LoadOptions { images: needs.attributes })?;
            warnings.extend_from_slice(asset.warnings());
            asset.pose(options.time);
            ensure!(asset.scene().triangle_count() > 0, "{}: it has no triangles", path.display());
            scene.append(asset.into_scene());
        }
        let triangles = Triangles::new(&scene, needs)?;
        let layout = options.fit().layout(triangles.bounds())?;
        if let Some((path, format)) = output.zip(format) {
            format.check(&layout).with_context(|| path.display().to_string())?;
        }
        Ok(Self { warnings, product, triangles, layout, output })
    }

    pub fn compute(&self, maker: &mut GridMaker) -> Result<Made<'_>, GridError> {
        let (triangles, layout) = (&self.triangles, self.layout);
        let grid = match (self.product, self.output) {
            (Product::Voxels(fill), None) => Grid::Count(maker.count(triangles, layout, fill)?),
            (Product::Voxels(fill), _) => Grid::Voxels(maker.voxelize(triangles, layout, fill)?),
            (Product::Distances, _) => Grid::Distances(maker.distance(triangles, layout)?),
        };
        let adapter = maker.gpu().adapter.get_info().name;
        Ok(Made { job: self, grid, adapter, gpu_ms: median(maker.gpu_ms().iter().copied()) })
    }
}

impl Made<'_> {
    pub fn write(&self, progress: impl FnMut(f64)) -> io::Result<()> {
        match (&self.grid, self.job.output) {
            (Grid::Voxels(grid), Some(path)) => io::write_voxels(path, grid, progress),
            (Grid::Distances(grid), Some(path)) => io::write_distances(path, grid, progress),
            _ => Ok(()),
        }
    }

    /// The report, and a warning if the grid may not be what was wanted.
    pub fn report(&self) -> (Report, Option<String>) {
        let Self { job, grid, adapter, gpu_ms } = self;
        let (voxels, counted) = match grid {
            Grid::Voxels(grid) => (grid.bits.count(), "set"),
            Grid::Count(count) => (*count, "set"),
            Grid::Distances(grid) => {
                let inside = grid.distances.iter().filter(|distance| distance.is_sign_negative());
                (inside.count() as u64, "inside")
            }
        };
        let GridLayout { dims, origin, voxel_size } = job.layout;
        let MeshReport { triangles, skipped_triangles, flipped_triangles, open_edges } =
            job.triangles.report();
        let mended = job.triangles.needs().inside;
        let warning = if open_edges > 0 {
            Some(format!("the mesh is open along {open_edges} edges, so its inside is an estimate"))
        } else {
            (voxels == 0 && !mended).then(|| "no triangle is within the grid".into())
        };
        let [x, y, z] = dims.to_array();
        let mut text =
            format!("{voxels} voxels {counted} in {x} × {y} × {z}, from {triangles} triangles");
        for (count, what) in [(skipped_triangles, "skipped"), (flipped_triangles, "turned over")] {
            if count > 0 {
                text += &format!(", {count} {what}");
            }
        }
        text += &format!("\norigin {}, voxel size {}", origin.as_vec3(), voxel_size as f32);
        if let Some(ms) = gpu_ms {
            text += &format!("\n{ms:.3} ms on {adapter}");
        }
        let mut json = json!({
            "adapter": adapter,
            "dims": dims.to_array(),
            "origin": origin.to_array(),
            "voxel_size": voxel_size,
            "voxels": voxels,
            "triangles": triangles,
            "skipped_triangles": skipped_triangles,
            "gpu_ms": gpu_ms,
        });
        if mended {
            json["flipped_triangles"] = flipped_triangles.into();
            json["open_edges"] = open_edges.into();
        }
        (Report { text, json }, warning)
    }
}

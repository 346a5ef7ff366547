//! The three steps of one grid: reading, computing and writing. Only the second needs the device.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use voxlight::backend::Gpu;
use voxlight::glam::DVec3;
use voxlight::io::{self, Asset, Draft, GridFormat, LoadOptions};
use voxlight::scene::{BandGrid, DistanceGrid, GridLayout, PointDistances, Scene, VoxelGrid};
use voxlight::voxel::{MeshReport, Needs, REMESH_BAND, Triangles, UnitCube, remesh};
use voxlight::{GridError, GridMaker};

use super::GridOptions;
use super::product::{Product, Request};
use crate::report::{Report, median};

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
    unit_cube: Option<UnitCube>,
    points: Vec<DVec3>,
    output: Option<&'a Path>,
}

/// A job whose result is in main memory.
pub struct Made<'a> {
    job: &'a Job<'a>,
    grid: Grid,
    adapter: String,
    gpu_ms: Option<f64>,
}

enum Grid {
    Voxels(VoxelGrid),
    Count(u64),
    Distances(DistanceGrid),
    Band(BandGrid),
    Points(PointDistances),
}

impl<'a> Job<'a> {
    /// Reads all the files as one scene, and refuses a grid that `output` cannot hold.
    pub fn read(
        meshes: &[PathBuf],
        options: &GridOptions,
        request: Request<'_>,
        output: Option<&'a Path>,
    ) -> Result<Self> {
        let product = request.product(output)?;
        let mut fit = options.fit(product);
        let attributes =
            matches!(product, Product::Voxels(_, Some(it)) if GridFormat::holds_color(it));
        let (mut scene, mut warnings) = (Scene::default(), Vec::new());
        for path in meshes {
            let mut asset = Asset::load_near(path, LoadOptions { images: attributes }, fit.bounds)?;
            warnings.extend_from_slice(asset.warnings());
            match options.rest_pose {
                true => asset.rest(),
                false => asset.pose(options.time),
            }
            ensure!(asset.scene().triangle_count() > 0, "{}: it has no triangles", path.display());
            scene.append(asset.into_scene());
        }
        let thickness = if let Request::Field(it) = request { it.field().thickness } else { 0.0 };
        let unit_cube = options.unit_cube.then(|| UnitCube::fit(&mut scene, &mut fit, thickness));
        let unit_cube = unit_cube.transpose()?;
        let triangles = match request {
            Request::Voxels(fill) => {
                let needs = Needs { inside: fill.needs_inside(), attributes };
                Triangles::near(&scene, needs, fit.bounds)?
            }
            Request::Field(options) => Triangles::for_field(&scene, options.field(), fit.bounds)?,
        };
        let layout = fit.layout(triangles.bounds())?;
        if let Some((path, format)) = output.zip(product.grid_format()) {
            format.check(&layout).with_context(|| path.display().to_string())?;
        }
        let mut points = Vec::new();
        if let Request::Field(options) = request {
            if options.points.are_drawn() {
                points = options.points.sampling().points(&triangles, layout.bounds())?;
            }
            points.splice(..0, options.points.given.0.iter().copied());
        }
        Ok(Self { warnings, product, triangles, layout, unit_cube, points, output })
    }

    pub fn compute(&self, maker: &mut GridMaker) -> Result<Made<'_>, GridError> {
        let (triangles, layout) = (&self.triangles, self.layout);
        let grid = match self.product {
            Product::Voxels(fill, None) => Grid::Count(maker.count(triangles, layout, fill)?),
            Product::Voxels(fill, _) => Grid::Voxels(maker.voxelize(triangles, layout, fill)?),
            Product::Dense { cut_off, .. } => Grid::Distances(match cut_off {
                Some(band) => maker.truncated_distance(triangles, layout, band)?,
                None => maker.distance(triangles, layout)?,
            }),
            Product::Band { width, .. } => Grid::Band(maker.band(triangles, layout, width)?),
            Product::Mesh => Grid::Band(maker.band(triangles, layout, REMESH_BAND.into())?),
            Product::Points => Grid::Points(maker.closest(triangles, &self.points)?),
        };
        let adapter = maker.gpu().adapter.get_info().name;
        Ok(Made { job: self, grid, adapter, gpu_ms: median(maker.gpu_ms().iter().copied()) })
    }
}

impl Made<'_> {
    /// The output, if there is one.
    pub fn draft(&self, progress: impl FnMut(f64)) -> io::Result<Option<Draft>> {
        let Some(path) = self.job.output else { return Ok(None) };
        let draft = match (&self.grid, self.job.product) {
            (Grid::Count(_), _) => return Ok(None),
            (Grid::Voxels(grid), _) => Draft::voxels(path, grid, progress),
            (Grid::Distances(grid), _) => Draft::distances(path, grid, progress),
            (Grid::Band(grid), Product::Mesh) => Draft::mesh(path, &remesh(grid)),
            (Grid::Band(grid), _) => Draft::band(path, grid, progress),
            (Grid::Points(found), _) => Draft::points(path, &self.job.points, found),
        };
        draft.map(Some)
    }

    /// The report, and warnings if the result may not be what was wanted.
    pub fn report(&self) -> (Report, Vec<String>) {
        let Self { job, grid, adapter, gpu_ms } = self;
        let GridLayout { dims, origin, voxel_size } = job.layout;
        let MeshReport { triangles, skipped_triangles, flipped_triangles, open_edges } =
            job.triangles.report();
        let mut json = json!({
            "adapter": adapter,
            "dims": dims.to_array(),
            "origin": origin.to_array(),
            "voxel_size": voxel_size,
            "triangles": triangles,
            "skipped_triangles": skipped_triangles,
            "gpu_ms": gpu_ms,
        });
        let mended = job.triangles.needs().inside;
        if mended {
            json["flipped_triangles"] = flipped_triangles.into();
            json["open_edges"] = open_edges.into();
        }
        let negative = |all: &[f32]| all.iter().filter(|&&distance| distance < 0.0).count() as u64;
        let (count, counted) = match grid {
            Grid::Voxels(grid) => (grid.bits.count(), "set"),
            Grid::Count(count) => (*count, "set"),
            Grid::Distances(grid) => (negative(&grid.distances), "inside"),
            Grid::Band(grid) => (grid.count_inside(), "inside"),
            Grid::Points(found) => (negative(&found.distances), "inside"),
        };
        let mut warnings = job.triangles.warnings();
        let [x, y, z] = dims.to_array();
        let mut text = format!("{count} voxels {counted} in {x} × {y} × {z}");
        match (job.product, grid) {
            (Product::Points, _) => text = format!("{count} of {} points inside", job.points.len()),
            (Product::Voxels(..), _) if count == 0 && !mended => {
                warnings.push("no triangle is within the grid".into());
            }
            (Product::Voxels(..) | Product::Mesh, _) => {}
            (_, grid) => {
                warnings.extend(job.triangles.thinness_warning(job.layout, count));
                if let Grid::Band(grid) = grid {
                    json["band_voxels"] = grid.count().into();
                    if grid.bricks.is_empty() {
                        warnings.push("no surface is within the grid".into());
                    }
                    text += &format!(", {} in the band", json["band_voxels"]);
                }
            }
        }
        match grid {
            Grid::Points(_) => {
                (json["points"], json["inside"]) = (job.points.len().into(), count.into())
            }
            _ => json["voxels"] = count.into(),
        }
        text += &format!(", from {triangles} triangles");
        for (count, what) in [(skipped_triangles, "skipped"), (flipped_triangles, "turned over")] {
            if count > 0 {
                text += &format!(", {count} {what}");
            }
        }
        text += &format!("\norigin {origin}, voxel size {voxel_size}");
        if let Some(UnitCube { centre, scale }) = job.unit_cube {
            (json["centre"], json["scale"]) = (json!(centre.to_array()), json!(scale));
            text += &format!("\nthe unit cube had its centre at {centre} and a side of {scale}");
        }
        if let Some(ms) = gpu_ms {
            text += &format!("\n{ms:.3} ms on {adapter}");
        }
        (Report { text, json }, warnings)
    }
}

//! `voxlight voxelize` and `voxlight sdf`, and all that they share.

mod options;
pub mod sdf;
pub mod voxelize;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use voxlight::GridMaker;
use voxlight::backend::Gpu;
use voxlight::io::{Asset, GridFormat, LoadOptions, check_output};
use voxlight::scene::{GridLayout, Scene};
use voxlight::voxel::{MeshReport, Needs, Triangles};

use crate::report::{Report, median};
use options::GridOptions;

const PROGRESS_STEPS: u64 = 1000;

/// The meshes, their grid and a device.
struct Job {
    triangles: Triangles,
    layout: GridLayout,
    maker: GridMaker,
    progress: ProgressBar,
}

impl Job {
    /// Refuses an output that cannot be written before any long work.
    fn new(
        options: &GridOptions,
        needs: Needs,
        output: Option<&(PathBuf, GridFormat)>,
    ) -> Result<Self> {
        output.map(|(path, _)| check_output(path)).transpose()?;
        let style =
            ProgressStyle::with_template("{spinner} {msg:8} {wide_bar} {percent:>3}% {elapsed}")?;
        let progress = ProgressBar::new(PROGRESS_STEPS).with_style(style).with_message("reading");
        let progress = progress.with_finish(ProgressFinish::AndClear);
        progress.enable_steady_tick(Duration::from_millis(200));
        // A driver takes about as long to start as a large file does to read.
        let (gpu, prepared) = std::thread::scope(|scope| {
            let prepared = scope.spawn(|| -> Result<_> {
                let scene = load(&options.meshes, options.time, needs, &progress)?;
                let triangles = Triangles::new(&scene, needs)?;
                Ok((options.fit().layout(triangles.bounds())?, triangles))
            });
            (Gpu::open(), prepared.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (layout, triangles) = prepared?;
        if let Some((path, format)) = output {
            format.check(&layout).with_context(|| path.display().to_string())?;
        }
        let mut maker = GridMaker::new(gpu?);
        maker.time(options.repeat as usize);
        let bar = progress.clone();
        maker.on_progress(Box::new(move |stage, done| show(&bar, stage, done)));
        progress.set_message("voxels");
        Ok(Self { triangles, layout, maker, progress })
    }

    /// `counted` says what the `voxels` are.
    fn report(self, voxels: u64, counted: &str) -> Report {
        self.progress.finish_and_clear();
        let GridLayout { dims, origin, voxel_size } = self.layout;
        let MeshReport { triangles, skipped_triangles, flipped_triangles, open_edges } =
            self.triangles.report();
        let adapter = self.maker.gpu().adapter.get_info().name;
        let gpu_ms = median(self.maker.gpu_ms().iter().copied());
        if open_edges > 0 {
            eprintln!(
                "warning: the mesh is open along {open_edges} edges, so its inside is an estimate"
            );
        }
        if voxels == 0 && !self.triangles.needs().inside {
            eprintln!("warning: no triangle is within the grid");
        }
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
        if self.triangles.needs().inside {
            json["flipped_triangles"] = flipped_triangles.into();
            json["open_edges"] = open_edges.into();
        }
        Report { text, json }
    }
}

fn show(progress: &ProgressBar, stage: &'static str, done: f64) {
    progress.set_message(stage);
    progress.set_position((done * PROGRESS_STEPS as f64) as u64);
}

/// All the files as one scene.
fn load(paths: &[PathBuf], seconds: f64, needs: Needs, progress: &ProgressBar) -> Result<Scene> {
    let mut scene = Scene::default();
    for path in paths {
        let mut asset = Asset::load_with(path, LoadOptions { images: needs.attributes })?;
        progress.suspend(|| asset.warnings().iter().for_each(|line| eprintln!("warning: {line}")));
        asset.pose(seconds);
        (asset.scene().triangle_count() > 0)
            .then(|| scene.append(asset.into_scene()))
            .with_context(|| format!("{}: it has no triangles", path.display()))?;
    }
    Ok(scene)
}

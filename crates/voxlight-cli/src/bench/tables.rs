//! Times the baking of BRDF tables and of rate images.

use anyhow::Result;
use serde_json::json;
use voxlight::backend::Gpu;
use voxlight::brdf::{Kind, Recipe};
use voxlight::glam::{UVec2, Vec2};
use voxlight::plan::Plan;
use voxlight::scene::Precision;
use voxlight::vrs::{Acuity, Eye, Foveation, RateImage, RateSet, Sources, TileGrid};

use super::cases::Scale;
use super::row::Measurement;
use super::{time, yardsticks};

const RATE_TILE: u32 = 16;
const HEADSET_DEGREES: f32 = 100.0;

pub fn table(gpu: &mut Gpu, kind: Kind, side: u32, scale: Scale) -> Result<Measurement> {
    let recipe = Recipe::new(kind, side, Precision::Half)?;
    let ms = time(gpu, scale.repeats(), |plan| {
        recipe.bake(plan, "table").free(plan);
        Ok(())
    })?;
    let sampled = matches!(kind, Kind::Dfg(_)).then(|| yardsticks::time_sampled_dfg(gpu, side));
    Ok(Measurement {
        ms,
        worst_ms: None,
        scores: None,
        counts: None,
        baseline: sampled.transpose()?.map(|ms| ("1,024 samples", ms)),
        bytes: 8 * u64::from(side).pow(2),
        details: json!({}),
    })
}

pub fn rate_image(gpu: &mut Gpu, size: UVec2, scale: Scale) -> Result<Measurement> {
    let (mut plan, grid) = (Plan::new(), TileGrid::new(size, RATE_TILE)?);
    let mut image = RateImage::new(&mut plan, grid, RateSet::ALL);
    gpu.run_untimed(&mut plan)?;
    let eyes = &[Eye::symmetric(size, HEADSET_DEGREES.to_radians(), Vec2::splat(0.5))];
    let foveation = Some(Foveation { eyes, acuity: Acuity::BALANCED });
    let sources = Sources { foveation, content: None, layers: None, coarseness: 1.0 };
    let ms = time(gpu, scale.repeats(), |plan| Ok(image.update(plan, &sources)?));
    image.free(&mut plan);
    gpu.run_untimed(&mut plan)?;
    let bytes = grid.tiles().element_product().into();
    Ok(Measurement {
        ms: ms?,
        worst_ms: None,
        scores: None,
        counts: None,
        baseline: None,
        bytes,
        details: json!({}),
    })
}

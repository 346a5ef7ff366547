//! A still picture of a scene.

use pyo3::prelude::*;
use voxlight::backend::Gpu;
use voxlight::gi::{Quality, SETTLING_FRAMES, Settings};
use voxlight::glam::{UVec2, Vec3};
use voxlight::io::LoadOptions;
use voxlight::render::{
    Effects, Exposure, Renderer, SMOOTHING_FRAMES, choose_camera, sky_and_sun, warm_up_frames,
};
use voxlight::scene::Scene;

use crate::arrays::to_rows;
use crate::device::{detached, open};
use crate::error::{Result, choose, invalid, unsigned};
use crate::source::Source;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Shot {
    size: [i64; 2],
    camera: i64,
    sky: Option<[f32; 3]>,
    frames: Option<i64>,
    time: f64,
    quality: String,
    gi: bool,
    exposure: f32,
    linear: bool,
}

/// One row of four channels for each pixel.
#[pyfunction]
pub fn render(py: Python<'_>, source: Source<'_>, shot: Shot) -> Result<Py<PyAny>> {
    let size = UVec2::new(unsigned("size", shot.size[0])?, unsigned("size", shot.size[1])?);
    let qualities = [
        ("low", Quality::Low),
        ("fast", Quality::Fast),
        ("balanced", Quality::Balanced),
        ("high", Quality::High),
    ];
    let quality = choose("quality", &shot.quality, &qualities)?;
    let enough = if shot.gi { SETTLING_FRAMES } else { SMOOTHING_FRAMES };
    let frames = shot.frames.map_or(Ok(enough), |frames| unsigned("frames", frames))?;
    let is_radiance = |channel: &f32| (0.0..f32::INFINITY).contains(channel);
    if frames == 0 || !shot.exposure.is_finite() || !shot.sky.iter().flatten().all(is_radiance) {
        return Err(invalid(
            "frames must be above 0, exposure finite, and sky finite and not negative",
        ));
    }
    let mut scene = source.load(py, Some(shot.time), LoadOptions::default(), None)?;
    let camera = choose_camera(&scene, unsigned("camera", shot.camera)? as usize, size)?;
    let (sky, sun) = sky_and_sun(&scene, shot.sky.map(Vec3::from));
    scene.lights.extend(sun);

    // On a device of its own, an interrupted picture leaves nothing on the one that is kept.
    let (mut gpu, mut renderer) =
        detached(py, || start(&scene, size, sky, shot.gi.then_some(quality)))?;
    for frame in 0..frames {
        py.check_signals()?;
        detached(py, || {
            renderer.pace(&gpu)?;
            if shot.gi && frame == warm_up_frames(frames) {
                renderer.restart_picture();
            }
            Ok(renderer.draw(&mut gpu, &camera)?)
        })?;
    }
    if shot.linear {
        let pixels = detached(py, move || Ok(renderer.read_linear(&mut gpu)?))?;
        Ok(to_rows(py, pixels)?.into_any())
    } else {
        let exposure = Exposure::Automatic(shot.exposure);
        let (image, _) = detached(py, move || Ok(renderer.read_display(&mut gpu, exposure)?))?;
        Ok(to_rows(py, image.texels)?.into_any())
    }
}

fn start(scene: &Scene, size: UVec2, sky: Vec3, gi: Option<Quality>) -> Result<(Gpu, Renderer)> {
    let mut gpu = open()?;
    let mut renderer = Renderer::new(&mut gpu, scene, size)?;
    renderer.set_sky(&mut gpu, sky)?;
    if let Some(quality) = gi {
        let settings = Settings::from(quality);
        renderer.set_effects(Effects { quality, ..Effects::default() });
        renderer.enable_gi(&gpu, scene, settings, None)?;
    }
    Ok((gpu, renderer))
}

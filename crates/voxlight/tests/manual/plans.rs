//! The snippets that write plans: shading rates, tables, and lighting without `Voxlight`.

use voxlight::backend::{Backend, Gpu};
use voxlight::brdf::{Kind, Language, Layout, Recipe};
use voxlight::gi::{Frame, Gi, View};
use voxlight::glam::{DAffine3, Mat4, UVec2};
use voxlight::plan::{Format, Module, Plan, Texture, TextureDesc};
use voxlight::scene::Precision;
use voxlight::vrs::{
    Coverage, Edges, LayerRate, Layers, Rate, RateImage, RateSet, SampledKernel, Samples, Sources,
    Target, TileGrid, sampled_kernel,
};

use crate::Outcome;
use crate::lighting::{depth_texture, small};

static SHADING: Module = Module::new(
    "
var sparse: texture_storage_2d<rgba16float, write>;
fn costly(pixel: vec2u, size: vec2u) -> vec4f { return vec4f(vec4u(pixel, size)); }
@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn shade(thread: SampleThread) {
    let own = thread_sample(thread, textureDimensions(sparse));
    if own.exists {
        textureStore(sparse, own.texel, costly(own.pixel, own.size));
    }
}",
);
static SHADE: SampledKernel = sampled_kernel!("shade", SHADING);

#[test]
fn rates_and_tables_run() -> Outcome {
    let (mut gpu, mut plan, size) = (Gpu::open_portable()?, Plan::new(), UVec2::splat(32));
    let [mask, sparse, picture] = [Format::R32Uint, Format::Rgba16Float, Format::Rgba16Float]
        .map(|format| plan.create_texture("host", TextureDesc::image(size, format)));

    use {LayerRate::*, Rate::*};
    // The world, the interface, characters, particles and the sky.
    let rates = [LayerRate::ANY, Fixed(R1x1), AtMost(R2x2), Fixed(R2x2), Fixed(R4x4)];
    let (foveation, content, layers) = (None, None, Some(Layers { mask, rates: &rates }));

    let mut image = RateImage::new(&mut plan, TileGrid::new(size, 16)?, RateSet::ALL);
    // Each frame, with any of the three:
    image.update(&mut plan, &Sources { foveation, content, layers, coarseness: 1.0 })?;

    let (mut samples, depth, materials) = (Samples::new(&mut plan, size)?, None, Some(mask));
    let list = samples.update(
        &mut plan,
        Some(&image),
        &Edges { depth, materials, ..Default::default() },
    )?;
    let coverage = Coverage::Listed(list);
    coverage.dispatch(&mut plan, &SHADE).bind("sparse", sparse).run(coverage.groups());
    list.reconstruct(&mut plan, sparse, Target::Rgba16Float(picture));

    let recipe = Recipe::new(Kind::Dfg(Layout::Bevy), 64, Precision::Half)?;
    let texture = recipe.bake(&mut plan, "dfg").into_texture(&mut plan);
    let wgsl = recipe.lookup(Language::Wgsl);

    gpu.run(&mut plan)?;
    assert_eq!(gpu.backend.view(texture)?.texture().width(), 64);
    assert!(wgsl.contains("fn dfg_lookup"));
    Ok(())
}

#[test]
fn a_frame_runs_through_a_plan() -> Outcome {
    let mut gpu = Gpu::open_portable()?;
    let (device, settings) = (gpu.device.clone(), small());
    let (depth_view, size) = (depth_texture(&gpu, 16), UVec2::splat(16));
    let (camera, projection) = (DAffine3::IDENTITY, Mat4::perspective_rh(1.0, 1.0, 0.1, 10.0));
    let mut encoder = device.create_command_encoder(&Default::default());

    let mut backend = Backend::new(&device);
    let mut gi = Gi::new(settings, backend.capabilities())?;
    let (mut view, depth) = (View::new(), Texture::external());
    backend.import_texture(depth, &depth_view);

    // Each frame:
    let frame = Frame::new(size, depth, camera, projection);
    gi.update_for(&[frame.viewpoint()])?;
    let lighting = gi.gather(&mut view, &frame)?;
    backend.record(gi.plan(), &mut encoder)?;
    let diffuse = backend.view(lighting.diffuse)?;

    assert_eq!(diffuse.texture().width(), 16);
    gpu.submit_encoder(encoder)?;
    Ok(gpu.wait()?)
}

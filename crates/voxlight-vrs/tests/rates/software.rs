//! A user's own pass under software rates.

use glam::{UVec2, Vec2, Vec4};
use voxlight_plan::{Buffer, Format, Groups, Kernel, Module, Texture, TextureDesc};
use voxlight_vrs::{
    Coverage, Edges, LayerRate, Layers, Rate, RateImage, RateSet, SampleList, SampledKernel,
    Samples, Sources, Target, TileGrid, sampled_kernel,
};
use wgpu::TextureFormat;

use crate::{Rig, pixels};

static MODULE: Module = Module::new(
    "
var source: texture_2d<f32>;
var sparse: texture_storage_2d<rgba32float, write>;
var<storage, read_write> texels: array<vec4f>;

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn copy_samples(thread: SampleThread) {
    let own = thread_sample(thread, textureDimensions(source));
    if own.exists {
        textureStore(sparse, own.texel, textureLoad(source, own.pixel, 0));
    }
}

@compute @workgroup_size(8, 8)
fn poison(@builtin(global_invocation_id) thread: vec3u) {
    if all(thread.xy < textureDimensions(sparse)) {
        textureStore(sparse, thread.xy, vec4f(-1e30));
    }
}

@compute @workgroup_size(8, 8)
fn read(@builtin(global_invocation_id) thread: vec3u) {
    let size = textureDimensions(source);
    if all(thread.xy < size) {
        texels[thread.y * size.x + thread.x] = textureLoad(source, thread.xy, 0);
    }
}",
);
static COPY_SAMPLES: SampledKernel = sampled_kernel!("copy_samples", MODULE);
static POISON: Kernel = Kernel::new("poison", COPY_SAMPLES.every_pixel.module);
static READ: Kernel = Kernel::new("read", COPY_SAMPLES.every_pixel.module);

/// Shades by looking each sample up in a picture of the truth.
pub struct Shader {
    pub picture: Texture,
    size: UVec2,
    samples: Samples,
    sparse: Texture,
    texels: Buffer,
}

impl Shader {
    pub fn new(Rig { plan, .. }: &mut Rig, size: UVec2) -> Self {
        let desc = TextureDesc::image(size, Format::Rgba32Float);
        let [picture, sparse] = [(); 2].map(|()| plan.create_texture("picture", desc));
        let texels = plan.create_buffer("texels", desc.bytes());
        Self { picture, size, samples: Samples::new(plan, size).unwrap(), sparse, texels }
    }

    pub fn shade(
        &mut self,
        Rig { plan, .. }: &mut Rig,
        rates: Option<&RateImage>,
        edges: &Edges,
        truth: Texture,
    ) -> SampleList {
        for texture in [self.sparse, self.picture] {
            plan.dispatch(&POISON).bind("sparse", texture).run(Groups::image(self.size, 8));
        }
        let list = self.samples.update(plan, rates, edges).unwrap();
        let coverage = Coverage::Listed(list);
        let dispatch = coverage.dispatch(plan, &COPY_SAMPLES);
        dispatch.bind("source", truth).bind("sparse", self.sparse).run(coverage.groups());
        list.reconstruct(plan, self.sparse, Target::Rgba32Float(self.picture));
        list
    }

    fn read(&self, rig: &mut Rig) -> Vec<Vec4> {
        let dispatch = rig.plan.dispatch(&READ).bind("source", self.picture);
        dispatch.bind("texels", self.texels).run(Groups::image(self.size, 8));
        let texels = rig.plan.read_buffer(self.texels, 0..self.texels.size());
        rig.run();
        bytemuck::pod_collect_to_vec(texels.bytes().unwrap())
    }

    /// Checks that every pixel comes out as `truth`, and returns the share that was shaded.
    fn check(
        &mut self,
        rig: &mut Rig,
        rates: Option<&RateImage>,
        edges: &Edges,
        truth: impl Fn(UVec2) -> f32,
    ) -> f64 {
        let texture = rig.grey(self.size, &truth);
        let count = self.shade(rig, rates, edges, texture).read_count(&mut rig.plan);
        for (pixel, texel) in pixels(self.size).zip(self.read(rig)) {
            assert!((texel.x - truth(pixel)).abs() < 0.01, "{pixel} of {}: {texel}", self.size);
        }
        let count: u32 = bytemuck::pod_read_unaligned(count.bytes().unwrap());
        f64::from(count) / f64::from(self.size.element_product())
    }
}

/// A rate image whose tiles each take one of `rates` at random.
fn random_rates(rig: &mut Rig, size: UVec2, rates: &[Rate]) -> RateImage {
    let grid = TileGrid::new(size, 8).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    let tiles: Vec<_> = pixels(grid.tiles()).map(|_| random.u8(..rates.len() as u8)).collect();
    let layer = |pixel: UVec2| tiles[(pixel.y / 8 * grid.tiles().x + pixel.x / 8) as usize];
    let mask = rig.texture(size, TextureFormat::R8Uint, layer);
    let rules: Vec<_> = rates.iter().copied().map(LayerRate::Fixed).collect();
    let sources = Sources { layers: Some(Layers { mask, rates: &rules }), ..Sources::default() };
    let mut image = RateImage::new(&mut rig.plan, grid, RateSet::ALL);
    image.update(&mut rig.plan, &sources).unwrap();
    image
}

fn ramp(pixel: UVec2) -> f32 {
    1.0 + pixel.as_vec2().dot(Vec2::new(0.5, 0.75))
}

#[test]
fn resizing_writes_every_pixel_and_no_image_means_full_rate() {
    let mut rig = Rig::new();
    for size in [UVec2::ONE, UVec2::new(17, 9), UVec2::new(1921, 1081)] {
        let mut shader = Shader::new(&mut rig, size);
        let image = random_rates(&mut rig, size, &Rate::ALL);
        let shaded = shader.check(&mut rig, Some(&image), &Edges::default(), ramp);
        assert!(size.x == 1 || shaded < 0.8, "{shaded}");
        let speckle = |pixel: UVec2| ((pixel.x * pixel.x + 3 * pixel.y) % 7) as f32;
        assert_eq!(shader.check(&mut rig, None, &Edges::default(), speckle), 1.0);
        image.free(&mut rig.plan);
        shader.samples.free(&mut rig.plan);
    }
    rig.run();
    assert!(rig.gpu.backend.allocations().all(|(label, _)| !label.starts_with("rates.")));
}

#[test]
fn each_rate_shades_its_share_of_a_flat_picture() {
    let (mut rig, size) = (Rig::new(), UVec2::splat(257));
    let mut shader = Shader::new(&mut rig, size);
    let plane = rig.grey(size, |pixel| 0.001 * ramp(pixel));
    let edges = Edges { depth: Some(plane), ..Edges::default() };
    for rate in Rate::ALL {
        let image = random_rates(&mut rig, size, &[rate]);
        let excess =
            shader.check(&mut rig, Some(&image), &edges, ramp) - 1.0 / f64::from(rate.pixels());
        assert!((0.0..0.01).contains(&excess), "{rate}: {excess}");
    }
}

#[test]
fn no_colour_crosses_an_edge_of_depth_or_material_even_one_pixel_thin() {
    let (mut rig, size) = (Rig::new(), UVec2::new(203, 150));
    let mut shader = Shader::new(&mut rig, size);
    let nearer = |p: UVec2| p.as_vec2().distance(Vec2::splat(60.0)) < 37.0 || p.x == 2 * p.y + 9;
    let painted = |p: UVec2| p.y == 121 || p == UVec2::new(171, 22) || p.x + p.y > 290;
    let truth = |p| ramp(p) + 500.0 * f32::from(nearer(p)) + 1000.0 * f32::from(painted(p));
    let materials = Some(rig.texture(size, TextureFormat::R32Uint, |p| u32::from(painted(p))));
    for (far_depth, rates) in [(0.0, &[Rate::R4x4][..]), (1.0, &Rate::ALL)] {
        let reversed = |p| 0.01 + 1e-5 * ramp(p) + 0.001 * f32::from(nearer(p));
        let depth = Some(rig.grey(size, |p| (far_depth - reversed(p)).abs()));
        let edges = Edges { depth, materials, far_depth, ..Edges::default() };
        let image = random_rates(&mut rig, size, rates);
        let shaded = shader.check(&mut rig, Some(&image), &edges, truth);
        assert!(shaded < if rates.len() == 1 { 0.2 } else { 0.5 }, "{shaded}");
    }
}

#[test]
fn the_overlay_tints_each_rate_with_its_colour_and_keeps_brightness() {
    let (mut rig, size) = (Rig::new(), UVec2::splat(8));
    let shader = Shader::new(&mut rig, size);
    let picture = rig.grey(size, |_| 40.0);
    for (rate, strongest) in [(Rate::R1x1, 0), (Rate::R2x2, 1), (Rate::R4x4, 2)] {
        let image = random_rates(&mut rig, size, &[rate]);
        image.overlay(&mut rig.plan, picture, Target::Rgba32Float(shader.picture));
        let color = shader.read(&mut rig)[63].truncate();
        assert!(color[strongest] > 60.0 && (color.element_sum() - 120.0).abs() < 0.01, "{color}");
    }
}

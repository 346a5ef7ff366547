//! What the Rust interface makes of the tests' scenes, on wgpu.
//!
//! Only geometry and pictures come from C#. Lights, settings and effects are written here again, so
//! that the comparison also covers how the C interface converts them.

use voxlight::GridMaker;
use voxlight::backend::Gpu;
use voxlight::brdf::{Kind, Layout, Model, Recipe};
use voxlight::gi::{
    Baker, Effects, Fog, FogShape, Frame, Gather, Gi, Quality, ScreenLight, Settings, SizedLight,
    Sky, View, VoxelSize,
};
use voxlight::glam::{Affine2, DAffine3, DVec3, Mat4, UVec2, Vec2, Vec3};
use voxlight::plan::{Plan, Texture};
use voxlight::scene::{self, Image, Light, LightKind, Material, Mesh, Precision, Scene, Wrap};
use voxlight::voxel::{Fill, GridFit, Needs, Thickness, Triangles};
use voxlight::vrs::{
    Acuity, Content, Eye, Foveation, Gaze, LayerRate, Layers, Rate, RateImage, RateMap, RateSet,
    Sources, TileGrid,
};
use voxlight::wgpu::{self, TextureFormat};

use crate::{give, items, transfer};

/// A scene, and the device that draws it.
pub struct Reference {
    scene: Scene,
    maker: GridMaker,
}

/// A mesh with its material and place.
#[repr(C)]
pub struct Part {
    positions: *const Vec3,
    uvs: *const Vec2,
    indices: *const [u32; 3],
    /// A square image, if `image_side` is not 0.
    texels: *const [u8; 4],
    vertices: u32,
    triangles: u32,
    image_side: u32,
    albedo: Vec3,
    emission: Vec3,
    transform: [f32; 16],
}

/// A camera and its textures: depth, and normals with roughness.
#[repr(C)]
pub struct Shot {
    depth: *const u8,
    normals: *const u8,
    size: UVec2,
    world_from_view: [f32; 16],
    clip_from_view: [f32; 16],
}

fn affine(columns: &[f32; 16]) -> DAffine3 {
    DAffine3::from_mat4(Mat4::from_cols_array(columns).as_dmat4())
}

/// Opens a device with default limits, and an empty scene.
#[unsafe(no_mangle)]
pub extern "C" fn reference_open() -> Box<Reference> {
    Box::new(Reference {
        scene: Scene::default(),
        maker: GridMaker::new(Gpu::open_portable().unwrap()),
    })
}

/// Adds to the scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reference_add(reference: &mut Reference, part: &Part) {
    let mesh = Mesh {
        positions: items(part.positions, part.vertices).into(),
        uvs: items(part.uvs, part.vertices).into(),
        triangles: items(part.indices, part.triangles).into(),
        ..Mesh::default()
    };
    let texels = items(part.texels, part.image_side.pow(2)).into();
    let texture = scene::Texture {
        wrap: [Wrap::Mirror, Wrap::Repeat],
        transform: Affine2::from_scale_angle_translation(
            Vec2::new(2.0, 3.0),
            0.0,
            Vec2::new(0.25, 0.0),
        ),
        ..scene::Texture::new(Image { size: UVec2::splat(part.image_side), texels })
    };
    let material = Material {
        base_color_texture: (part.image_side > 0).then_some(texture),
        emission: part.emission,
        ..Material::diffuse(part.albedo)
    };
    let instance = reference.scene.add(mesh, material);
    reference.scene.instances[instance].transform = affine(&part.transform);
}

/// The bits of a conservative surface (0), those of a thin solid and then its colours (1), or
/// distances (2).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reference_grid(
    Reference { scene, maker }: &mut Reference,
    kind: u32,
    resolution: u32,
    room: *mut u8,
    room_bytes: u32,
) -> u32 {
    let triangles =
        Triangles::new(scene, Needs { inside: kind > 0, attributes: kind == 1 }).unwrap();
    let fit = GridFit { padding: 1, ..GridFit::resolution(resolution) };
    let layout = fit.layout(triangles.bounds()).unwrap();
    if kind == 2 {
        let grid = maker.distance(&triangles, layout).unwrap();
        return give(bytemuck::cast_slice(&grid.distances), room, room_bytes);
    }
    let fill =
        [Fill::Surface(Thickness::Conservative), Fill::Solid(Thickness::Thin)][kind as usize];
    let grid = maker.voxelize(&triangles, layout, fill).unwrap();
    let parts = [bytemuck::cast_slice(&grid.bits.words), grid.colors.as_flattened()];
    give(&parts.concat(), room, room_bytes)
}

/// The texels of Unity's `terms` (0) or `dfg` (1) table, or of the plain `dfg` (2), in full floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reference_table(
    reference: &mut Reference,
    kind: u32,
    side: u32,
    room: *mut u8,
    room_bytes: u32,
) -> u32 {
    let kind = [Kind::Terms(Model::Unity), Kind::Dfg(Layout::Unity), Kind::Dfg(Layout::Full)]
        [kind as usize];
    let mut plan = Plan::new();
    let table = Recipe::new(kind, side, Precision::Float).unwrap().bake(&mut plan, "table");
    let pending = table.read(&mut plan);
    reference.maker.gpu_mut().run(&mut plan).unwrap();
    give(bytemuck::cast_slice(&pending.get().unwrap().texels), room, room_bytes)
}

unsafe fn import(gpu: &mut Gpu, size: UVec2, format: TextureFormat, bytes: *const u8) -> Texture {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    let count = size.element_product() * format.block_copy_size(None).unwrap();
    transfer::write_texture(&gpu.queue, &texture, 0, items(bytes, count));
    let handle = Texture::external();
    gpu.backend.import_texture(handle, &texture.create_view(&Default::default()));
    handle
}

/// A rate for each tile, from a gaze, a picture of full floats and a mask of layers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reference_rates(
    reference: &mut Reference,
    shot: &Shot,
    picture: *const u8,
    mask: *const u8,
    room: *mut u8,
    room_bytes: u32,
) -> u32 {
    let (gpu, mut plan) = (reference.maker.gpu_mut(), Plan::new());
    let picture = import(gpu, shot.size, TextureFormat::Rgba32Float, picture);
    let mask = import(gpu, shot.size, TextureFormat::R32Uint, mask);
    let grid = TileGrid::new(shot.size, 8).unwrap();
    let mut rates = RateImage::new(&mut plan, grid, RateSet::ALL);
    let eyes = &[Eye {
        origin: UVec2::ZERO,
        size: shot.size,
        clip_from_view: Mat4::from_cols_array(&shot.clip_from_view),
        gaze: Gaze::along(Vec3::new(0.3, 0.2, -1.0)),
    }];
    let rules = &[LayerRate::ANY, LayerRate::AtMost(Rate::R2x1), LayerRate::Fixed(Rate::R2x4)];
    let sources = Sources {
        foveation: Some(Foveation { eyes, acuity: Acuity::QUALITY }),
        content: Some(Content::new(picture)),
        layers: Some(Layers { mask, rates: rules }),
        coarseness: 0.9,
    };
    (0..3).for_each(|_| rates.update(&mut plan, &sources).unwrap());
    let readback = rates.read(&mut plan);
    gpu.run(&mut plan).unwrap();
    let map = RateMap::new(grid, readback.bytes().unwrap()).unwrap();
    give(&map.rates().iter().map(|rate| rate.code()).collect::<Vec<_>>(), room, room_bytes)
}

fn settings(gather: u32) -> Settings {
    let rays = Gather::Rays { probe_rows: 24, rays: 8, history: true };
    Settings {
        cells: 16,
        voxel_size: VoxelSize::About(0.05),
        gather: if gather == 1 { Gather::Cones } else { rays },
        irradiance: gather == 0,
        ..Quality::Fast.into()
    }
}

fn every_effect(picture: Texture) -> Effects {
    let sun = SizedLight::Distant { direction: SUN, angular_radius: 0.05 };
    let lamp = SizedLight::Sphere { centre: LAMP, radius: 0.1 };
    Effects {
        occlusion: Some(0.75),
        shadows: [Some(sun), None, Some(lamp), None],
        fog: Some(Fog { shape: FogShape::Height { base: 0.5, falloff: 2.0 }, ..Fog::new(0.125) }),
        reflections: Some(ScreenLight { color: picture, exposure: 2.0, metal: None }),
        ..Quality::Balanced.into()
    }
}

const SUN: Vec3 = Vec3::new(0.25, -1.0, 0.5);
const LAMP: DVec3 = DVec3::new(-1.0, 1.5, -0.5);

/// The half floats of each result after `frames`, in which the last instance slides along x.
///
/// It gathers by rays with every effect (0), by cones (1), or by rays in a baked scene, with depth
/// alone (2).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reference_lighting(
    Reference { scene, maker }: &mut Reference,
    shot: &Shot,
    gather: u32,
    frames: u32,
    room: *mut u8,
    room_bytes: u32,
) -> u32 {
    let (gpu, settings, last) = (maker.gpu_mut(), settings(gather), scene.instances.len() - 1);
    let capabilities = gpu.backend.capabilities();
    let mut gi = Gi::new(settings, capabilities).unwrap();
    let spot = LightKind::Spot { inner_angle: 0.5, outer_angle: 1.0 };
    scene.lights = vec![
        Light::directional(SUN, Vec3::new(2.0, 1.75, 1.5)),
        Light { kind: spot, range: 5.0, ..Light::point(LAMP, Vec3::new(1.0, 2.0, 3.0)) },
    ];
    let ids = if gather == 2 {
        let mut baker = Baker::new(scene, |index| index != last, &settings, capabilities).unwrap();
        let baked = loop {
            let done = baker.step().unwrap();
            gpu.run(baker.plan()).unwrap();
            if let Some(baked) = done {
                break baked;
            }
        };
        gi.add_baked_scene(scene, &baked).unwrap()
    } else {
        gi.add_scene(scene).unwrap()
    };
    gi.set_sky(Sky::uniform(Vec3::new(0.25, 0.375, 0.5)));
    gi.set_exposure(0.5).unwrap();

    let depth = import(gpu, shot.size, TextureFormat::R32Float, shot.depth);
    let normals = import(gpu, shot.size, TextureFormat::Rgba32Float, shot.normals);
    let lens = Mat4::from_cols_array(&shot.clip_from_view);
    let frame = Frame {
        normals: (gather != 2).then_some(normals),
        // Any picture will do to be reflected.
        effects: if gather == 0 { every_effect(normals) } else { Effects::default() },
        ..Frame::new(shot.size, depth, affine(&shot.world_from_view), lens)
    };
    let mut view = View::new();
    let run = |number: u32| {
        let mut place = scene.instances[last].transform;
        place.translation.x += f64::from(number) / 16.0;
        gi.set_transform(ids.instances[last], place).unwrap();
        gi.update(frame.world_from_view.translation).unwrap();
        let lighting = gi.gather(&mut view, &frame).unwrap();
        gpu.run(gi.plan()).unwrap();
        lighting
    };
    let lit = (0..frames).map(run).reduce(|_, newer| newer).unwrap();
    let results = [Some(lit.diffuse), lit.specular, lit.occlusion, lit.shadows, lit.fog];
    let read = |texture| {
        transfer::read_texture(
            &gpu.device,
            &gpu.queue,
            gpu.backend.view(texture).unwrap().texture(),
        )
    };
    give(&results.into_iter().flatten().flat_map(read).collect::<Vec<_>>(), room, room_bytes)
}

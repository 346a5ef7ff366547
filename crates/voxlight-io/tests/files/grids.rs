//! Grid files, read back by other people's readers where there is one in Rust.

use std::collections::{BTreeMap, BTreeSet};

use dot_vox::{DotVoxData, Frame, SceneNode};
use glam::{DVec3, IVec3, UVec3, Vec3, dvec3, uvec3};
use voxlight_io::{Asset, GridFormat, read_voxels, write_distances, write_voxels};
use voxlight_scene::{BitGrid, DistanceGrid, GridLayout, VoxelGrid, srgb};

use crate::{Folder, assert_fails, triangles, volume};

const SHAPES: [[u32; 3]; 6] =
    [[1, 1, 1], [32, 32, 32], [33, 5, 70], [3, 64, 31], [2100, 2, 3], [64, 33, 1]];

fn layout(dims: UVec3) -> GridLayout {
    GridLayout { dims, origin: dvec3(-0.1, 2.0, 1e3), voxel_size: 0.25 }
}

/// The voxels, each in one of 200 colours that depends on its place.
fn grid_of(dims: UVec3, voxels: impl IntoIterator<Item = UVec3>) -> VoxelGrid {
    let mut bits = BitGrid::empty(layout(dims));
    voxels.into_iter().for_each(|voxel| bits.set(voxel));
    let colors = bits
        .voxels()
        .map(|v| [v.x % 5 * 60, v.y % 8 * 30, v.z % 5 * 50, 255].map(|c| c as u8))
        .collect();
    VoxelGrid { bits, colors, normals: Vec::new() }
}

/// Every voxel, with z running fastest.
fn cells(dims: UVec3) -> impl Iterator<Item = UVec3> {
    (0..dims.element_product())
        .map(move |i| uvec3(i / dims.z / dims.y, i / dims.z % dims.y, i % dims.z))
}

pub fn random_grid(dims: [u32; 3], density: f32) -> VoxelGrid {
    let mut random = fastrand::Rng::with_seed(7);
    grid_of(dims.into(), cells(dims.into()).filter(|_| random.f32() < density))
}

fn grids() -> impl Iterator<Item = VoxelGrid> {
    SHAPES
        .into_iter()
        .flat_map(|dims| [0.0, 0.3, 0.97, 1.0].map(|density| random_grid(dims, density)))
}

/// The bytes of the file, after checking that progress rose to 1.
pub fn written(name: &str, grid: &VoxelGrid) -> Vec<u8> {
    let (folder, mut shares) = (Folder::new(), Vec::new());
    write_voxels(folder.path(name), grid, |share| shares.push(share)).unwrap();
    assert!(shares.is_sorted() && shares.last() == Some(&1.0));
    std::fs::read(folder.path(name)).unwrap()
}

fn reread(name: &str, bytes: &[u8]) -> Result<VoxelGrid, voxlight_io::Error> {
    read_voxels(Folder::new().write(name, bytes))
}

#[test]
fn binvox_is_a_cube_with_y_fastest_and_reads_back() {
    for grid in grids().filter(|grid| grid.bits.layout.dims.max_element() < 100) {
        let (dims, bytes) = (grid.bits.layout.dims, written("a.binvox", &grid));
        let (side, scale) = (dims.max_element(), 0.25 * f64::from(dims.max_element()));
        let header = format!(
            "#binvox 1\ndim {side} {side} {side}\ntranslate -0.1 2 1000\nscale {scale}\ndata\n"
        );
        let runs = bytes.strip_prefix(header.as_bytes()).unwrap().chunks(2);
        let found = runs.flat_map(|run| vec![run[0] == 1; run[1].into()]);
        let order = cells(UVec3::splat(side)).map(|cell| uvec3(cell.x, cell.z, cell.y));
        assert!(found.eq(order.map(|voxel| voxel.cmplt(dims).all() && grid.bits.get(voxel))));

        let read = reread("a.binvox", &bytes).unwrap().bits;
        assert!(read.voxels().eq(grid.bits.voxels()));
        assert_eq!(read.layout, layout(UVec3::splat(side)));
    }
}

fn npy_data<'a>(bytes: &'a [u8], dtype: &str, dims: UVec3) -> &'a [u8] {
    let (header, data) = bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
    let fields = format!(
        "{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({}, {}, {}, ), }}",
        dims.x, dims.y, dims.z
    );
    assert!(
        header.starts_with(b"\x93NUMPY\x01\0") && header.len() % 64 == 0 && header.ends_with(b"\n")
    );
    assert_eq!(header[10..].trim_ascii_end(), fields.as_bytes());
    data
}

#[test]
fn npy_is_indexed_by_x_then_y_then_z() {
    for grid in grids() {
        let dims = grid.bits.layout.dims;
        let expected: Vec<_> = cells(dims).map(|voxel| u8::from(grid.bits.get(voxel))).collect();
        assert!(npy_data(&written("a.npy", &grid), "|b1", dims) == expected);
    }
}

#[test]
fn distances_are_exact_in_both_formats() {
    for dims in SHAPES.map(UVec3::from) {
        let distances = (0..dims.element_product()).map(|i| i as f32).collect();
        let (folder, grid) = (Folder::new(), DistanceGrid { layout: layout(dims), distances });
        let [npy, ktx] = ["a.npy", "a.ktx2"].map(|name| {
            write_distances(folder.path(name), &grid, drop).unwrap();
            std::fs::read(folder.path(name)).unwrap()
        });
        let turned: Vec<_> =
            cells(dims).map(|v| ((v.z * dims.y + v.y) * dims.x + v.x) as f32).collect();
        assert!(npy_data(&npy, "<f4", dims) == bytemuck::cast_slice::<_, u8>(&turned));
        let reader = ktx2::Reader::new(ktx).unwrap();
        assert_eq!(
            (reader.header().format, reader.header().type_size),
            (Some(ktx2::Format::R32_SFLOAT), 4)
        );
        assert!(
            reader
                .levels()
                .map(|level| level.data)
                .eq([bytemuck::cast_slice::<_, u8>(&grid.distances)])
        );
        assert_fails(write_distances(folder.path("a.vox"), &grid, drop), ".ktx2 .npy");
    }
}

#[test]
fn ktx2_has_the_colours_its_place_and_mips_that_keep_the_mean() {
    for grid in grids() {
        let (dims, reader) =
            (grid.bits.layout.dims, ktx2::Reader::new(written("a.ktx2", &grid)).unwrap());
        let header = reader.header();
        assert_eq!(uvec3(header.pixel_width, header.pixel_height, header.pixel_depth), dims);
        assert_eq!(reader.transfer_function(), Some(ktx2::TransferFunction::SRGB));
        assert_eq!(reader.is_alpha_premultiplied(), Some(true));
        let metadata: BTreeMap<_, _> = reader.key_value_data().collect();
        assert_eq!(
            (metadata["voxlight.origin"], metadata["voxlight.voxel_size"]),
            (&b"-0.1 2 1000\0"[..], &b"0.25\0"[..])
        );

        let levels: Vec<&[[u8; 4]]> =
            reader.levels().map(|level| level.data.as_chunks().0).collect();
        let mut expected = vec![[0; 4]; dims.element_product() as usize];
        for (v, color) in grid.bits.voxels().zip(&grid.colors) {
            expected[((v.z * dims.y + v.y) * dims.x + v.x) as usize] = *color;
        }
        assert!(levels[0] == expected && levels.last().unwrap().len() == 1);
        let linear = |&[r, g, _, a]: &[u8; 4]| {
            Vec3::new(srgb::LINEAR[r as usize], srgb::LINEAR[g as usize], f32::from(a) / 255.0)
        };
        let mean = |level: &[[u8; 4]]| {
            level.iter().map(|texel| linear(texel).as_dvec3()).sum::<DVec3>() / level.len() as f64
        };
        assert!(
            levels.iter().all(|level| mean(level).abs_diff_eq(mean(levels[0]), 0.004)),
            "{dims}"
        );
    }
}

#[test]
fn a_mip_shares_the_middle_of_an_odd_side() {
    let bytes = written("a.ktx2", &grid_of(uvec3(1, 2, 5), [uvec3(0, 0, 2), uvec3(0, 0, 4)]));
    let reader = ktx2::Reader::new(bytes).unwrap();
    let alphas: Vec<_> =
        reader.levels().nth(1).unwrap().data.chunks(4).map(|texel| texel[3]).collect();
    // Half a texel, then one and a half, of the five that each covers.
    assert!(alphas[0].abs_diff(25) <= 1 && alphas[1].abs_diff(76) <= 1, "{alphas:?}");
}

#[test]
fn glb_is_the_closed_coloured_outside_of_the_voxels() {
    for grid in grids() {
        let (bytes, layout) = (written("a.glb", &grid), grid.bits.layout);
        let document = ::gltf::Gltf::from_slice(&bytes).unwrap();
        let mut scene = Asset::load(Folder::new().write("a.glb", &bytes)).unwrap().into_scene();
        assert!((volume(&scene) * 64.0 - grid.bits.count() as f64).abs() < 1e-3);
        let colors: BTreeMap<_, _> =
            grid.bits.voxels().map(|v| v.as_ivec3().to_array()).zip(&grid.colors).collect();
        let color_at = |point: DVec3| {
            colors.get(&((point - layout.origin) * 4.0).floor().as_ivec3().to_array())
        };
        let corners = triangles(&scene);
        let Some(mesh) = scene.meshes.pop() else { continue };
        for ([a, b, c], triangle) in corners.into_iter().zip(&mesh.triangles) {
            let (centre, outward) = ((a + b + c) / 3.0, (b - a).cross(c - a));
            assert_eq!(color_at(centre + outward), None);
            let found = mesh.colors[triangle[0] as usize].to_array().map(srgb::to_byte);
            assert_eq!(color_at(centre - outward), Some(&&found));
        }
        let claimed = document.meshes().next().unwrap().primitives().next().unwrap().bounding_box();
        assert_eq!(
            [claimed.min, claimed.max].map(|corner| Vec3::from(corner).as_dvec3()),
            [mesh.bounds().min, mesh.bounds().max]
        );
    }
}

/// The world position and colour of each voxel, as `dot_vox` reads them.
fn vox_world(bytes: &[u8]) -> BTreeMap<[i32; 3], [u8; 4]> {
    let (file, mut world) = (dot_vox::load_bytes(bytes).unwrap(), BTreeMap::new());
    for node in &file.scenes {
        let SceneNode::Transform { frames, child, .. } = node else { continue };
        let SceneNode::Shape { models, .. } = &file.scenes[*child as usize] else { continue };
        let (model, pivot) =
            (&file.models[models[0].model_id as usize], frames[0].position().unwrap());
        let size = uvec3(model.size.x, model.size.y, model.size.z).as_ivec3();
        for voxel in &model.voxels {
            let cell = IVec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into());
            assert!(size.max_element() <= 256 && cell.cmplt(size).all());
            let position = cell - size / 2 + IVec3::new(pivot.x, pivot.y, pivot.z);
            assert!(world.insert(position.into(), file.palette[voxel.i as usize].into()).is_none());
        }
    }
    world
}

#[test]
fn vox_tiles_are_seamless_and_centred_until_the_world_ends() {
    let long = |side| [uvec3(side, 3, 4), uvec3(3, side, 4), uvec3(3, 4, side)];
    let shapes =
        [255, 256, 257, 1200, 2000].into_iter().flat_map(long).chain([uvec3(257, 300, 258)]);
    for dims in shapes {
        let (side, last) = (dims.max_element(), dims - 1);
        let diagonal = (0..side).map(|i| last * i / (side - 1));
        let grid =
            grid_of(dims, diagonal.chain([last * UVec3::X, last * UVec3::Y, last * UVec3::Z]));
        let (bytes, size) = (written("a.vox", &grid), dims.as_ivec3());
        let z_up = |v: IVec3| [v.x - size.x / 2, size.z - 1 - v.z - size.z / 2, v.y - size.y / 2];
        let expected =
            grid.bits.voxels().map(|v| z_up(v.as_ivec3())).zip(grid.colors.clone()).collect();
        let world = vox_world(&bytes);
        assert!(world == expected && world.keys().flatten().all(|at| (-1000..1000).contains(at)));
        assert!(reread("a.vox", &bytes).unwrap() == grid, "{dims}");
    }
    for dims in long(2100) {
        assert!(GridFormat::Vox.check(&layout(dims)).is_err());
        assert_fails(
            write_voxels(Folder::new().path("a.vox"), &grid_of(dims, []), drop),
            "at most 2000",
        );
    }
    let empty = grid_of(UVec3::splat(300), []);
    assert!(reread("a.vox", &written("a.vox", &empty)).unwrap() == empty);
}

#[test]
fn a_palette_keeps_255_colours_exactly_and_more_closely() {
    let mut grid = random_grid([64, 64, 1], 1.0);
    grid.colors = (0..4096).map(|i| [(i % 255) as u8, 7, 9, 255]).collect();
    assert!(reread("a.vox", &written("a.vox", &grid)).unwrap() == grid);

    grid.colors = grid.bits.voxels().map(|v| [4 * v.x as u8, 4 * v.y as u8, 90, 255]).collect();
    let bytes = written("a.vox", &grid);
    assert!(bytes == written("a.vox", &grid));
    let found = reread("a.vox", &bytes).unwrap().colors;
    assert!(BTreeSet::from_iter(&found).len() > 240);
    let errors = found
        .as_flattened()
        .iter()
        .zip(grid.colors.as_flattened())
        .map(|(a, b)| f64::from(a.abs_diff(*b)));
    // An even 16×16 palette is off by 4 in each of the two channels that vary.
    let mean = errors.sum::<f64>() / (2.0 * 4096.0);
    assert!(mean < 6.0, "{mean}");
}

/// A bar of three colours along x, placed by `frame` within a moved group, beside hidden copies.
pub fn vox_scene(frame: &[(&str, &str)], child: u32) -> Vec<u8> {
    let dict = |entries: &[(&str, &str)]| {
        entries.iter().map(|&(key, value)| (key.into(), value.into())).collect()
    };
    let transform = |attributes, frame, child, layer_id| SceneNode::Transform {
        attributes: dict(attributes),
        frames: vec![Frame::new(dict(frame))],
        child,
        layer_id,
    };
    let hidden = [("_hidden", "1")];
    let voxels = (0..3).map(|x| dot_vox::Voxel { x, y: 0, z: 0, i: x }).collect();
    let file = DotVoxData {
        version: 200,
        index_map: Vec::new(),
        models: vec![dot_vox::Model { size: dot_vox::Size { x: 3, y: 1, z: 1 }, voxels }],
        palette: (0..=255).map(|r| dot_vox::Color { r, g: 0, b: 0, a: 255 }).collect(),
        materials: Vec::new(),
        scenes: vec![
            transform(&[], &[("_t", "0 0 10")], 1, u32::MAX),
            SceneNode::Group { attributes: dict(&[]), children: vec![2, 3, 4] },
            transform(&[], frame, child, 0),
            transform(&hidden, &[], 5, 0),
            transform(&[], &[], 5, 1),
            SceneNode::Shape {
                attributes: dict(&[]),
                models: vec![dot_vox::ShapeModel { model_id: 0, attributes: dict(&[]) }],
            },
        ],
        layers: [&[][..], &hidden]
            .map(|attributes| dot_vox::Layer { attributes: dict(attributes) })
            .into(),
    };
    let mut bytes = Vec::new();
    file.write_vox(&mut bytes).unwrap();
    bytes
}

#[test]
fn vox_nodes_turn_move_and_hide_models() {
    // A quarter turn about z takes the file's x to its y, which is glTF's −z.
    let grid = reread("a.vox", &vox_scene(&[("_r", "17"), ("_t", "5 0 0")], 5)).unwrap();
    assert_eq!(
        grid.bits.layout,
        GridLayout { dims: uvec3(1, 1, 3), origin: dvec3(4.0, 10.0, -2.0), voxel_size: 1.0 }
    );
    assert_eq!(grid.colors.iter().map(|color| color[0]).collect::<Vec<_>>(), [2, 1, 0]);
    assert_fails(reread("a.vox", &vox_scene(&[("_r", "3")], 5)), "not a rotation");
    assert_fails(reread("a.vox", &vox_scene(&[], 1)), "cycle");
    assert_fails(reread("a.vox", &vox_scene(&[], 9)), "node 9 is missing");
}

#[test]
fn a_grid_that_contradicts_itself_is_refused() {
    let path = Folder::new();
    let spoil: [(fn(&mut VoxelGrid), _); 4] = [
        (|grid| grid.colors.truncate(1), "one colour for each"),
        (|grid| grid.bits.words.truncate(1), "words"),
        (|grid| grid.bits.words[0] = u32::MAX, "words"),
        (|grid| grid.bits.layout.voxel_size = f64::NAN, "voxel size"),
    ];
    for (spoil, cause) in spoil {
        let mut grid = random_grid([3, 3, 3], 0.5);
        spoil(&mut grid);
        assert_fails(write_voxels(path.path("a.glb"), &grid, drop), cause);
    }
}

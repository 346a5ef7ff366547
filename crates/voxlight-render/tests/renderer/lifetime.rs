//! A renderer that outlives one size, one arrangement of the scene, or is freed.

use glam::vec3;
use voxlight_gi::{Settings, VoxelColors, VoxelView};
use voxlight_render::{Effects, Error, Exposure, Rates};

use crate::*;

fn small() -> Settings {
    Settings { cells: 16, ..Settings::textbook() }
}

fn block_before_wall() -> Scene {
    let mut scene = wall(white());
    scene.add(Mesh::cuboid(vec3(0.0, 0.0, 0.2), vec3(0.5, 0.5, 0.5)), Material::diffuse(Vec3::X));
    scene.lights.push(sun(vec3(-0.5, 0.0, -1.0)));
    scene
}

/// What plans have made, and how many of the renderer's own textures the driver holds.
fn held(gpu: &mut Gpu) -> (Vec<(&'static str, u64)>, usize) {
    gpu.run(&mut Default::default()).unwrap();
    let mut made: Vec<_> = gpu.backend.allocations().filter(|it| it.0 != "params").collect();
    made.sort();
    let report = gpu.device.generate_allocator_report().into_iter().flat_map(|it| it.allocations);
    (made, report.filter(|allocation| allocation.name.starts_with("render.")).count())
}

#[test]
fn resizing_relighting_and_freeing_leave_nothing_behind() {
    let (gpu, scene) = (&mut *gpu(), block_before_wall());
    let before = held(gpu);
    let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
    renderer.shade_from_table(true);
    renderer.set_effects(Effects { reflections: true, occlusion: Some(1.0), ..Effects::default() });
    renderer.set_rates(Some(Rates { adaptive: true, ..Rates::default() })).unwrap();
    let mut at_full_size = Vec::new();
    for size in [SIZE, UVec2::ONE, UVec2::new(17, 9), SIZE] {
        renderer.resize(gpu, size).unwrap();
        renderer
            .enable_gi(gpu, &scene, Settings { cells: 16, ..Settings::default() }, None)
            .unwrap();
        renderer.trace_paths(Some(&scene));
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
        renderer.trace_paths(None);
        renderer.draw_views(gpu, &[scene.cameras[0]; 2]).unwrap();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.display(gpu, &mut encoder, Exposure::Automatic(0.0), 0.5).unwrap();
        gpu.queue.submit([encoder.finish()]);
        let picture = Picture::read(gpu, &renderer);
        assert!(picture.0.len() == size.element_product() as usize && picture.mean().x > 0.1);
        at_full_size.extend((size == SIZE).then(|| held(gpu)));
    }
    assert_eq!(at_full_size[0], at_full_size[1]);
    assert!(matches!(renderer.resize(gpu, UVec2::ZERO), Err(Error::Size { .. })));
    renderer.free(gpu).unwrap();
    assert_eq!(held(gpu), before);
}

#[test]
fn a_restructured_scene_looks_and_voxelizes_as_a_new_one_does() {
    let (gpu, mut scene) = (&mut *gpu(), block_before_wall());
    let start = |gpu: &mut Gpu, scene: &Scene| {
        let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
        let bounds = Some(voxlight_scene::Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE });
        renderer.enable_gi(gpu, scene, Settings { bounds, ..small() }, None).unwrap();
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
        renderer
    };
    let mut old = start(gpu, &scene);
    scene.meshes[0] = Mesh::sphere(vec3(-0.3, -0.3, 0.0), 0.5, 40);
    scene.meshes.extend([square(vec3(0.5, -0.5, 0.0), 0.3), Mesh::default()]);
    scene
        .instances
        .extend([2, 1].map(|mesh| voxlight_scene::Instance { mesh, ..scene.instances[1] }));
    scene.instances[3].transform.translation.x = -0.9;
    scene.instances[1].mesh = 3;
    old.restructure(gpu, &scene, &[0]).unwrap();
    let mut new = start(gpu, &scene);
    for view in [None, Some(VoxelView::default())] {
        let [old, new] = [&mut old, &mut new].map(|renderer| {
            renderer.show_voxels(view);
            renderer.draw(gpu, &scene.cameras[0]).unwrap();
            Picture::read(gpu, renderer)
        });
        assert!(new.mean().x > 0.05 && old.mean_difference(&new) < 1e-3);
    }
}

#[test]
fn a_pick_and_the_voxels_show_what_is_there() {
    let (gpu, scene) = (&mut *gpu(), block_before_wall());
    let (on_block, on_wall) = (UVec2::new(20, 12), UVec2::new(4, 28));
    let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
    assert_eq!(renderer.pick(gpu, on_block).unwrap(), None);
    renderer.draw(gpu, &scene.cameras[0]).unwrap();
    let pick = renderer.pick(gpu, on_block).unwrap().unwrap();
    assert_eq!((pick.instance, pick.normal), (1, Vec3::Z));
    assert!(pick.position.distance(DVec3::new(4.5 / 16.0, 3.5 / 16.0, 0.5)) < 1e-5);
    assert_eq!(renderer.pick(gpu, SIZE).unwrap(), None);

    renderer.enable_gi(gpu, &scene, small(), None).unwrap();
    let mut seen = |colors| {
        renderer.show_voxels(Some(VoxelView { colors, least_level: 0 }));
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
        let picture = Picture::read(gpu, &renderer);
        [on_block, on_wall].map(|pixel| picture.0[(pixel.y * SIDE + pixel.x) as usize])
    };
    let [block, wall] = seen(VoxelColors::Albedo);
    assert!(block.x > 0.3 && block.y == 0.0 && wall.y > 0.3, "{block} {wall}");
    let [block, wall] = seen(VoxelColors::Distance);
    assert!(block.x > wall.x && wall.x > 0.0, "{block} {wall}");
    let [block, _] = seen(VoxelColors::Radiance);
    let sunlit = Vec3::X / 1.25f32.sqrt();
    assert!(block.abs_diff_eq(sunlit, 0.03), "{block}");
}

//! Edited volumes light and shadow like any mesh.

use voxlight::backend::Gpu;
use voxlight::glam::{DAffine3, DQuat, DVec3, UVec2, UVec3, Vec3};
use voxlight::plan::Plan;
use voxlight::render::Renderer;
use voxlight::scene::{Camera, GridLayout, Material, Projection, Scene};
use voxlight::voxel::{MeshStyle, Shape, Volume};

#[test]
fn digging_a_shaft_lets_the_sky_into_a_cave() {
    let (mut gpu, mut plan) = (Gpu::open_portable().unwrap(), Plan::new());
    let layout =
        GridLayout { dims: UVec3::splat(40), origin: DVec3::splat(-2.5), voxel_size: 0.125 };
    let mut rock = Volume::new(&mut plan, gpu.backend.capabilities(), layout, 0.25).unwrap();
    let cuboid = |centre, half_size| Shape::Cuboid { centre, half_size, rotation: DQuat::IDENTITY };
    rock.add(&mut plan, cuboid(DVec3::ZERO, DVec3::splat(2.0))).unwrap();
    let mut floor_light_after = |dug: Shape| {
        rock.carve(&mut plan, dug).unwrap();
        let mut meshing = rock.mesh(&mut plan, rock.region(), MeshStyle::Smooth).unwrap();
        let mesh = loop {
            gpu.run(&mut plan).unwrap();
            if let Some(mesh) = meshing.poll(&mut plan, &mut rock).unwrap() {
                break mesh;
            }
        };
        let mut scene = Scene::default();
        scene.add(mesh, Material::diffuse(Vec3::splat(0.1)));
        scene.instances[0].transform = DAffine3::from_translation(layout.origin);
        let transform = DAffine3::look_at_rh(DVec3::ZERO, DVec3::NEG_Y, DVec3::Z).inverse();
        let camera = Camera {
            transform,
            projection: Projection::Perspective { vertical_fov: 0.1 },
            near: 0.01,
            far: 10.0,
        };
        let mut renderer = Renderer::new(&mut gpu, &scene, UVec2::splat(16)).unwrap();
        renderer.set_sky(&mut gpu, Vec3::splat(10.0)).unwrap();
        renderer.enable_gi(&gpu, &scene, Default::default(), None).unwrap();
        (0..12).for_each(|_| renderer.draw(&mut gpu, &camera).unwrap());
        renderer.read_linear(&mut gpu).unwrap().iter().map(|pixel| pixel[0]).sum::<f32>() / 256.0
    };
    assert_eq!(floor_light_after(Shape::Sphere { centre: DVec3::ZERO, radius: 1.5 }), 0.0);
    // A square opening of side 2, 3.5 above the floor, has a form factor of 0.094.
    let light = floor_light_after(cuboid(DVec3::Y * 2.0, DVec3::ONE));
    assert!((0.085..0.11).contains(&light), "{light}");
}

//! Scenes that are tiny, vast, far away, crowded or faulty.

use glam::{DQuat, dvec3, vec3};
use voxlight_render::{Error, Show, default_camera};
use voxlight_scene::{Image, Instance, Texture};

use crate::*;

/// A box and a ball on a floor under two lights, all moved by `place`, which scales by `scale`.
fn still_life(scale: f64, place: DAffine3) -> Scene {
    let mut scene = Scene::default();
    let size = scale as f32;
    scene.add(Mesh::quad(Vec3::ZERO, Vec3::X * size, Vec3::NEG_Z * size), white());
    scene.add(Mesh::cuboid(vec3(-0.6, 0.0, -0.3) * size, vec3(-0.1, 0.5, 0.2) * size), white());
    scene.add(Mesh::sphere(vec3(0.4, 0.3, 0.0) * size, 0.3 * size, 24), white());
    let mut camera = default_camera(&scene.bounds(), 1.0);
    camera.transform = place * camera.transform;
    scene.cameras.push(camera);
    scene.instances.iter_mut().for_each(|instance| instance.transform = place);
    let lamp = place.transform_point3(dvec3(0.1, 0.9, 0.6) * scale);
    let low_sun = sun(place.transform_vector3(dvec3(1.0, -0.2, -0.3)).as_vec3());
    scene.lights = vec![low_sun, Light::point(lamp, Vec3::splat(size * size))];
    scene
}

#[test]
fn the_picture_is_the_same_at_two_centimetres_at_two_kilometres_and_far_from_the_origin() {
    let expected = render(&still_life(1.0, DAffine3::IDENTITY), 8);
    assert!(expected.mean().x > 0.05);
    let turn = DQuat::from_scaled_axis(dvec3(0.3, 0.5, 0.7));
    for scale in [0.01, 1.0, 1000.0] {
        for distance in [0.0, 1e7] {
            let place =
                DAffine3::from_rotation_translation(turn, dvec3(0.61, -0.37, 0.70001) * distance);
            let difference = render(&still_life(scale, place), 8).mean_difference(&expected);
            assert!(difference < 1e-4, "{difference} at scale {scale} and distance {distance}");
        }
    }
}

#[test]
fn a_centimetre_casts_its_shadow_on_a_ground_of_kilometres() {
    let mut scene = Scene { lights: vec![sun(Vec3::NEG_Z)], ..wall(white()) };
    scene.meshes[0] = square(vec3(700.0, -300.0, 0.0), 1000.0);
    scene.add(square(Vec3::Z * 0.002, 0.005), white());
    let projection = Projection::Orthographic { half_height: 0.01 };
    let transform = DAffine3::from_translation(DVec3::Z * 0.001);
    scene.cameras[0] = Camera { projection, transform, ..front_camera() };
    render(&scene, 1).assert_is(1e-5, |point| lit(point.abs().max_element() > 0.5));
}

/// The mean blue of the indirect light under a sky of 1.
fn sky_light(scene: &Scene) -> f32 {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, scene, SIZE).unwrap();
    renderer.enable_gi(gpu, scene, Default::default(), None).unwrap();
    renderer.set_sky(gpu, Vec3::ONE).unwrap();
    renderer.show(Show::Indirect);
    (0..2).for_each(|_| renderer.draw(gpu, &scene.cameras[0]).unwrap());
    Picture::read(gpu, &renderer).mean().z
}

#[test]
fn a_thousand_textured_materials_on_ten_thousand_instances_each_show_and_shadow() {
    let mut scene = Scene { lights: vec![sun(Vec3::NEG_Z)], ..wall(white()) };
    let texel = |material: usize| [material as u8, (material / 256) as u8 * 80, 255, 255];
    let textured = |material: usize| {
        let size = UVec2::new(1 + material as u32 % 23, 1 + material as u32 % 17);
        let image = Image { size, texels: vec![texel(material); size.element_product() as usize] };
        Material { base_color_texture: Some(Texture::new(image)), ..white() }
    };
    scene.materials = (0..1000).map(textured).collect();
    // One tile for each pixel, then more above the camera that shadow every third.
    let material_at =
        |point: Vec2| ((point + 1.0) * 16.0).floor().dot(Vec2::new(1.0, 32.0)) as usize % 1000;
    let centres = Picture::from_fn(|point| point.extend(0.0)).0;
    let shadowing = centres.iter().filter(|centre| material_at(centre.truncate()) % 3 == 0);
    let above = (2..).flat_map(|z| shadowing.clone().map(move |centre| centre.with_z(z as f32)));
    let tile = |centre: Vec3| Instance {
        mesh: 0,
        material: material_at(centre.truncate()),
        transform: DAffine3::from_translation(centre.as_dvec3())
            * DAffine3::from_scale(DVec3::splat(1.0 / 32.0)),
    };
    scene.instances = centres.iter().copied().chain(above).take(10_000).map(tile).collect();
    // Every tile reflects all blue, so those above give back what they hide of the sky.
    let light = sky_light(&scene);
    assert!((light - 1.0).abs() < 0.05, "{light}");
    render(&scene, 1).assert_is(0.004, |point| {
        let [r, g, b, _] =
            texel(material_at(point)).map(|byte| voxlight_scene::srgb::LINEAR[usize::from(byte)]);
        vec3(r, g, b) * lit(material_at(point) % 3 != 0)
    });
}

#[test]
fn degenerate_triangles_and_transforms_change_nothing() {
    let mut scene = Scene { lights: vec![sun(Vec3::NEG_Z)], ..wall(white()) };
    let mut junk = square(Vec3::Z * 2.0, 1.0);
    junk.positions.extend([Vec3::NAN, Vec3::INFINITY, Vec3::Z * 2.0]);
    junk.uvs.clear();
    junk.triangles = [[0, 0, 0], [0, 1, 1], [0, 6, 2], [0, 1, 4], [0, 1, 5]].repeat(200);
    scene.add(junk, white());
    scene.add(Mesh::default(), white());
    for scale in [0.0, f64::NAN] {
        let collapsed = scene.add(square(Vec3::Z * 2.0, 1.0), white());
        scene.instances[collapsed].transform = DAffine3::from_scale(DVec3::splat(scale));
    }
    // A box flattened to a sheet is still there.
    let sheet = scene.add(Mesh::cuboid(vec3(0.5, -2.0, 0.0), Vec3::splat(2.0)), white());
    scene.instances[sheet].transform =
        DAffine3::from_translation(DVec3::Z * 3.0) * DAffine3::from_scale(dvec3(1.0, 1.0, 0.0));
    render(&scene, 1).assert_is(1e-5, |point| lit(point.x < 0.5));
}

#[test]
fn an_empty_scene_shows_the_sky() {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, &Scene::default(), SIZE).unwrap();
    renderer.set_sky(gpu, vec3(1.0, 2.0, 3.0)).unwrap();
    renderer.draw(gpu, &default_camera(&Scene::default().bounds(), 1.0)).unwrap();
    Picture::read(gpu, &renderer).assert_is(0.0, |_| vec3(1.0, 2.0, 3.0));
}

#[test]
fn a_sky_image_has_its_middle_ahead_and_its_first_row_up() {
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, &Scene::default(), SIZE).unwrap();
    let ramp: Vec<_> =
        (0..64 * 32).map(|i| vec3((i % 64) as f32 + 0.5, (i / 64) as f32 + 0.5, 0.0)).collect();
    renderer.set_sky_image(gpu, UVec2::new(64, 32), &ramp).unwrap();
    let projection = Projection::Perspective { vertical_fov: PI / 2.0 };
    renderer.draw(gpu, &Camera { projection, near: 0.1, ..front_camera() }).unwrap();
    Picture::read(gpu, &renderer).assert_is(0.01, |point| {
        let direction = point.extend(-1.0).normalize();
        vec3(PI + point.x.atan(), direction.y.acos(), 0.0) * 32.0 / PI
    });
}

#[test]
fn faulty_scenes_and_sizes_are_errors() {
    let error = |size, spoil: fn(&mut Scene)| {
        let mut scene = wall(white());
        spoil(&mut scene);
        Renderer::new(&mut gpu(), &scene, size).err().unwrap()
    };
    assert!(matches!(error(UVec2::X, |_| {}), Error::Size { .. }));
    assert!(matches!(error(UVec2::new(8193, 1), |_| {}), Error::Size { limit: 8192, .. }));
    assert!(matches!(error(SIZE, |s| s.instances[0].material = 1), Error::Instance(0)));
    assert!(matches!(error(SIZE, |s| s.meshes[0].triangles[0][0] = 4), Error::Mesh(0, _)));
    assert!(matches!(
        error(SIZE, |s| s.meshes[0].triangles = vec![[0; 3]; 3_000_000]),
        Error::Triangles { .. }
    ));
    let short = |scene: &mut Scene| {
        scene.materials[0].normal_texture =
            Some(Texture::new(Image { size: SIZE, texels: Vec::new() }));
    };
    assert!(matches!(error(SIZE, short), Error::Image));
}

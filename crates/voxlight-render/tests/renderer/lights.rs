//! Each kind of light, and its shadows.

use glam::{DMat4, dvec3, vec3};
use voxlight_scene::LightKind;

use crate::*;

/// The radiance of the white wall at `point` under an unshadowed point light.
fn point_lit(light: &Light, point: Vec2) -> Vec3 {
    let offset = light.position.as_vec3() - point.extend(0.0);
    light.intensity * offset.z / offset.length().powi(3) / PI
}

fn lit_wall(lights: &[Light]) -> Scene {
    Scene { lights: lights.to_vec(), ..wall(white()) }
}

#[test]
fn a_directional_light_follows_the_cosine_law() {
    let (albedo, irradiance) = (vec3(0.2, 0.5, 0.9), vec3(3.0, 2.0, 1.0));
    let mut scene = wall(Material::diffuse(albedo));
    scene.lights.push(Light::directional(vec3(0.6, 0.0, -0.8), irradiance));
    render(&scene, 1).assert_is(1e-5, |_| albedo * irradiance * 0.8 / PI);
    scene.lights[0].direction *= -1.0;
    render(&scene, 1).assert_is(0.0, |_| Vec3::ZERO);
}

#[test]
fn a_point_light_falls_off_with_the_square_of_distance_and_ends_at_its_range() {
    let light = Light::point(dvec3(0.3, -0.2, 0.5), vec3(1.0, 2.0, 3.0));
    render(&lit_wall(&[light]), 1).assert_is(1e-4, |point| point_lit(&light, point));
    render(&lit_wall(&[Light { range: 0.9, ..light }]), 1).assert_is(1e-4, |point| {
        let of_range = light.position.as_vec3().distance(point.extend(0.0)) / 0.9;
        point_lit(&light, point) * (1.0 - of_range.powi(4)).max(0.0)
    });
}

#[test]
fn a_spot_light_fades_by_the_squared_ramp() {
    let light = Light {
        kind: LightKind::Spot { inner_angle: 0.3, outer_angle: 0.7 },
        direction: vec3(0.28, 0.0, -0.96),
        ..Light::point(DVec3::Z, Vec3::splat(3.0))
    };
    render(&lit_wall(&[light]), 1).assert_is(1e-4, |point| {
        let cosine = point.extend(-1.0).normalize().dot(light.direction);
        let ramp = (cosine - 0.7f32.cos()) / (0.3f32.cos() - 0.7f32.cos());
        point_lit(&light, point) * ramp.clamp(0.0, 1.0).powi(2)
    });
}

#[test]
fn a_perspective_camera_sees_the_wall_through_its_field_of_view() {
    let light = Light::point(dvec3(0.3, -0.2, 0.5), Vec3::ONE);
    let mut scene = lit_wall(&[light]);
    for far in [10.0, f32::INFINITY] {
        let projection = Projection::Perspective { vertical_fov: 2.0 * 0.5f32.atan() };
        scene.cameras[0] = Camera { projection, near: 0.1, far, ..front_camera() };
        render(&scene, 1).assert_is(1e-4, |point| point_lit(&light, point * 0.5));
    }
    scene.cameras[0].far = 0.9;
    render(&scene, 1).assert_is(0.0, |_| Vec3::ZERO);
}

#[test]
fn shadows_fall_where_geometry_puts_them_and_stop_at_the_light() {
    let light = Light::point(DVec3::Z * 4.0, Vec3::splat(50.0));
    let mut scene = lit_wall(&[light]);
    scene.add(square(vec3(0.125, 0.0, 2.0), 0.25), white());
    scene.add(square(Vec3::Z * 4.0, 9.0), white());
    render(&scene, 1).assert_is(1e-4, |point| {
        point_lit(&light, point) * lit((point - Vec2::X * 0.25).abs().max_element() > 0.5)
    });
}

#[test]
fn no_light_passes_between_the_triangles_of_a_closed_mesh() {
    let mut scene = lit_wall(&[Light::point(DVec3::Z * 3.0, Vec3::splat(1e6))]);
    scene.add(Mesh::sphere(Vec3::Z * 3.0, 0.5, 200), white());
    render(&scene, 64).assert_is(0.0, |_| Vec3::ZERO);
}

#[test]
fn a_curved_surface_does_not_shadow_itself_at_any_angle() {
    let mut scene = Scene { lights: vec![sun(Vec3::NEG_Z)], ..Scene::default() };
    let ball = scene.add(Mesh::sphere(Vec3::ZERO, 1.0, 96), white());
    let turn = DMat4::look_at_rh(DVec3::ZERO, dvec3(0.3, 0.5, 0.7), DVec3::Y);
    scene.instances[ball].transform = DAffine3::from_mat4(turn);
    let projection = Projection::Orthographic { half_height: 0.7 };
    scene.cameras.push(Camera { projection, ..front_camera() });
    render(&scene, 1)
        .assert_is(0.005, |point| Vec3::splat((1.0 - (0.7 * point).length_squared()).sqrt()));
}

#[test]
fn hundreds_of_lights_average_to_their_sum_with_their_shadows() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut light = |_| {
        let position = dvec3(random.f64() * 6.0 - 3.0, random.f64() * 6.0 - 3.0, 3.0);
        Light::point(position, vec3(random.f32(), random.f32(), random.f32()) * 0.5)
    };
    let mut scene = lit_wall(&(0..300).map(&mut light).collect::<Vec<_>>());
    // It hides what lies at x > 0, halfway up to the lights.
    scene.add(square(vec3(9.0, 0.0, 1.5), 9.0), white());
    let expected = Picture::from_fn(|point| {
        let seen = scene.lights.iter().filter(|light| light.position.x as f32 + point.x < 0.0);
        seen.map(|light| point_lit(light, point)).sum()
    });
    let picture = render(&scene, 64);
    assert!((picture.mean() / expected.mean()).abs_diff_eq(Vec3::ONE, 0.005), "{}", picture.mean());
    let noise = picture.mean_difference(&expected) / expected.mean().x;
    assert!(noise < 0.04, "{noise}");
}

#[test]
fn a_few_strong_lights_among_thousands_with_no_range_average_to_their_sum() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut light = |index: u32| {
        let position = dvec3(random.f64() * 8.0 - 4.0, random.f64() * 8.0 - 4.0, 1.0);
        Light::point(position, Vec3::splat(if index.is_multiple_of(499) { 5.0 } else { 0.01 }))
    };
    let scene = lit_wall(&(0..5001).map(&mut light).collect::<Vec<_>>());
    let sum = |point| scene.lights.iter().map(|light| point_lit(light, point)).sum();
    let (picture, expected) = (render(&scene, 32), Picture::from_fn(sum));
    assert!((picture.mean().x / expected.mean().x - 1.0).abs() < 0.005, "{}", picture.mean());
    let noise = picture.mean_difference(&expected) / expected.mean().x;
    assert!(noise < 0.04, "{noise}");
}

#[test]
fn each_of_thousands_of_short_lights_reaches_its_own_pixels() {
    let mut random = fastrand::Rng::with_seed(1);
    let range = 0.2;
    // Past 4,096 lights, neighbours in the list are culled together.
    for count in [60, 9000] {
        let side = 2.0 * (f64::from(count) / 60.0).sqrt();
        let mut light = |_| {
            let position = dvec3(random.f64() - 0.5, random.f64() - 0.5, 0.0) * side;
            Light { range, ..Light::point(position.with_z(0.1), Vec3::splat(0.01)) }
        };
        let scene = lit_wall(&(0..count).map(&mut light).collect::<Vec<_>>());
        render(&scene, 1).assert_is(1e-4, |point| {
            let in_range = |light: &Light| {
                let of_range = light.position.as_vec3().distance(point.extend(0.0)) / range;
                point_lit(light, point) * (1.0 - of_range.powi(4)).max(0.0)
            };
            scene.lights.iter().map(in_range).sum()
        });
    }
}

/// Slanted strips, in a stack that is too deep to leave uncut, cover the wall where x + y > 0.01.
#[test]
fn long_thin_triangles_shadow_as_one_sheet_and_follow_their_mesh() {
    let mut strips = Mesh::default();
    for index in 0..400 {
        let centre = Vec2::splat(0.005 + 0.004 * (index as f32 + 0.5)).extend(3.0);
        let strip = Mesh::quad(centre, vec3(2.0, -2.0, 1.0), vec3(0.00201, 0.00201, 0.0));
        strips
            .triangles
            .extend(strip.triangles.iter().map(|corners| corners.map(|i| 4 * index + i)));
        strips.positions.extend(strip.positions);
    }
    let mut scene = lit_wall(&[sun(Vec3::NEG_Z)]);
    scene.add(strips.clone(), white());
    render(&scene, 1).assert_is(1e-5, |point| lit(point.x + point.y < 0.01));

    // A ray that meets several pieces of one triangle draws against its alpha only once.
    let mut veiled = scene.clone();
    veiled.materials[1].alpha_mode = voxlight_scene::AlphaMode::Blend;
    veiled.materials[1].base_color.w = 0.5;
    let expected = Picture::from_fn(|point| 0.5 + 0.5 * lit(point.x + point.y < 0.0)).mean().x;
    let mean = render(&veiled, 32).mean().x;
    assert!((mean - expected).abs() < 0.015, "{mean} is not {expected}");

    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
    scene.meshes[1].positions.iter_mut().for_each(|position| position.x *= -1.0);
    renderer.update(&scene, &[1]).unwrap();
    renderer.draw(gpu, &scene.cameras[0]).unwrap();
    Picture::read(gpu, &renderer).assert_is(1e-5, |point| lit(point.y - point.x < 0.01));
}

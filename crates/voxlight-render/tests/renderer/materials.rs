//! Each feature of a material.

use glam::{Affine2, uvec2, vec2, vec3};
use voxlight_scene::{AlphaMode, Filter, Image, SecondUvs, Texture, Wrap};

use crate::*;

fn texture(size: UVec2, texel: impl Fn(u32, u32) -> [u8; 4]) -> Texture {
    let texels = (0..size.element_product()).map(|i| texel(i % size.x, i / size.x)).collect();
    Texture::new(Image { size, texels })
}

fn plain(texel: [u8; 4]) -> Option<Texture> {
    Some(texture(UVec2::ONE, |_, _| texel))
}

fn sunlit(material: Material, direction: Vec3) -> Scene {
    Scene { lights: vec![sun(direction)], ..wall(material) }
}

#[test]
fn only_the_front_emits_unless_double_sided_and_mirroring_keeps_the_front() {
    for (scale, front_is_seen) in [
        (vec3(1.0, 1.0, 1.0), true),
        (vec3(-1.0, 1.0, 1.0), true),
        (vec3(1.0, 1.0, -1.0), false),
        (vec3(-1.0, 1.0, -1.0), false),
    ] {
        for double_sided in [false, true] {
            let material = Material { emission: Vec3::ONE, double_sided, ..white() };
            let mut scene = sunlit(material, Vec3::NEG_Z);
            scene.meshes[0].normals = vec![Vec3::Z; 4];
            scene.instances[0].transform = DAffine3::from_scale(scale.as_dvec3());
            render(&scene, 1).assert_is(1e-5, |_| Vec3::ONE + lit(front_is_seen || double_sided));
        }
    }
}

#[test]
fn backs_are_culled_only_in_a_model_that_is_seen_from_outside() {
    // A green wall is hidden by a square that is red from either side, unless that is culled.
    let is_culled = |culls_back, scale: Vec3, edit: &dyn Fn(&mut Scene)| {
        let mut scene = Scene::default();
        scene.add(square(Vec3::ZERO, 2.0), Material { culls_back, ..glowing(Vec3::X) });
        scene.add(square(Vec3::NEG_Z, 2.0), glowing(Vec3::Y));
        scene.materials[0].double_sided = true;
        scene.instances[0].transform = DAffine3::from_scale(scale.as_dvec3());
        edit(&mut scene);
        let gpu = &mut *gpu();
        let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
        let projection = Projection::Perspective { vertical_fov: 1.0 };
        let perspective = Camera { projection, near: 0.1, ..front_camera() };
        let seen = [(front_camera(), false), (perspective, false), (perspective, true)].map(
            |(camera, traces_paths)| {
                renderer.trace_paths(traces_paths.then_some(&scene));
                renderer.draw(gpu, &camera).unwrap();
                Picture::read(gpu, &renderer).mean().y > 0.5
            },
        );
        assert_eq!(seen, [seen[0]; 3]);
        seen[0]
    };
    let (mirrored, turned) = (vec3(-1.0, 1.0, 1.0), vec3(-1.0, 1.0, -1.0));
    for (scale, shows_back) in
        [(Vec3::ONE, false), (mirrored, false), (turned, true), (mirrored * turned, true)]
    {
        assert_eq!(is_culled(true, scale, &|_| {}), shows_back);
    }
    assert!(!is_culled(false, turned, &|_| {}));
    assert!(!is_culled(true, turned, &|scene| scene.cameras.push(front_camera())));
    assert!(!is_culled(true, turned, &|scene| _ = scene.add(square(2.0 * Vec3::Z, 2.0), white())));
}

#[test]
fn factors_textures_and_vertex_colours_multiply_in_linear_light() {
    // 188 is a half in sRGB.
    let material = Material {
        base_color_texture: plain([255, 188, 255, 255]),
        emission: vec3(0.0, 0.0, 4.0),
        emission_texture: plain([188; 4]),
        ..Material::diffuse(vec3(0.5, 1.0, 0.0))
    };
    let mut scene = sunlit(material, Vec3::NEG_Z);
    scene.meshes[0].colors = [0.0, 1.0, 1.0, 0.0].map(|red| Vec4::ONE.with_x(red)).into();
    render(&scene, 1).assert_is(0.02, |point| vec3(0.25 * (point.x + 1.0), 0.5, 2.0));
}

#[test]
fn textures_are_upright_and_follow_their_transform_and_wrap_modes() {
    let quadrants =
        texture(SIZE, |x, y| [255 * u8::from(x >= 16), 255 * u8::from(y >= 16), 0, 255]);
    for (wrap, fold) in [
        (Wrap::Repeat, (|t| t.rem_euclid(1.0)) as fn(f32) -> f32),
        (Wrap::Clamp, |t| t),
        (Wrap::Mirror, |t| 1.0 - (t.rem_euclid(2.0) - 1.0).abs()),
    ] {
        let transform =
            Affine2::from_scale_angle_translation(vec2(2.0, 1.0), 0.0, vec2(-0.75, 0.25));
        let emission_texture = Some(Texture { wrap: [wrap; 2], transform, ..quadrants.clone() });
        render(&wall(Material { emission_texture, ..glowing(Vec3::ONE) }), 1).assert_is(
            0.02,
            |point| {
                let uv =
                    transform.transform_point2((point * vec2(1.0, -1.0) + 1.0) / 2.0).map(fold);
                vec3((uv.x > 0.5).into(), (uv.y > 0.5).into(), 0.0)
            },
        );
    }
}

#[test]
fn a_distant_texture_is_its_mean_in_linear_light() {
    for size in [uvec2(256, 256), uvec2(250, 6), uvec2(1, 64)] {
        let mut checks = texture(size, |x, y| [255 * ((x + y) % 2) as u8; 4]);
        checks.transform = Affine2::from_scale(Vec2::splat(37.3));
        let scene = wall(Material { emission_texture: Some(checks), ..glowing(Vec3::ONE) });
        render(&scene, 1).assert_is(0.01, |_| Vec3::splat(0.5));
    }
}

#[test]
fn a_mask_cuts_holes_in_a_surface_and_in_its_shadow() {
    let left_is_hole = texture(SIZE, |x, _| [255, 255, 255, if x < 16 { 90 } else { 110 }]);
    let masked = Material {
        base_color_texture: Some(left_is_hole),
        alpha_mode: AlphaMode::Mask(0.4),
        ..glowing(Vec3::ONE)
    };
    render(&wall(masked.clone()), 1).assert_is(0.0, |point| lit(point.x > 0.0));
    let mut scene = sunlit(white(), Vec3::NEG_Z);
    scene.add(square(Vec3::Z * 2.0, 1.0), masked);
    render(&scene, 1).assert_is(1e-5, |point| lit(point.x < 0.0));
    scene.materials[1].alpha_mode = AlphaMode::Opaque;
    render(&scene, 1).assert_is(0.0, |_| Vec3::ZERO);
}

#[test]
fn blended_layers_cover_and_shadow_their_share() {
    let veil =
        |alpha| Material { base_color: Vec4::W * alpha, alpha_mode: AlphaMode::Blend, ..white() };
    let mut scene = sunlit(white(), Vec3::NEG_Z);
    scene.add(square(Vec3::Z * 0.3, 1.0), veil(0.25));
    scene.add(square(Vec3::Z * 0.6, 1.0), veil(0.5));
    // Light crosses both veils on its way in, and again on its way out.
    let expected = (0.75f32 * 0.5).powi(2);
    let picture = render(&scene, 128);
    assert!((picture.mean().x - expected).abs() < 0.005, "{}", picture.mean());
    picture.assert_is(0.12, |_| Vec3::splat(expected));
}

#[test]
fn a_normal_map_tilts_right_and_up_with_or_without_tangents_and_when_mirrored() {
    let mapped =
        Material { normal_texture: plain([191, 159, 255, 255]), normal_scale: 2.0, ..white() };
    let to_sun = vec3(0.48, 0.6, 0.64);
    for tangents in [Vec::new(), vec![Vec3::X.extend(1.0); 4]] {
        for mirror in [1.0, -1.0] {
            let mut scene = sunlit(mapped.clone(), -to_sun);
            scene.meshes[0].tangents = tangents.clone();
            scene.instances[0].transform = DAffine3::from_scale(DVec3::ONE.with_x(mirror.into()));
            let normal = vec3(mirror, 0.5, 1.0).normalize();
            render(&scene, 1).assert_is(0.005, |_| Vec3::splat(normal.dot(to_sun)));
        }
    }
}

#[test]
fn a_head_on_highlight_has_the_peak_of_ggx() {
    // D V F is f0 / (4 pi alpha²) there, and this smooth a lobe scatters only once.
    let peak = 1.0 / (4.0 * 0.2f32.powi(4));
    let color = vec3(0.9, 0.6, 0.3);
    let metal = Material {
        metallic: 1.0,
        metallic_roughness_texture: plain([0, 51, 255, 255]),
        ..Material::diffuse(color)
    };
    render(&sunlit(metal, Vec3::NEG_Z), 1).assert_is(0.01 * peak, |_| color * peak);
    let coat = Material { specular: 0.5, roughness: 0.2, ..Material::diffuse(Vec3::ZERO) };
    render(&sunlit(coat, Vec3::NEG_Z), 1).assert_is(0.01, |_| Vec3::splat(0.02 * peak));
}

#[test]
fn a_nearest_texture_is_magnified_as_squares() {
    let halves = texture(uvec2(2, 1), |x, _| [255 * (1 - x as u8), 0, 255 * x as u8, 255]);
    let emission_texture = Some(Texture { filter: Filter::Nearest, ..halves });
    render(&wall(Material { emission_texture, ..glowing(Vec3::ONE) }), 1)
        .assert_is(0.01, |point| if point.x < 0.0 { Vec3::X } else { Vec3::Z });
}

#[test]
fn each_texture_reads_its_own_set_of_coordinates() {
    let right = texture(uvec2(2, 1), |x, _| [255 * x as u8; 4]);
    let right = Some(Texture { filter: Filter::Nearest, ..right });
    let material = Material {
        base_color_texture: right.clone(),
        emission: Vec3::Z,
        emission_texture: right,
        second_uvs: SecondUvs { emission: true, ..SecondUvs::default() },
        ..Material::diffuse(Vec3::X)
    };
    let mut scene = sunlit(material, Vec3::NEG_Z);
    render(&scene, 1).assert_is(0.02, |point| lit(point.x > 0.0).with_y(0.0));
    scene.meshes[0].second_uvs = scene.meshes[0].uvs.iter().map(|uv| vec2(uv.y, uv.x)).collect();
    render(&scene, 1)
        .assert_is(0.02, |point| vec3((point.x > 0.0).into(), 0.0, (point.y < 0.0).into()));
}

#[test]
fn an_unlit_surface_shows_its_base_colour_and_lights_nothing() {
    let color = vec3(0.5, 0.25, 0.125);
    let unlit = Material { unlit: true, ..Material::diffuse(color) };
    render(&sunlit(unlit.clone(), Vec3::NEG_Z), 1).assert_is(1e-3, |_| color);
    let mut scene = wall(white());
    scene.add(Mesh::quad(2.0 * Vec3::Z, 9.0 * Vec3::Y, 9.0 * Vec3::X), unlit);
    assert!(!voxlight_render::has_light(&scene));
    let gpu = &mut *gpu();
    let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
    renderer.trace_paths(Some(&scene));
    renderer.draw(gpu, &scene.cameras[0]).unwrap();
    Picture::read(gpu, &renderer).assert_is(0.0, |_| Vec3::ZERO);
}

#[test]
fn an_update_follows_emission() {
    let (gpu, mut scene) = (&mut *gpu(), wall(glowing(Vec3::ZERO)));
    let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
    scene.materials[0].emission = vec3(1.0, 2.0, 3.0);
    renderer.update(&scene, &[]).unwrap();
    renderer.draw(gpu, &scene.cameras[0]).unwrap();
    Picture::read(gpu, &renderer).assert_is(1e-2, |_| vec3(1.0, 2.0, 3.0));
}

#[test]
fn only_emitters_that_light_a_scene_keep_daylight_away() {
    let is_lit = |mesh, material| {
        let mut scene = wall(white());
        scene.add(mesh, material);
        voxlight_render::has_light(&scene)
    };
    let outward = |half_side| square(0.01 * Vec3::Z, half_side);
    let inward =
        |half_side: f32| Mesh::quad(0.5 * Vec3::Z, half_side * Vec3::Y, half_side * Vec3::X);
    for strength in [1.0, 20.0] {
        assert!(!is_lit(outward(0.05), glowing(Vec3::splat(strength))), "a display");
    }
    assert!(is_lit(inward(0.05), glowing(Vec3::splat(5.0))), "a lamp");
    assert!(!is_lit(inward(0.005), glowing(Vec3::ONE)), "a standby light");
    assert!(is_lit(outward(0.7), glowing(Vec3::ONE)), "a glowing model");

    let speck = Some(texture(uvec2(64, 64), |x, y| [255 * u8::from(x / 2 == 9 && y / 2 == 5); 4]));
    let speckled =
        |strength| Material { emission_texture: speck.clone(), ..glowing(Vec3::splat(strength)) };
    assert!(!is_lit(outward(1.0), speckled(1.0)) && !is_lit(inward(1.0), speckled(1.0)));
    assert!(is_lit(inward(1.0), speckled(100.0)), "a lamp in a large map");
}

//! A textured surface lights a room as the plain surface that it shows does.

use std::f32::consts::PI;

use glam::{Affine2, DAffine3, DVec3, UVec2, Vec2, Vec3, uvec2, vec2, vec3};
use voxlight_gi::TextureSlot;
use voxlight_scene::{Filter, Image, Light, Material, Mesh, Scene, SecondUvs, Texture};

use crate::rig::{Picture, Rig, SIZE};
use crate::scenes::{ceiling, floor, grey, scene};

/// Red where `is_red`, and `rest` elsewhere.
fn map(size: UVec2, rest: [u8; 4], is_red: impl Fn(UVec2) -> bool) -> Texture {
    let texel = |i| if is_red(uvec2(i % size.x, i / size.x)) { [255, 0, 0, 255] } else { rest };
    let texels = (0..size.element_product()).map(texel).collect();
    Texture { filter: Filter::Nearest, ..Texture::new(Image { size, texels }) }
}

#[track_caller]
fn assert_alike(found: &Picture, expected: &Picture, share: f32) {
    let (mean, difference) = (found.mean(), found.difference(expected));
    assert!(difference <= share, "{mean} differs from {} by {difference}", expected.mean());
}

/// The light on a ceiling over a floor that a lamp lights.
fn bounced(mesh: Mesh, material: Material) -> Picture {
    let mut scene = scene([(mesh, material), (ceiling(2.0, 2.0), grey(0.0))]);
    scene.lights.push(Light::point(DVec3::Y, Vec3::splat(PI)));
    Rig::new(scene).look([0.0, 0.5, 0.0], [0.0, 2.0, 0.0]).frames(12)
}

#[test]
fn palettes_atlases_and_trim_sheets_bounce_the_colour_that_they_show() {
    let expected = bounced(floor(0.0, 2.0), Material::diffuse(Vec3::X));
    let green = [0, 255, 0, 255];
    let island = || map(UVec2::splat(1024), green, |at| at / 6 == uvec2(50, 71));
    let onto_island = Affine2::from_scale_angle_translation(
        Vec2::splat(6.0 / 1024.0),
        0.0,
        vec2(300.0, 426.0) / 1024.0,
    );
    let cases = [
        (
            map(uvec2(1000, 1), green, |at| at.x == 101),
            Affine2::from_cols(Vec2::ZERO, Vec2::ZERO, vec2(0.1015, 0.5)),
        ),
        (island(), onto_island),
        (Texture { transform: onto_island, ..island() }, Affine2::IDENTITY),
        (
            map(UVec2::splat(512), green, |at| at.y / 4 == 33),
            Affine2::from_scale_angle_translation(
                vec2(40.0, 4.0 / 512.0),
                0.0,
                vec2(0.0, 132.0 / 512.0),
            ),
        ),
    ];
    for (texture, layout) in cases {
        let mut mesh = floor(0.0, 2.0);
        mesh.uvs.iter_mut().for_each(|uv| *uv = layout.transform_point2(*uv));
        let material = Material { base_color_texture: Some(texture), ..grey(1.0) };
        assert_alike(&bounced(mesh, material), &expected, 0.02);
    }
}

/// Looks down on a black floor under `mesh`.
fn under(mesh: Mesh, material: Material) -> Rig {
    let mut rig = Rig::new(scene([(mesh, material), (floor(0.0, 2.0), grey(0.0))]));
    rig.look([0.0, 1.5, 0.0], [0.0; 3]);
    rig
}

#[test]
fn a_small_lamp_in_a_large_map_lights_as_a_small_lamp_does() {
    // Four texels of a million, off the centre. The second set turns the map over its diagonal.
    let lamp = map(UVec2::splat(1024), [0, 0, 0, 255], |at| at / 2 == uvec2(300, 200));
    let (centre, half) = (vec2(601.0, 401.0) / 256.0 - 2.0, 1.0 / 256.0);
    let emission = 5e4 * Vec3::X;
    for (is_second, mirror) in [(false, 1.0), (true, -1.0)] {
        let mut panel = ceiling(2.0, 2.0);
        panel.second_uvs = panel.uvs.iter().map(|uv| vec2(uv.y, uv.x)).collect();
        let second_uvs = SecondUvs { emission: is_second, ..SecondUvs::default() };
        let mapped =
            Material { emission, emission_texture: Some(lamp.clone()), second_uvs, ..grey(0.0) };
        let mut rig = under(panel, mapped);
        rig.place(0, DAffine3::from_scale(DVec3::new(mirror, 1.0, 1.0)));

        let [u, v] = if is_second { [centre.y, centre.x] } else { centre.into() };
        let small = Mesh::quad(vec3(mirror as f32 * u, 2.0, -v), half * Vec3::X, half * Vec3::Z);
        assert_alike(
            &rig.frames(12),
            &under(small, Material { emission, ..grey(0.0) }).frames(12),
            0.05,
        );
    }
}

const VIDEO: [Vec3; 2] = [vec3(1.0, 0.0, 0.25), vec3(0.0, 0.5, 0.0)];

/// The left half of a screen.
fn half_screen(color: Vec3) -> Rig {
    under(Mesh::quad(vec3(-0.5, 2.0, 0.0), 0.5 * Vec3::X, Vec3::Z), shining(color))
}

fn shining(color: Vec3) -> Material {
    Material { emission: 2.0 * color, ..grey(0.0) }
}

/// Shows `color` on the left half of the first material, from GPU memory.
fn show(rig: &mut Rig, color: Vec3) {
    let video = voxlight_plan::Texture::external();
    let texel = |i| (color * f32::from(i % SIZE.x < SIZE.x / 2)).extend(1.0);
    let texels: Vec<_> = (0..SIZE.element_product()).map(texel).collect();
    rig.import(video, wgpu::TextureFormat::Rgba32Float, bytemuck::cast_slice(&texels));
    rig.gi.copy_texture(rig.ids.materials[0], TextureSlot::Emission, video).unwrap();
}

#[test]
fn a_texture_in_gpu_memory_lights_as_a_material_that_changes_does() {
    let (mut screen, mut plain) =
        (under(ceiling(2.0, 1.0), shining(Vec3::ONE)), half_screen(Vec3::ONE));
    for color in VIDEO {
        show(&mut screen, color);
        plain.gi.update_material(plain.ids.materials[0], &shining(color)).unwrap();
        assert_alike(&screen.frames(24), &plain.frames(24), 0.08);
    }
    screen.gi.update_material(screen.ids.materials[0], &shining(Vec3::ONE)).unwrap();
    let whole = under(ceiling(2.0, 1.0), shining(Vec3::ONE)).frames(24);
    assert_alike(&screen.frames(24), &whole, 0.08);
}

/// A twelfth of the earlier colour is left. Changes on the screen are detected by luminance alone.
#[test]
#[should_panic = "differs from"]
fn known_fault_light_lags_behind_a_change_of_hue() {
    let mut screen = under(ceiling(2.0, 1.0), shining(Vec3::ONE));
    screen.frames(12);
    let [_, last] = VIDEO.map(|color| {
        show(&mut screen, color);
        screen.frames(24)
    });
    assert_alike(&last, &half_screen(VIDEO[1]).frames(24), 0.08);
}

#[test]
fn textures_are_refined_only_where_needed_and_give_their_memory_back() {
    let texture = map(UVec2::splat(1024), [0; 4], |at| at.x % 2 == 0);
    let material = Material { base_color_texture: Some(texture), ..grey(1.0) };
    let mut rig = Rig::new(Scene::default());
    let mut growth = |half_side: f32| {
        let before = rig.gi.stats().bytes;
        let ids = rig.gi.add_scene(&scene([(floor(0.0, half_side), material.clone())])).unwrap();
        rig.gi.remove_instance(ids.instances[0]).unwrap();
        rig.gi.remove_material(ids.materials[0]).unwrap();
        rig.gi.stats().bytes - before
    };
    let [tile, field, again] = [1.0, 50.0, 50.0].map(&mut growth);
    assert!(tile < 64 << 10 && field > 4 << 20 && again == 0, "{tile}, {field}, {again}");
}

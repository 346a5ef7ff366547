//! One frame of bad input leaves no trace, and a lost device can be replaced.

use std::cell::Cell;

use glam::{DAffine3, DVec3, Mat4, UVec2, Vec3, Vec4};
use voxlight_gi::{Effects, Error, Fog, Frame, ScreenLight, Settings, SizedLight, Sky};
use voxlight_plan::Texture;
use voxlight_scene::{Light, LightKind, Material};

use crate::rig::{Picture, Rig, SIZE};
use crate::scenes::*;

const BAD: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
const BOX: usize = 1;
const SKY: Vec3 = Vec3::splat(0.3);

fn lamp() -> Light {
    Light::point(DVec3::new(0.3, 1.0, 0.5), Vec3::ONE)
}

/// A glossy yard with every kind of light, and every effect that has a history.
fn yard() -> Rig {
    let mut yard = scene([
        (floor(-0.25, 2.0), grey(0.7)),
        (cube(0.5), grey(0.7)),
        (ceiling(1.2, 0.5), glowing(0.5, 1.0)),
    ]);
    yard.lights.push(lamp());
    let mut rig = Rig::with(yard, Settings { cells: 16, irradiance: true, ..Settings::default() });
    rig.gi.set_sky(Sky::uniform(SKY));
    rig.roughness = 0.1;
    rig.frame.effects = Effects {
        occlusion: Some(1.0),
        shadows: [Some(SizedLight::Sphere { centre: lamp().position, radius: 0.1 }); 4],
        fog: Some(Fog { reach: 5.0, ..Fog::new(0.1) }),
        reflections: Some(ScreenLight { color: Texture::external(), exposure: 1.0, metal: None }),
        ..Effects::default()
    };
    show(&mut rig, 0.3);
    rig.look([0.4, 0.5, 1.5], [0.0; 3]);
    rig
}

/// Sets the last frame's colour, which reflections read.
fn show(rig: &mut Rig, grey: f32) {
    let texels = vec![grey; 4 * SIZE.element_product() as usize];
    let color = rig.frame.effects.reflections.unwrap().color;
    rig.import(color, wgpu::TextureFormat::Rgba32Float, bytemuck::cast_slice(&texels));
}

/// Runs a frame after `spoil`, and a few after `mend`, which must look as they did before.
fn assert_recovers(rig: &mut Rig, what: &str, spoil: impl Fn(&mut Rig), mend: impl Fn(&mut Rig)) {
    let means = |picture: Picture| {
        let results = picture.0.iter().map(|seen| {
            let [diffuse, specular] = [seen.diffuse, seen.specular].map(Vec3::element_sum);
            let others = [seen.occlusion.abs(), seen.shadows, seen.fog].map(Vec4::element_sum);
            [diffuse, specular, others[0], others[1], others[2]]
        });
        results.fold([0.0; 5], |sum, pixel| std::array::from_fn(|i| sum[i] + pixel[i]))
    };
    let before = means(rig.frames(1));
    spoil(rig);
    rig.frames(1);
    mend(rig);
    let after = means(rig.frames(6));
    let alike = before.iter().zip(after).all(|(before, after)| (after / before - 1.0).abs() < 0.1);
    assert!(alike, "{what}: {before:?} became {after:?}");
}

#[test]
fn bad_values_in_one_frame_do_not_stay() {
    let rig = &mut yard();
    rig.frames(24);
    // With this projection, the least depth is so far that its square overflows.
    for bad in BAD.into_iter().chain([f32::MIN_POSITIVE]) {
        for (part, what) in ["depth", "normal", "roughness"].into_iter().enumerate() {
            let spoil = |rig: &mut Rig| {
                let count = Cell::new(0);
                rig.spoil = Box::new(move |depth, normal| {
                    if count.replace(count.get() + 1) % 3 == 0 {
                        *[depth, &mut normal.as_mut()[3 * (part / 2)]][part.min(1)] = bad;
                    }
                });
            };
            let mend = |rig: &mut Rig| rig.spoil = Box::new(|_, _| {});
            assert_recovers(rig, &format!("{what} {bad}"), spoil, mend);
        }
    }
    for bad in [f32::NAN, f32::INFINITY] {
        let name = |what| format!("{what} {bad}");
        assert_recovers(rig, &name("screen"), |rig| show(rig, bad), |rig| show(rig, 0.3));
        let shine = |intensity| {
            move |rig: &mut Rig| rig.gi.set_lights(&[Light { intensity, ..lamp() }]).unwrap()
        };
        assert_recovers(rig, &name("light"), shine(Vec3::splat(bad)), shine(Vec3::ONE));
        let sky = |top| {
            let sky = Sky::equirectangular(UVec2::new(1, 2), &[top, SKY]).unwrap();
            move |rig: &mut Rig| rig.gi.set_sky(sky.clone())
        };
        assert_recovers(rig, &name("sky"), sky(Vec3::splat(bad)), sky(SKY));
        let pose = |x| {
            let mut mesh = cube(0.5);
            mesh.positions[0].x += x;
            move |rig: &mut Rig| rig.gi.update_mesh(rig.ids.meshes[BOX], &mesh).unwrap()
        };
        assert_recovers(rig, &name("vertex"), pose(bad), pose(0.0));
    }
}

#[test]
fn what_cannot_be_made_sound_is_refused_and_changes_nothing() {
    let mut rig = Rig::with(scene([(cube(1.0), grey(0.5))]), Settings::default());
    let Rig { gi, ids, view, frame, .. } = &mut rig;
    gi.update(DVec3::ZERO).unwrap();
    let planned = gi.plan().commands().len();
    for bad in BAD {
        let (place, glow) = (DAffine3::from_translation(DVec3::X * f64::from(bad)), Vec3::X * bad);
        let kind = LightKind::Spot { inner_angle: 0.0, outer_angle: bad };
        let lens = Mat4::from_scale(Vec3::splat(bad));
        let results = [
            gi.set_transform(ids.instances[0], place),
            gi.add_instance(ids.meshes[0], ids.materials[0], place).map(drop),
            gi.update_material(ids.materials[0], &Material::diffuse(glow)),
            gi.add_material(&glowing(0.5, bad)).map(drop),
            gi.set_lights(&[Light { position: place.translation, ..lamp() }]),
            gi.set_lights(&[Light { direction: glow, ..lamp() }]),
            gi.set_lights(&[Light { kind, ..lamp() }]),
            gi.set_exposure(bad),
            gi.update(place.translation),
            gi.gather(view, &Frame { world_from_view: place, ..*frame }).map(drop),
            gi.gather(view, &Frame { clip_from_view: lens, ..*frame }).map(drop),
        ];
        for (index, result) in results.iter().enumerate() {
            assert!(matches!(result, Err(Error::Invalid(_))), "call {index} with {bad}");
        }
    }
    assert_eq!(gi.plan().commands().len(), planned);
}

#[test]
fn a_wild_transform_does_not_leave_the_voxels_coarse() {
    let parts = [(floor(0.0, 2.0), grey(0.5)), (cube(1.0), grey(0.5))];
    let mut rig = Rig::with(scene(parts), Settings::default());
    rig.gi.update(DVec3::ZERO).unwrap();
    let voxel_size = rig.gi.stats().voxel_size;
    for x in [1e9, 1e300] {
        rig.place(BOX, DAffine3::from_translation(DVec3::X * x));
        assert_eq!(rig.gi.update(DVec3::ZERO).is_ok(), x < 1e15);
        rig.place(BOX, DAffine3::IDENTITY);
        rig.gi.update(DVec3::ZERO).unwrap();
        assert!(rig.gi.stats().voxel_size < 1.5 * voxel_size);
    }
}

#[test]
fn after_a_lost_device_the_same_scene_lights_the_same_on_a_new_one() {
    let open = || {
        let parts = [(room([-1.0; 3], [1.0; 3]), glowing(0.5, 1.0))];
        Rig::with(scene(parts), Settings { cells: 16, ..Settings::default() })
    };
    let mut rig = open();
    let before = rig.frames(4);
    rig.gpu.device.destroy();
    rig.gi.update(DVec3::ZERO).unwrap();
    let mut encoder = rig.gpu.device.create_command_encoder(&Default::default());
    let failure = rig.gpu.backend.record(rig.gi.plan(), &mut encoder);
    assert!(matches!(failure, Err(voxlight_wgpu::Error::Device(_))));
    assert!(open().frames(4).difference(&before) < 0.02);
}

//! One frame of bad input leaves no trace in the picture.

use voxlight_gi::Settings;

use crate::*;

/// Draws the scene as it is. Whether a bad value is refused or drawn does not matter here.
fn draw(gpu: &mut Gpu, renderer: &mut Renderer, scene: &Scene, sky: f32, frames: u32) -> bool {
    renderer.set_lights(&scene.lights);
    let mut results = vec![renderer.update(scene, &[]), renderer.set_sky(gpu, Vec3::splat(sky))];
    results.extend((0..frames).map(|_| renderer.draw(gpu, &scene.cameras[0])));
    results.iter().all(Result::is_ok)
}

#[test]
fn a_value_that_is_not_finite_does_not_stay() {
    const SKY: f32 = 0.2;
    let (gpu, mut scene) = (&mut *gpu(), wall(white()));
    scene.add(square(Vec3::Z * 0.3, 0.4), Material::diffuse(Vec3::X));
    scene.instances[0].transform.translation.x = 0.5;
    scene.lights.push(sun(Vec3::NEG_Z));
    let spoilers: [fn(&mut Scene, &mut f32, f32); 6] = [
        |_, sky, bad| *sky = bad,
        |scene, _, bad| scene.cameras[0].transform.translation.x = bad.into(),
        |scene, _, bad| scene.cameras[0].projection = Projection::Perspective { vertical_fov: bad },
        |scene, _, bad| scene.instances[1].transform.translation.x = bad.into(),
        |scene, _, bad| scene.lights[0].intensity.x = bad,
        |scene, _, bad| scene.lights[0].direction.x = bad,
    ];
    let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
    for with_gi in [false, true] {
        if with_gi {
            let settings = Settings { cells: 16, ..Settings::default() };
            renderer.enable_gi(gpu, &scene, settings, None).unwrap();
        }
        assert!(draw(gpu, &mut renderer, &scene, SKY, 8));
        let before = Picture::read(gpu, &renderer);
        for (index, spoil) in spoilers.iter().enumerate() {
            for bad in [f32::NAN, f32::INFINITY] {
                let (mut spoiled, mut sky) = (scene.clone(), SKY);
                spoil(&mut spoiled, &mut sky, bad);
                draw(gpu, &mut renderer, &spoiled, sky, 1);
                assert!(draw(gpu, &mut renderer, &scene, SKY, 6), "case {index} with {bad}");
                let difference = Picture::read(gpu, &renderer).mean_difference(&before);
                assert!(difference < 0.05, "case {index} with {bad}, {with_gi}: {difference}");
            }
        }
    }
}

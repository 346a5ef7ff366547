//! Exposure, tone mapping and reading pictures back.

use glam::vec3;
use voxlight_render::Exposure;

use crate::*;

/// The middle pixel of a wall that emits `radiance`, and the stops that exposed it.
fn displayed(radiance: Vec3, exposure: Exposure) -> ([u8; 4], f32) {
    let (gpu, scene) = (&mut *gpu(), wall(glowing(radiance)));
    let mut renderer = Renderer::new(gpu, &scene, SIZE).unwrap();
    renderer.draw(gpu, &scene.cameras[0]).unwrap();
    let (image, stops) = renderer.read_display(gpu, exposure).unwrap();
    (image.texels[image.texels.len() / 2], stops)
}

#[test]
fn automatic_exposure_makes_any_brightness_middle_grey() {
    for radiance in [1e-6, 1.0, 1e6] {
        let (pixel, stops) = displayed(Vec3::splat(radiance), Exposure::Automatic(0.0));
        assert_eq!(pixel, [118, 118, 118, 255]);
        assert!((stops - (0.18 / radiance).log2()).abs() < 1e-3);
    }
    assert_eq!(displayed(Vec3::ONE, Exposure::Automatic(1.0)).0, [162, 162, 162, 255]);
    assert_eq!(displayed(Vec3::ZERO, Exposure::Automatic(0.0)), ([0, 0, 0, 255], 0.0));
}

#[test]
fn fixed_exposure_scales_by_stops_and_highlights_roll_off() {
    let ([dark, bright, dazzling, _], stops) =
        displayed(vec3(0.72, 8.0, 1e9), Exposure::Fixed(-2.0));
    assert_eq!((dark, dazzling, stops), (118, 255, -2.0));
    assert!((220..250).contains(&bright), "{bright}");
}

#[test]
fn linear_pictures_keep_values_that_half_floats_cannot() {
    let radiance = vec3(1e-9, 1.0, 1e9);
    assert!((render(&wall(glowing(radiance)), 1).0[0] / radiance).abs_diff_eq(Vec3::ONE, 1e-6));
}

#[test]
fn every_pixel_is_written_at_awkward_sizes_and_in_several_bands() {
    let mut scene = wall(glowing(Vec3::ONE));
    scene.meshes[0] = Mesh::quad(Vec3::Y * -1.5, Vec3::X * 99.0, Vec3::Y);
    for size in [UVec2::ONE, UVec2::new(17, 8), UVec2::new(1921, 1100)] {
        let gpu = &mut *gpu();
        let mut renderer = Renderer::new(gpu, &scene, size).unwrap();
        renderer.set_sky(gpu, Vec3::splat(2.0)).unwrap();
        renderer.draw(gpu, &scene.cameras[0]).unwrap();
        let picture = Picture::read(gpu, &renderer);
        let (sky, ground) = picture.0.split_at((size.x * (3 * size.y).div_ceil(4)) as usize);
        assert!(
            sky.iter().all(|pixel| pixel.x == 2.0) && ground.iter().all(|pixel| pixel.x == 1.0)
        );
    }
}

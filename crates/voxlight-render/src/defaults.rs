//! What a still picture gets unless told otherwise: frames, a camera, a sun and a sky.

use glam::{DAffine3, DMat4, DVec3, UVec2, Vec3};
use voxlight_scene::{Bounds, Camera, Light, Projection, Scene};

use crate::Error;
use crate::self_lit::is_lit_by_emitters;

/// A pale blue sky, in proportion to [`default_sun`].
pub const DEFAULT_SKY: Vec3 = Vec3::new(0.42, 0.52, 0.7);

/// Jittered frames that smooth the edges of a still picture.
pub const SMOOTHING_FRAMES: u32 = 32;

/// Paths for each pixel of a reference picture.
pub const REFERENCE_FRAMES: u32 = 1024;

/// How many of a still picture's `frames` only build up indirect light. Call
/// [`Renderer::restart_picture`](crate::Renderer::restart_picture) after them.
pub fn warm_up_frames(frames: u32) -> u32 {
    frames - frames.div_ceil(3).min(SMOOTHING_FRAMES)
}

/// Whether the scene has a light of its own, or emitters that light it. A standby lamp does not.
pub fn has_light(scene: &Scene) -> bool {
    !scene.lights.is_empty() || is_lit_by_emitters(scene)
}

/// The sky's radiance, and a sun to add to the scene's lights. With no `sky` given, a scene that
/// has a light gets a black one, and a scene that has none gets daylight.
pub fn sky_and_sun(scene: &Scene, sky: Option<Vec3>) -> (Vec3, Option<Light>) {
    match sky {
        None if !has_light(scene) => (DEFAULT_SKY, Some(default_sun())),
        _ => (sky.unwrap_or_default(), None),
    }
}

/// The scene's camera `index`, for a picture of `size`. A scene with none has [`default_camera`] as 0.
pub fn choose_camera(scene: &Scene, index: usize, size: UVec2) -> Result<Camera, Error> {
    match scene.cameras.get(index) {
        Some(&camera) => Ok(camera),
        None if index == 0 => {
            Ok(default_camera(&scene.bounds(), f64::from(size.x) / f64::from(size.y)))
        }
        None => Err(Error::Camera { index, last: scene.cameras.len().saturating_sub(1) }),
    }
}

/// A warm sun, high over the left shoulder of [`default_camera`].
pub fn default_sun() -> Light {
    Light::directional(Vec3::new(0.25, -0.86, -0.45), Vec3::new(7.0, 6.6, 5.9))
}

/// A camera that sees all of `bounds` from its front (+Z), a little from above and to the right.
/// `aspect` is the picture's width over its height.
pub fn default_camera(bounds: &Bounds, aspect: f64) -> Camera {
    const VERTICAL_FOV: f64 = 0.7;
    const MARGIN: f64 = 1.08;
    let has_size = !bounds.is_empty() && bounds.size() != DVec3::ZERO;
    let (centre, half) =
        if has_size { (bounds.centre(), bounds.size() / 2.0) } else { (DVec3::ZERO, DVec3::ONE) };
    let back = DVec3::new(0.45, 0.4, 1.0).normalize();
    let mut camera = camera_at(back, DVec3::ZERO, VERTICAL_FOV as f32);
    // The box lies inside each side of the view if its corner farthest along that side's normal does.
    let slope = (VERTICAL_FOV / 2.0).tan() / MARGIN;
    let (right, up) = (camera.transform.x_axis / (slope * aspect), camera.transform.y_axis / slope);
    let distances = [right, -right, up, -up].map(|side| (back + side).abs().dot(half));
    camera.transform.translation = centre + back * distances.into_iter().fold(0.0, f64::max);
    camera.near = (half.length() * 1e-3) as f32;
    camera
}

/// An upright perspective camera.
pub fn camera_at(eye: DVec3, target: DVec3, vertical_fov: f32) -> Camera {
    Camera {
        transform: DAffine3::from_mat4(DMat4::look_at_rh(eye, target, DVec3::Y)).inverse(),
        projection: Projection::Perspective { vertical_fov },
        near: 0.05,
        far: f32::INFINITY,
    }
}

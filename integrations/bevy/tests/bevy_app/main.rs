//! Whole Bevy apps, checked by what their cameras show.

mod cameras;
mod controls;
mod effects;
mod fallback;
mod following;
mod headless;
mod loading;
mod materials;
mod memory;
mod renderer;
mod signals;
mod skies;
mod stage;
mod terrain;
mod transparency;

use std::ops::Range;

use bevy::camera::{Exposure, ScalingMode};
use bevy::diagnostic::{DiagnosticPath, DiagnosticsStore};
use bevy::prelude::*;
use bevy_voxlight::prelude::*;
use bevy_voxlight::voxlight::gi::{Gather, Sky};
use headless::Headless;
use stage::{on_stage, times_logged};

const SIZE: UVec2 = UVec2::new(96, 64);
/// Enough for light to catch up with a change, at the quality that keeps no screen history.
const FRAMES: u32 = 12;
const ALBEDO: f32 = 0.5;
const GLOW: Vec3 = Vec3::new(1.0, 0.6, 0.2);
/// The share of ambient light that Bevy shows.
const AMBIENT_SHARE: f32 = 0.4524;

const ROOF: Vec3 = Vec3::Y;
const ROOF_SIDE: f32 = 2.0;
/// The form factor from the floor in view to the roof, times the floor's albedo.
const LIT: f32 = 0.497 * ALBEDO;

fn ambient(shown: f32) -> GlobalAmbientLight {
    GlobalAmbientLight { brightness: shown * white(), ..default() }
}

fn sky(shown: Vec3) -> VoxlightSky {
    VoxlightSky(Sky::uniform(shown * white()))
}

fn matt(color: Vec3) -> StandardMaterial {
    let base_color = LinearRgba::from_vec3(color).into();
    StandardMaterial { base_color, reflectance: 0.0, perceptual_roughness: 1.0, ..default() }
}

/// Black, and `shown` bright on the screen from both sides.
fn glowing(shown: Vec3) -> StandardMaterial {
    StandardMaterial { emissive: LinearRgba::from_vec3(shown), cull_mode: None, ..matt(Vec3::ZERO) }
}

/// The cd/m² that the default exposure shows as 1.
fn white() -> f32 {
    Exposure::default().exposure().recip()
}

fn square(side: f32) -> Mesh {
    Plane3d::new(Vec3::Y, Vec2::splat(side / 2.0)).into()
}

/// Looks down from `height` at a metre of the floor's length.
fn looking_down(height: f32) -> impl Bundle {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 1.0 };
    let lens = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() };
    let pose = Transform::from_xyz(0.0, height, 0.0).looking_at(Vec3::ZERO, Vec3::NEG_Z);
    (Projection::from(lens), pose)
}

impl Headless {
    fn keep_history(&mut self) {
        let gather = Gather::Rays { probe_rows: 32, rays: 8, history: true };
        self.world_mut().resource_mut::<VoxlightSettings>().lighting.gather = gather;
    }

    fn place(&mut self, mesh: impl Into<Mesh>, material: StandardMaterial, at: Vec3) -> Entity {
        let world = self.world_mut();
        let (mesh, material) =
            (world.add_asset(mesh), world.add_asset::<StandardMaterial>(material));
        world.spawn((Mesh3d(mesh), MeshMaterial3d(material), Transform::from_translation(at))).id()
    }

    fn floor(&mut self) -> Entity {
        self.place(square(4.0), matt(Vec3::splat(ALBEDO)), Vec3::ZERO)
    }

    fn camera(&mut self, with: impl Bundle) -> Entity {
        let film = self.film();
        self.world_mut().spawn((film, Voxlight::default(), Msaa::Off)).insert(with).id()
    }

    /// A floor, and the camera that looks down at it from under the place for a roof.
    fn floor_in_view(&mut self) -> Entity {
        self.floor();
        self.camera(looking_down(0.5))
    }

    fn roof(&mut self, glow: Vec3) -> Entity {
        self.place(square(ROOF_SIDE), glowing(glow), ROOF)
    }

    #[track_caller]
    fn assert_roof(&mut self, what: &str, glow: Vec3) {
        self.settled().assert_mean(what, LIT * glow, 0.02);
    }

    fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    fn settled(&mut self) -> Picture {
        self.run(FRAMES);
        Picture(self.read())
    }

    /// The newest value under `render/voxlight`.
    fn diagnostic(&self, name: &str) -> Option<f64> {
        let path = DiagnosticPath::new(format!("render/voxlight/{name}"));
        self.world().resource::<DiagnosticsStore>().get(&path)?.value()
    }
}

struct Picture(Vec<Vec3>);

impl Picture {
    fn within(&self, columns: Range<u32>, rows: Range<u32>) -> Self {
        let indices = rows.flat_map(|y| columns.clone().map(move |x| y * SIZE.x + x));
        Self(indices.map(|index| self.0[index as usize]).collect())
    }

    fn mean(&self) -> Vec3 {
        self.0.iter().sum::<Vec3>() / self.0.len() as f32
    }

    /// Red's mean distance from its mean, as a share of that.
    fn contrast(&self) -> f32 {
        let mean = self.mean();
        Self(self.0.iter().map(|&pixel| (pixel - mean).abs()).collect()).mean().x / mean.x
    }

    #[track_caller]
    fn assert_mean(&self, what: &str, expected: Vec3, tolerance: f32) {
        let mean = self.mean();
        assert!(mean.abs_diff_eq(expected, tolerance), "{what}: {mean}, not {expected}");
    }
}

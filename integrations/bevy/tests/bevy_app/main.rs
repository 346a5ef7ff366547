//! Whole Bevy apps, checked by what their cameras show.

mod cameras;
mod effects;
mod following;
mod headless;
mod renderer;
mod terrain;

use std::ops::Range;

use bevy::app::PluginGroupBuilder;
use bevy::camera::{Exposure, ScalingMode};
use bevy::diagnostic::{DiagnosticPath, DiagnosticsStore};
use bevy::prelude::*;
use bevy_voxlight::prelude::*;
use bevy_voxlight::voxlight::gi::Gather;
use headless::Headless;

const SIZE: UVec2 = UVec2::new(96, 64);
/// Enough for light to catch up with a change, at the quality that keeps no screen history.
const FRAMES: u32 = 12;
const ALBEDO: f32 = 0.5;

/// An app with coarse voxels, whose shaders have loaded.
fn app() -> Headless {
    app_with(|plugins| plugins)
}

fn app_with(adjust: impl FnOnce(PluginGroupBuilder) -> PluginGroupBuilder) -> Headless {
    let mut app = Headless::new(SIZE, adjust);
    let mut settings = VoxlightSettings::from(Quality::Fast);
    settings.lighting.cells = 16;
    app.insert_resource(settings);
    while app.world().resource::<Assets<Shader>>().is_empty() || app.shaders_are_arriving() {}
    app
}

fn app_with_history() -> Headless {
    let mut app = app();
    let gather = Gather::Rays { probe_rows: 32, rays: 8, history: true };
    app.world_mut().resource_mut::<VoxlightSettings>().lighting.gather = gather;
    app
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
    fn shaders_are_arriving(&mut self) -> bool {
        let count = |app: &Self| app.world().resource::<Assets<Shader>>().len();
        let before = count(self);
        self.run(3);
        count(self) != before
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

    #[track_caller]
    fn assert_mean(&self, what: &str, expected: Vec3, tolerance: f32) {
        let mean = self.mean();
        assert!(mean.abs_diff_eq(expected, tolerance), "{what}: {mean}, not {expected}");
    }
}

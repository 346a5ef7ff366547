//! What an artist sets, on the world and on its entities.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use voxlight::gi::Sky;

/// The look of all indirect light.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default, Clone)]
pub struct VoxlightControls {
    /// A factor on all of it. 1 is physical.
    pub strength: f32,
    /// The colour of the least light that any surface gets, even in a sealed cave.
    pub floor_color: Color,
    /// Its radiance, in cd/m².
    pub floor_brightness: f32,
    /// Only meshes and lights on these layers count. With `None` they are those that the main
    /// [`Voxlight`](crate::Voxlight) cameras see.
    pub layers: Option<RenderLayers>,
}

impl Default for VoxlightControls {
    fn default() -> Self {
        Self { strength: 1.0, floor_color: Color::WHITE, floor_brightness: 0.0, layers: None }
    }
}

/// The sky's radiance in cd/m², in place of the one that Bevy's ambient light and environment map
/// add up to.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct VoxlightSky(pub Sky);

/// Puts the finest voxels around an entity, such as a player. While any entity has this, cameras
/// get no detail of their own.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct VoxlightFocus;

/// Leaves the meshes and lights of an entity and its descendants out of the voxels. A mesh still
/// receives light, but does not block, bounce or emit it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct VoxlightIgnore;

/// What the meshes of an entity and its descendants do to indirect light. The nearest one counts.
///
/// With none a mesh bounces, unless it has `NotShadowCaster` or is a bulb around a light.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Clone)]
pub enum VoxlightRole {
    /// They block, bounce and emit it.
    #[default]
    Bounces,
    /// They block it, as if they were black.
    Blocks,
    /// They are lit, and light passes through them.
    Receives,
}

/// A factor on the indirect light from the lights and emitters of an entity and its descendants.
/// The nearest one counts. Their direct light and their own look stay as they are.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct VoxlightStrength(pub f32);

impl Default for VoxlightStrength {
    fn default() -> Self {
        Self(1.0)
    }
}

/// What one mesh looks like to the voxels, in place of its own material. For all meshes of a
/// material type there is [`VoxlightMaterialPlugin`](crate::VoxlightMaterialPlugin).
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
pub struct VoxlightMaterial(pub Handle<StandardMaterial>);

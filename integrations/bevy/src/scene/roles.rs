//! What an entity does to light, by its own components and its ancestors' markers.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use crate::{VoxlightIgnore, VoxlightRole, VoxlightStrength};

/// The longest side of a mesh that is taken for a bulb, in metres.
const BULB_SIZE: f32 = 0.5;

type Markers =
    (Has<VoxlightIgnore>, Option<&'static VoxlightRole>, Option<&'static VoxlightStrength>);
type Shape = (&'static GlobalTransform, &'static Aabb);
type Lamp = Or<(With<PointLight>, With<SpotLight>)>;

#[derive(SystemParam)]
pub(super) struct Roles<'w, 's> {
    markers: Query<'w, 's, Markers>,
    parents: Query<'w, 's, &'static ChildOf>,
    layers: Query<'w, 's, &'static RenderLayers>,
    shadowless: Query<'w, 's, (), With<NotShadowCaster>>,
    shapes: Query<'w, 's, Shape>,
    lamps: Query<'w, 's, (Entity, &'static GlobalTransform), Lamp>,
}

/// The nearest of each marker.
pub(super) struct Part {
    pub role: Option<VoxlightRole>,
    pub strength: f32,
}

impl Roles<'_, '_> {
    /// `None` if it is ignored, or on none of `layers`.
    pub fn of(&self, entity: Entity, layers: &RenderLayers) -> Option<Part> {
        let (mut role, mut strength) = (None, None);
        let lineage = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        for (is_ignored, own_role, own_strength) in self.markers.iter_many(lineage) {
            if is_ignored {
                return None;
            }
            (role, strength) = (role.or(own_role.copied()), strength.or(own_strength.copied()));
        }
        let is_seen = self.layers.get(entity).ok().unwrap_or_default().intersects(layers);
        is_seen.then_some(Part { role, strength: strength.unwrap_or_default().0 })
    }

    /// Whether a mesh lets direct light through in Bevy, and so should in the voxels.
    pub fn casts_no_shadow(&self, mesh: Entity) -> bool {
        self.shadowless.contains(mesh) || self.is_bulb(mesh)
    }

    /// A small mesh around a light that is its parent, child or sibling. A shadow map culls its faces
    /// from inside, but voxels have two sides.
    fn is_bulb(&self, mesh: Entity) -> bool {
        let Ok((transform, bounds)) = self.shapes.get(mesh) else { return false };
        let size = 2.0 * transform.scale().abs() * Vec3::from(bounds.half_extents);
        let kin = |entity| [entity, self.parents.get(entity).map_or(entity, ChildOf::parent)];
        let (family, local_from_world) = (kin(mesh), transform.affine().inverse());
        size.max_element() <= BULB_SIZE
            && self.lamps.iter().any(|(lamp, place)| {
                let offset = local_from_world.transform_point3a(place.translation_vec3a());
                (offset - bounds.center).abs().cmplt(bounds.half_extents).all()
                    && kin(lamp).iter().any(|relative| family.contains(relative))
            })
    }
}

type Remarked = Or<(
    Changed<ChildOf>,
    Added<VoxlightIgnore>,
    Changed<VoxlightRole>,
    Changed<VoxlightStrength>,
    Added<PointLight>,
    Added<SpotLight>,
)>;

/// Bevy's own signals are not inherited.
type Resignalled = Or<(Changed<RenderLayers>, Added<NotShadowCaster>)>;

#[derive(SystemParam)]
pub(super) struct RoleChanges<'w, 's> {
    remarked: Query<'w, 's, Entity, Remarked>,
    orphaned: RemovedComponents<'w, 's, ChildOf>,
    not_ignored: RemovedComponents<'w, 's, VoxlightIgnore>,
    no_role: RemovedComponents<'w, 's, VoxlightRole>,
    no_strength: RemovedComponents<'w, 's, VoxlightStrength>,
    children: Query<'w, 's, &'static Children>,
    own: Query<'w, 's, Entity, Resignalled>,
    no_layers: RemovedComponents<'w, 's, RenderLayers>,
    shadowing: RemovedComponents<'w, 's, NotShadowCaster>,
}

impl RoleChanges<'_, '_> {
    /// Adds the entities whose part may have changed.
    pub fn list(&mut self, list: &mut Vec<Entity>) {
        let unmarked =
            self.not_ignored.read().chain(self.no_role.read()).chain(self.no_strength.read());
        for root in self.remarked.iter().chain(self.orphaned.read()).chain(unmarked) {
            list.push(root);
            list.extend(self.children.iter_descendants(root));
        }
        list.extend(self.own.iter().chain(self.no_layers.read()).chain(self.shadowing.read()));
    }
}

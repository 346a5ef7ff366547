//! Diffuse light is the same from any side, so a second eye takes most of its own from the first.

use std::sync::{Arc, Weak};

use glam::{DVec3, Mat4, UVec2, Vec3};
use voxlight_plan::{Binding, shared_struct};

use super::ProbeTargets;
use crate::screen::{Screen, ViewParams};

/// Two eyes are at most this many of the finest voxels apart, about half a metre.
const MAX_VOXELS_APART: f64 = 16.0;

shared_struct! {
    /// All zeros for a view with no partner.
    pub(super) struct PartnerParams {
        /// To a place among its probes.
        place_from_position: Mat4,
        /// Where its camera is.
        position: Vec3,
        exists: u32,
        probes: UVec2,
        padding: UVec2,
    }
}

/// The probes of a view that has gathered since the last update.
#[derive(Debug)]
pub(crate) struct Partner {
    view: ViewParams,
    position: DVec3,
    has_picture: bool,
    bindings: [Binding; 3],
    /// Lives as long as those textures do.
    owner: Weak<()>,
}

impl Partner {
    pub(super) fn new(screen: &Screen, view: ViewParams, targets: &ProbeTargets) -> Self {
        let [(_, signals)] = targets.changes.input();
        Self {
            view,
            position: screen.frame.world_from_view.translation,
            has_picture: screen.has_picture(),
            bindings: [
                ("partner_surfaces", targets.surfaces.into()),
                ("partner_light", targets.traced.into()),
                ("partner_signals", signals),
            ],
            owner: Arc::downgrade(&targets.life),
        }
    }

    /// Whether it is the other eye of that view, and as finely lit.
    pub(super) fn suits(&self, screen: &Screen, view: &ViewParams, own: &ProbeTargets) -> bool {
        let apart = self.position.distance(screen.frame.world_from_view.translation);
        self.owner.upgrade().is_some_and(|life| !Arc::ptr_eq(&life, &own.life))
            && apart > 0.0
            && apart < MAX_VOXELS_APART * f64::from(view.voxel_size)
            && self.has_picture == screen.has_picture()
            && self.view.exposure == view.exposure
            && self.view.looks_like(view)
    }

    /// What `partner.wgsl` reads. With no partner, it binds textures that are there anyway.
    pub(super) fn inputs(
        partner: Option<&Self>,
        screen: &Screen,
        own: &ProbeTargets,
    ) -> (PartnerParams, [Binding; 3]) {
        let Some(partner) = partner else {
            let (words, floats) = (own.starts.into(), screen.frame.depth.into());
            let unread = [
                ("partner_surfaces", words),
                ("partner_light", words),
                ("partner_signals", floats),
            ];
            return (bytemuck::Zeroable::zeroed(), unread);
        };
        let position = (partner.position - screen.frame.world_from_view.translation).as_vec3();
        let params = PartnerParams {
            place_from_position: partner.view.place_from_position()
                * Mat4::from_translation(-position),
            position,
            exists: 1,
            probes: partner.view.probes,
            padding: UVec2::ZERO,
        };
        (params, partner.bindings)
    }
}

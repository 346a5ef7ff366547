//! One frame, from top to bottom. Each stage reads only what those above it wrote, and a back end
//! overlaps the ones that do not depend on each other.

use glam::DVec3;

use super::{Gi, View};
use crate::error::{Error, require, require_or};
use crate::focus::Viewpoint;
use crate::frame::{Frame, Lighting};

impl Gi {
    /// [`Self::update_for`] with detail finest around one point that you choose.
    pub fn update(&mut self, focus: DVec3) -> Result<(), Error> {
        self.update_for(&[Viewpoint::at(focus)])
    }

    /// Plans one frame's work on the world: voxelizing what changed, and lighting the voxels.
    ///
    /// Detail is finest around each camera, or around what it looks at if it is orthographic or has
    /// a long lens. Cameras that are far apart get a clipmap each, up to four, and
    /// [`Self::gather`] finds the right one. Keep their order from frame to frame.
    pub fn update_for(&mut self, viewpoints: &[Viewpoint]) -> Result<(), Error> {
        require(!viewpoints.is_empty(), "there must be a viewpoint")?;
        let is_placed = |viewpoint: &Viewpoint| viewpoint.world_from_view.translation.is_finite();
        require(viewpoints.iter().all(is_placed), "the focus must be finite")?;
        self.partner = None;
        let Self { plan, content, cameras, world, .. } = self;
        plan.overlapping("gi.*", |plan| {
            plan.pass("gi.scene");
            content.commit(plan); //                 edits → triangles
            cameras.follow(plan, viewpoints, world.extent(content).all);
            world.prepare(plan, content, &cameras.foci)?; // changes → dirty bricks, light table
            world.voxelize(plan, content); //        triangles → links, surfels
            world.relight_cache(plan); //            surfels, lights → radiance cache
            world.update_probe_grid(plan); //        cache → probe grid, if there is one
            world.build_pyramid(plan); //            cache → pyramid, likewise
            Ok(())
        })
    }

    /// Plans the lighting of one view, after [`Self::update`].
    ///
    /// The second of two eyes takes most of its diffuse light from the first. Their passes also
    /// overlap if both are gathered before the plan is recorded.
    pub fn gather(&mut self, view: &mut View, frame: &Frame) -> Result<Lighting, Error> {
        let Self { plan, content, cameras, world, partner, .. } = self;
        frame.validate()?;
        let takes_picture = frame.effects.reflections.is_none() || world.settings.keeps_history();
        require_or(takes_picture, Error::NeedsHistory)?;
        view.effects.iter().try_for_each(|effect| effect.check(frame, &world.settings))?;
        world.open_to_view(content, cameras.focus_of(&frame.viewpoint()))?;
        let screen = view.screen.begin(plan, world, frame);
        plan.overlapping("gi.*", |plan| {
            screen.derive_normals(plan); // depth → normals, if the host has none
            let mut lighting = view.gathering.plan(plan, &screen, partner); // cache → diffuse, specular
            view.effects.iter_mut().for_each(|effect| effect.plan(plan, &screen, &mut lighting));
            view.enlargement.plan(plan, &screen, &mut lighting); // fewer pixels → the host's
            cameras.measure(plan, &screen); // depth → a long lens's next focus
            Ok(lighting)
        })
    }
}

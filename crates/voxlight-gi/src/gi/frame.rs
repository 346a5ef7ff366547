//! One frame, from top to bottom. Each stage reads only what those above it wrote, and a back end
//! overlaps the ones that do not depend on each other.

use glam::DVec3;

use super::{Gi, View};
use crate::error::{Error, require};
use crate::frame::{Frame, Lighting};

impl Gi {
    /// Plans one frame's work on the world: voxelizing what changed, and lighting the voxels.
    /// Detail is finest around `focus`, which is usually the camera.
    pub fn update(&mut self, focus: DVec3) -> Result<(), Error> {
        require(focus.is_finite(), "the focus must be finite")?;
        let Self { plan, content, world } = self;
        plan.overlapping("gi.*", |plan| {
            plan.pass("gi.scene");
            content.commit(plan); //                 edits → triangles
            world.prepare(plan, content, focus)?; // changes → dirty bricks, light table
            world.voxelize(plan, content); //        triangles → links, surfels
            world.relight_cache(plan); //            surfels, lights → radiance cache
            world.update_probe_grid(plan); //        cache → probe grid, if there is one
            world.build_pyramid(plan); //            cache → pyramid, likewise
            Ok(())
        })
    }

    /// Plans the lighting of one view, after [`Self::update`].
    pub fn gather(&mut self, view: &mut View, frame: &Frame) -> Result<Lighting, Error> {
        let Self { plan, content, world } = self;
        frame.validate()?;
        view.effects.iter().try_for_each(|effect| effect.check(frame, &world.settings))?;
        world.open_to_view(content)?;
        let screen = view.screen.begin(plan, world, frame);
        plan.overlapping("gi.*", |plan| {
            screen.derive_normals(plan); // depth → normals, if the host has none
            let mut lighting = view.gathering.plan(plan, &screen); // cache → diffuse, specular
            view.effects.iter_mut().for_each(|effect| effect.plan(plan, &screen, &mut lighting));
            Ok(lighting)
        })
    }
}

//! Brings results that were worked out for fewer pixels back to the host's size.

use glam::{UVec2, UVec3};
use voxlight_plan::{Format, Groups, Kernel, Module, Plan, Texture, shared_struct, wgsl};

use super::{Screen, TILE, Targets, ViewParams};
use crate::frame::Lighting;

shared_struct! {
    struct EnlargeParams {
        /// For all of the host's pixels.
        view: ViewParams,
        /// The last texel of the reduced results.
        last: UVec2,
        stride: u32,
        /// Booleans.
        has_normals: u32,
        padding: UVec3,
        has_second: u32,
    }
}

static MODULE: Module = wgsl!("enlargement.wgsl");
pub(super) static ENLARGE: Kernel = Kernel::new("enlarge", &MODULE);

const RESULTS: usize = 5;

/// Its textures are by the host's size, and by which results there are. The last is a spare texel.
#[derive(Debug, Default)]
pub(crate) struct Enlargement(pub Targets<(UVec2, [bool; RESULTS]), [Texture; RESULTS + 1]>);

impl Enlargement {
    /// Replaces each of `lighting`'s pictures, two to a dispatch.
    pub fn plan(&mut self, plan: &mut Plan, screen: &Screen, lighting: &mut Lighting) {
        let (whole, stride) = (screen.whole, screen.view.stride);
        if stride == 1 {
            return self.0.free(plan);
        }
        let Lighting { diffuse, specular, occlusion, shadows, fog, .. } = lighting;
        let results =
            [Some(diffuse), specular.as_mut(), occlusion.as_mut(), shadows.as_mut(), fog.as_mut()];
        let exists = results.each_ref().map(Option::is_some);
        let [enlarged @ .., spare] = *self.0.fit(plan, (whole.size, exists), |new| {
            std::array::from_fn(|index| {
                let size = (exists.get(index) == Some(&true)).then_some(whole.size);
                new.image("enlarged_light", size, Format::Rgba16Float)
            })
        });
        let mut jobs = results.into_iter().zip(enlarged).filter_map(|(result, output)| {
            result.map(|result| (std::mem::replace(result, output), output))
        });
        let view = whole.view_params(whole, 1, whole.world_from_view.translation);
        plan.pass("gi.enlarge");
        while let Some((first, first_out)) = jobs.next() {
            let next = jobs.next();
            let (second, second_out) = next.unwrap_or((first, spare));
            let params = EnlargeParams {
                view,
                last: screen.frame.viewport - 1,
                stride,
                has_normals: whole.normals.is_some().into(),
                padding: UVec3::ZERO,
                has_second: next.is_some().into(),
            };
            (screen.dispatch(plan, &ENLARGE).params(&params))
                .bind("normals", whole.normals.unwrap_or(whole.depth))
                .bind("geometry", screen.geometry_out)
                .bind("first", first)
                .bind("second", second)
                .bind("first_out", first_out)
                .bind("second_out", second_out)
                .run(Groups::image(whole.viewport, TILE));
        }
    }
}

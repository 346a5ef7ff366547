//! The strength and the ambient floor of [`Controls`](crate::Controls).

use glam::UVec2;
use voxlight_plan::{Format, Groups, Kernel, Module, Plan, Texture, shared_struct, wgsl};

use super::Effect;
use crate::frame::Lighting;
use crate::screen::{Screen, TILE, Targets};

shared_struct! {
    struct GradeParams {
        size: UVec2,
        exposure: f32,
        padding: u32,
    }
}

static MODULE: Module = wgsl!("grade.wgsl");
static GRADE: Kernel = Kernel::new("grade", &MODULE);
static KERNELS: &[&Kernel] = &[&GRADE];

/// The copies of diffuse and specular light, by their size and whether there is the second.
#[derive(Debug, Default)]
pub(super) struct Grading(Targets<(UVec2, bool), [Texture; 2]>);

impl Effect for Grading {
    fn kernels(&self) -> &'static [&'static Kernel] {
        KERNELS
    }

    fn plan(&mut self, plan: &mut Plan, screen: &Screen, lighting: &mut Lighting) {
        if !screen.is_graded {
            return self.free(plan);
        }
        let size = screen.frame.size;
        let copies = self.0.fit(plan, (size, lighting.specular.is_some()), |new| {
            let sizes = [Some(size), lighting.specular.map(|_| size)];
            sizes.map(|size| new.image("graded", size, Format::Rgba16Float))
        });
        plan.pass("gi.grade");
        let results = [&mut lighting.diffuse].into_iter().chain(&mut lighting.specular);
        for (result, &copy) in results.zip(copies) {
            (screen.dispatch(plan, &GRADE))
                .params(&GradeParams { size, exposure: screen.view.exposure, padding: 0 })
                .bind("traced", std::mem::replace(result, copy))
                .bind("graded_out", copy)
                .run(Groups::image(size, TILE));
        }
    }

    fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    fn free(&mut self, plan: &mut Plan) {
        self.0.free(plan);
    }
}

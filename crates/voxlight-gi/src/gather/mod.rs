//! From the radiance cache to indirect light for every pixel of a view.

mod cones;
mod probes;
mod reflections;
mod resolve;

use glam::UVec2;
use voxlight_plan::{Binding, Format, Kernel, Plan, Texture};

pub(crate) use self::probes::Partner;
use self::probes::ProbeGather;
use self::reflections::Reflections;
pub use self::reflections::is_sharpened;
use crate::frame::Lighting;
use crate::screen::{History, Screen, Targets};
use crate::settings::Gather;

pub(crate) const KERNELS: [&[&Kernel]; 4] =
    [probes::KERNELS, reflections::KERNELS, resolve::KERNELS, cones::KERNELS];

#[derive(Debug)]
struct Results {
    diffuse: History<Texture>,
    specular: History<Texture>,
}

impl Results {
    fn outputs(&self, sequence: u32) -> [Binding; 2] {
        [
            ("diffuse_out", self.diffuse.current(sequence).into()),
            ("specular_out", self.specular.current(sequence).into()),
        ]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Shape {
    size: UVec2,
    has_reflections: bool,
    keeps_history: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Gathering {
    results: Targets<Shape, Results>,
    probes: ProbeGather,
    reflections: Reflections,
}

impl Gathering {
    /// Reads the world and the frame, and writes diffuse and specular light.
    pub fn plan(
        &mut self,
        plan: &mut Plan,
        screen: &Screen,
        earlier: &mut Option<Partner>,
    ) -> Lighting {
        let shape = Shape {
            size: screen.frame.size,
            has_reflections: screen.has_reflections(),
            keeps_history: screen.keeps_history(),
        };
        let results = self.results.fit(plan, shape, |new| {
            let mut result =
                |label, size| new.history(label, size, Format::Rgba16Float, shape.keeps_history);
            Results {
                diffuse: result("diffuse", Some(shape.size)),
                specular: result("specular", shape.has_reflections.then_some(shape.size)),
            }
        });
        let sequence = screen.view.sequence;
        match screen.settings.gather {
            Gather::Rays { probe_rows, rays, .. } => {
                let probes = self.probes.place(plan, screen, results, earlier, probe_rows, rays);
                // These rays take longest, so they set off first.
                let sharp = self.reflections.plan(plan, screen, &probes);
                let probes = probes.light(plan);
                resolve::resolve(plan, screen, &probes, sharp, results);
            }
            Gather::Cones => cones::trace(plan, screen, results),
        }
        Lighting {
            diffuse: results.diffuse.current(sequence),
            specular: shape.has_reflections.then(|| results.specular.current(sequence)),
            occlusion: None,
            shadows: None,
            fog: None,
            fog_volume: None,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.results.bytes() + self.probes.targets.bytes() + self.reflections.targets.bytes()
    }

    pub fn free(&mut self, plan: &mut Plan) {
        self.results.free(plan);
        self.probes.targets.free(plan);
        self.reflections.targets.free(plan);
    }
}

//! From lit voxels to light for every pixel of a view.

mod frame;
pub(crate) mod passes;
mod targets;

use glam::{DVec3, UVec2};
use voxlight_plan::{Binding, Plan, Texture};

pub(crate) use frame::ViewParams;
pub use frame::{Frame, MotionVectors};
pub(crate) use passes::{FILTERED, GLOSSY, HISTORY, NEARBY, PROBES};
pub(crate) use targets::PackedProbe;
use targets::{ProbeShape, Shape, Targets};

use crate::effects::{Job, Stages};
use crate::relighting::Relighting;
use crate::{Error, Gather, Settings};

pub(crate) const TILE: u32 = 8;
/// A probe's rays of each kind come in multiples of this.
const PROBE_LANES: u32 = 4;

/// The most frames that a pixel averages while the camera moves, since resampling blurs.
const MOVING_FRAMES: f32 = 16.0;
/// Reflections slide over a surface as the camera moves, so they keep fewer.
const MOVING_SPECULAR_FRAMES: f32 = 6.0;
/// With this many frames averaged, a view in motion does without its last round of rays.
const SPARING_FRAMES: f32 = 4.0;
/// With this many frames averaged, probes are filtered less and keep more detail.
const SHARP_FRAMES: f32 = 18.0;

/// A view's indirect light, in `Rgba16Float` textures times the exposure. They are valid until the
/// view's next frame, which may use other textures. Under [`Frame::samples`] they hold only
/// those, each at its `texel`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lighting {
    /// The cosine-weighted mean of the radiance arriving from surfaces, emitters and the sky, but not
    /// straight from punctual lights. Multiply by the diffuse albedo.
    pub diffuse: Texture,
    /// The mean over the specular lobe. Multiply by the split-sum term. `None` with no reflections.
    pub specular: Option<Texture>,
    /// The world-space bent normal and, in w, the cosine-weighted share of directions that are open.
    /// It has no exposure. `diffuse` is already occluded: use this on light that was not traced.
    pub occlusion: Option<Texture>,
    /// For each of [`Effects::shadows`](crate::Effects::shadows), the share of the light that is in sight.
    /// It has no exposure.
    pub shadows: Option<Texture>,
    /// The light that fog adds and, in w, its transmittance: show `color * fog.a + fog.rgb`.
    pub fog: Option<Texture>,
}

/// What one camera keeps from frame to frame. Any number share one [`Gi`](crate::Gi).
#[derive(Debug, Default)]
pub struct View {
    targets: Option<Targets>,
    /// The last frame, and its exposure.
    earlier: Option<(Frame, f32)>,
    frames: u32,
    effects: Stages,
}

/// What a view needs from the world.
pub(crate) struct Surroundings<'a> {
    pub settings: &'a Settings,
    pub bindings: &'a [Binding],
    pub reference: DVec3,
    pub exposure: f32,
    pub averaged_frames: f32,
    /// Whether the scene and its lights have stopped changing.
    pub is_resting: bool,
    /// Whether there are emitters or bright spots in the sky.
    pub has_sampled_lights: bool,
    /// For the first view after an update to plan.
    pub relighting: Option<Relighting<'a>>,
}

impl View {
    /// A view with no history.
    pub fn new() -> Self {
        Self::default()
    }

    /// Forgets earlier frames, for a camera cut.
    pub fn reset(&mut self) {
        self.earlier = None;
    }

    /// GPU memory in bytes.
    pub fn bytes(&self) -> u64 {
        self.targets.as_ref().map_or(0, |targets| targets.bytes) + self.effects.bytes()
    }

    /// Releases its textures through the plan of the [`Gi`](crate::Gi) that lit it.
    pub fn free(&mut self, plan: &mut Plan) {
        self.effects.free(plan);
        if let Some(targets) = std::mem::take(self).targets {
            targets.free(plan);
        }
    }

    pub(crate) fn gather(
        &mut self,
        plan: &mut Plan,
        world: &Surroundings,
        frame: &Frame,
    ) -> Result<Lighting, Error> {
        frame.validate()?;
        Stages::check(frame, world.settings)?;
        let shape = shape(world.settings, frame);
        if self.targets.as_ref().is_some_and(|targets| targets.shape != shape) {
            self.free(plan);
        }
        self.earlier.take_if(|(earlier, _)| !frame.coverage().follows(&earlier.coverage()));
        let params = self.params(world, frame, shape);
        let (earlier, _) = self.earlier.replace((*frame, world.exposure)).unwrap_or((*frame, 1.0));
        self.frames = self.frames.wrapping_add(1);
        let targets = self.targets.get_or_insert_with(|| Targets::new(plan, shape));
        if shape.history {
            std::mem::swap(&mut targets.current, &mut targets.earlier);
        }
        let results = targets.current;
        let mut lighting = Lighting {
            diffuse: results.diffuse,
            specular: shape.reflections.then_some(results.specular),
            occlusion: None,
            shadows: None,
            fog: None,
        };
        let screen = [
            ("depth", frame.depth.into()),
            ("normals", frame.normals.unwrap_or(targets.derived_normals).into()),
            ("earlier_geometry", targets.earlier.geometry.into()),
        ];
        let job = Job { world, frame, earlier: &earlier.effects, params: &params, screen: &screen };
        let begun = self.effects.begin(plan, &job, &mut lighting);
        passes::dispatch(plan, world, frame, targets, &params, |plan, label, step| {
            if let Some(work) = &begun {
                plan.pass(label);
                self.effects.run_begun(plan, &job, work, step);
            }
        });
        self.effects.finish(plan, &job, begun.as_ref(), &mut lighting);
        Ok(lighting)
    }

    fn params(&self, world: &Surroundings, frame: &Frame, shape: Shape) -> ViewParams {
        let (earlier, earlier_exposure) = self.earlier.unwrap_or((*frame, world.exposure));
        let moved = frame.has_moved_from(&earlier);
        let frames = match (shape.history && self.earlier.is_some(), moved) {
            (false, _) => 1.0,
            (true, false) => world.averaged_frames,
            (true, true) => world.averaged_frames.min(MOVING_FRAMES),
        };
        let specular_frames = if moved { frames.min(MOVING_SPECULAR_FRAMES) } else { frames };
        let sequence = if shape.history { self.frames } else { 0 };
        let spacing = shape.probes.map_or(1, |probes| probes.spacing);
        let spares_rays = frames >= SPARING_FRAMES && (moved || !world.is_resting);
        let rounds = shape.probes.map_or(0, |probes| probes.rounds - u32::from(spares_rays));
        let is_sharp = frames >= SHARP_FRAMES;
        let peripheral = frame.samples.is_some_and(|samples| samples.follows_gaze());
        ViewParams {
            rounds,
            coarse_rounds: match (peripheral, is_sharp) {
                (false, _) => rounds,
                (true, false) => rounds - rounds / 3,
                (true, true) => rounds.div_ceil(3),
            },
            sequence,
            filter_radius: if is_sharp { 2 } else { 4 },
            exposure: world.exposure,
            exposure_change: world.exposure / earlier_exposure,
            diffuse_kept: 1.0 - 1.0 / frames,
            specular_kept: 1.0 - 1.0 / specular_frames,
            reflections: shape.reflections.into(),
            remembered: shape.history.into(),
            ..frame.camera_params(&earlier, world.reference)
        }
        .with_probes(spacing)
    }
}

fn shape(settings: &Settings, frame: &Frame) -> Shape {
    let (probes, history) = match settings.gather {
        Gather::Rays { probe_rows, rays, history } => {
            let spacing = probe_spacing(frame.size, probe_rows).max(2);
            let rounds = rays.div_ceil(PROBE_LANES) + u32::from(history);
            (Some(ProbeShape::new(frame.size, spacing, rounds)), history)
        }
        Gather::Cones | Gather::Grid => (None, false),
    };
    let has_normals = frame.normals.is_some();
    Shape {
        size: frame.size,
        probes,
        history,
        reflections: settings.reflections && has_normals,
        has_normals,
    }
}

/// Pixels between probes. By area, so that wide and tall views get as many as one of 16:9, and never
/// so close that they would overfill a buffer.
pub(crate) fn probe_spacing(size: UVec2, rows: u32) -> u32 {
    let height = (size.as_vec2().element_product() * 9.0 / 16.0).sqrt();
    ProbeShape::new(size, ((height / rows as f32).round() as u32).max(1), 0).spacing
}

/// Roberts' R2 sequence, from the middle of the tile.
fn probe_offset(sequence: u32, spacing: u32) -> UVec2 {
    let fixed_point = |step: u32| step.wrapping_mul(sequence).wrapping_add(1 << 31);
    UVec2::new(0xc13f_a9a9, 0x91e1_0da6)
        .map(|step| ((u64::from(fixed_point(step)) * u64::from(spacing)) >> 32) as u32)
}

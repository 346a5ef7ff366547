//! What steers shading rates on the CPU: gaze tracking, frame times, layers and the diagnosis.

use std::ffi::c_char;

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use voxlight::glam::UVec2;
use voxlight::vrs::{
    Combiner, Gaze, GazeTracker, Governor, LayerRate, Rate, RateSet, Setup, Support, Tier,
};

use crate::boundary::{VxStatus, choice, create, destroy, give, handle_mut, input, lend};
use crate::math::VxVec3;

/// The pixels across and down that share one sample, as Direct3D 12 and Vulkan number them.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[expect(missing_docs, reason = "each name is a width and a height")]
pub enum VxRate {
    R1x1 = 0,
    R1x2 = 1,
    R2x1 = 4,
    R2x2 = 5,
    R2x4 = 6,
    R4x2 = 9,
    R4x4 = 10,
}

/// What one layer allows.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxLayerRate {
    /// The coarsest rate on each axis.
    pub rate: VxRate,
    /// Whether it takes that rate whatever gaze and content choose.
    pub pinned: bool,
}

/// Where an eye looks, in its view's space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct VxGaze {
    /// The direction, of any length.
    pub direction: VxVec3,
    /// How far from that it may truly look.
    pub doubt_degrees: f32,
}

/// Smooths one eye's fixations, follows its saccades at once, and widens when tracking is lost.
pub struct VxTracker(GazeTracker);

/// Holds a frame time by varying the coarseness of rates.
pub struct VxGovernor(Governor);

/// How finely a device lets the rate vary.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxTier {
    /// Not at all.
    None,
    /// From draw to draw: Direct3D 12's tier 1.
    PerDraw,
    /// By a rate image too: tier 2.
    Image,
}

/// A device's hardware rates.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxRateSupport {
    /// How the rate can vary.
    pub tier: VxTier,
    /// The side of the smallest tile that it takes.
    pub least_tile: u32,
    /// The side of the largest.
    pub greatest_tile: u32,
    /// Bit `1 << rate` for each rate with 1, 2, 4, 8 and 16 samples a pixel.
    pub rates_by_samples: [u32; 5],
    /// Whether it has the combiners that take the finer or the coarser rate.
    pub min_max_combiners: bool,
    /// Whether a shader that writes depth can be coarse.
    pub coarse_depth_writes: bool,
}

/// How a draw's own rate and the rate image's become one.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxCombiner {
    /// The draw's.
    Keep,
    /// The image's.
    Replace,
    /// The finer on each axis.
    Min,
    /// The coarser on each axis.
    Max,
}

/// How a host draws a pass under a rate image.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxRateSetup {
    /// The render target's pixels across.
    pub target_width: u32,
    /// Its pixels down.
    pub target_height: u32,
    /// The rate image's texels across.
    pub image_width: u32,
    /// Its texels down.
    pub image_height: u32,
    /// The side of the tile that a texel stands for.
    pub tile: u32,
    /// The combiner that takes in the rate image.
    pub combiner: VxCombiner,
    /// The draw's own rate.
    pub draw_rate: VxRate,
    /// The render target's samples a pixel.
    pub samples: u32,
    /// Whether the rate image's format is `R8_UINT`.
    pub is_r8_uint: bool,
    /// Whether the fragment shader runs for each sample.
    pub shades_samples: bool,
    /// Whether the fragment shader writes depth.
    pub writes_depth: bool,
}

pub(crate) fn rate_set(bits: u32) -> RateSet {
    Rate::ALL.into_iter().filter(|rate| bits >> rate.code() & 1 == 1).collect()
}

impl From<VxRate> for Rate {
    fn from(rate: VxRate) -> Self {
        Self::from_code(rate as u8).unwrap_or_default()
    }
}

impl From<&VxLayerRate> for LayerRate {
    fn from(&VxLayerRate { rate, pinned }: &VxLayerRate) -> Self {
        if pinned { Self::Fixed(rate.into()) } else { Self::AtMost(rate.into()) }
    }
}

impl From<VxGaze> for Gaze {
    fn from(VxGaze { direction, doubt_degrees }: VxGaze) -> Self {
        Self { direction: direction.into(), doubt_degrees }
    }
}

impl From<VxRateSupport> for Support {
    fn from(support: VxRateSupport) -> Self {
        Self {
            tier: match support.tier {
                VxTier::None => Tier::None,
                VxTier::PerDraw => Tier::PerDraw,
                VxTier::Image => Tier::Image(support.least_tile..=support.greatest_tile),
            },
            rates_by_samples: support.rates_by_samples.map(rate_set),
            min_max_combiners: support.min_max_combiners,
            coarse_depth_writes: support.coarse_depth_writes,
        }
    }
}

impl From<VxRateSetup> for Setup {
    fn from(setup: VxRateSetup) -> Self {
        Self {
            target_size: UVec2::new(setup.target_width, setup.target_height),
            image_size: UVec2::new(setup.image_width, setup.image_height),
            tile: setup.tile,
            is_r8_uint: setup.is_r8_uint,
            combiner: match setup.combiner {
                VxCombiner::Keep => Combiner::Keep,
                VxCombiner::Replace => Combiner::Replace,
                VxCombiner::Min => Combiner::Min,
                VxCombiner::Max => Combiner::Max,
            },
            draw_rate: setup.draw_rate.into(),
            samples: setup.samples,
            shades_samples: setup.shades_samples,
            writes_depth: setup.writes_depth,
        }
    }
}

/// All that keeps a rate image from taking full effect, one reason with its remedy to a line. The
/// text is empty if nothing does. It lasts as that of `vx_table_source` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_diagnose(
    support: *const VxRateSupport,
    setup: *const VxRateSetup,
    text: *mut *const c_char,
) -> VxStatus {
    give(text, || {
        let obstacles = Support::from(input(support)?).diagnose(&input(setup)?.into());
        Ok(lend(&obstacles.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")))
    })
}

/// The rate for a layer's draws on a device that takes no rate image. `otherwise` is a `VxRate`
/// that stands in for gaze and content, and `supported` is as for `vx_rates_create`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_rates_per_draw(
    layer: *const VxLayerRate,
    otherwise: u32,
    supported: u32,
    rate: *mut VxRate,
) -> VxStatus {
    give(rate, || {
        let (layer, otherwise) = (LayerRate::from(&input(layer)?), choice::<VxRate>(otherwise)?);
        choice(layer.per_draw(otherwise.into(), rate_set(supported)).code().into())
    })
}

/// A tracker that has seen nothing. `ahead` is straight ahead in the view's space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_tracker_create(
    ahead: *const VxVec3,
    tracker: *mut *mut VxTracker,
) -> VxStatus {
    create(tracker, || Ok(VxTracker(GazeTracker::new(input(ahead)?.into()))))
}

/// Destroys a tracker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_tracker_destroy(tracker: *mut VxTracker) {
    destroy(tracker);
}

/// Takes the direction measured `seconds` after the last. Zero or NaN means that it is lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_tracker_update(
    tracker: *mut VxTracker,
    measured: *const VxVec3,
    seconds: f32,
    gaze: *mut VxGaze,
) -> VxStatus {
    give(gaze, || {
        let gaze = handle_mut(tracker)?.0.update(Some(input(measured)?.into()), seconds);
        Ok(VxGaze { direction: gaze.direction.into(), doubt_degrees: gaze.doubt_degrees })
    })
}

/// Aims at just under `target_ms`, with a coarseness from `least` to `most`: 0.125 and 4 suit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_governor_create(
    target_ms: f32,
    least: f32,
    most: f32,
    governor: *mut *mut VxGovernor,
) -> VxStatus {
    create(governor, || Ok(VxGovernor(Governor::new(target_ms, least..=most)?)))
}

/// Destroys a governor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_governor_destroy(governor: *mut VxGovernor) {
    destroy(governor);
}

/// Takes the GPU time of a finished frame, and gives the coarseness for the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_governor_update(
    governor: *mut VxGovernor,
    frame_ms: f32,
    coarseness: *mut f32,
) -> VxStatus {
    give(coarseness, || {
        let VxGovernor(governor) = handle_mut(governor)?;
        governor.update(frame_ms);
        Ok(governor.coarseness())
    })
}

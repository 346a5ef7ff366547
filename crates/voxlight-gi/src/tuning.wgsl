// The kernels' tuned numbers. Unless a unit is given, they are shares of the light at that place.

// ---- Temporal accumulation: see math/accumulation.wgsl.

const MAX_FRAMES = 256.0;
const FORGETTING = 1.25;
const LAG_TOLERANCE = 0.7;
const MIN_NOISE = 0.02;
const MAX_NOISE = 0.12;
const DRIFT_DEVIATIONS = 3.0;
const DRIFT_GAIN = 2.0;
const DISTURBANCE_GAIN = 0.25;

const RESAMPLED_FRAMES = 16.0;
const SLIDING_FRAMES = 6.0;
const CARRIED_VOXELS = 6.0;
const YOUNG_FRAMES = 4.0;
const STEADY_FRAMES = 18.0;
const RESTING_ROUNDS = 1u;
const WIDE_SHARE = 0.65;
const HISTORY_FIX_TILES = 1.5;
const HISTORY_FIX_SHARE = 0.6;
const FOG_DISTURBANCE = 0.15;

const MAX_SURFEL_SAMPLES = 24.0;
const ZONE_TOLERANCE = 0.05;
const SURFEL_TOLERANCE = 0.3;
const SURFEL_FORGETTING = 0.5;
const CALM_PERIOD = 3.0;
const SAMPLES_PER_PERIOD = 5.0;
const SEEN_FRAMES = 8.0;
const MAX_REMOTENESS = 11.0;
const BOUNCE_FRAMES = 24u;
const NARROWING_FRAMES = 4.0;

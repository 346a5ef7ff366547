// The kernels' tuned numbers, with what each gains and costs. Unless a unit is given, they are shares of
// the light at that place. Error is mean FLIP at 1080p in furnished rooms, where it is about 0.09.

// ---- Finding change on the screen: see math/accumulation.wgsl.

// The longest history. More is smoother at rest, and slower to lose a change that was not noticed.
const MAX_FRAMES = 256.0;
// Above 1, early frames fade sooner than in a plain mean, and with them the light of a cache that had
// not settled. At 2 a still picture's error is 0.01 greater.
const FORGETTING = 1.25;
// The lag to accept, in standard deviations of a tile's noise. More is steadier beside a moving prop
// (15% less shimmer from 0.7 to 1), and later after a switch.
const LAG_TOLERANCE = 0.85;
// Bounds on that noise: so quiet light keeps some history, and noisy light still follows a switch.
const MIN_NOISE = 0.02;
const MAX_NOISE = 0.12;
// A drift counts past this many standard deviations. At 3, false alarms add a tenth to shimmer; with
// more, a change that no gradient shows must be larger to be seen.
const DRIFT_DEVIATIONS = 4.0;
// The lag that each unit of drift stands for. A fast mean has shown only part of a step.
const DRIFT_GAIN = 2.0;
// The lag when every ray met something moving. More shortens trails, and adds noise around movers.
const DISTURBANCE_GAIN = 0.25;
// The same for fog's shadow rays, as a share of that: one blocked ray changes little of a shaft.
const FOG_DISTURBANCE = 0.15;

// ---- History in motion. Longer is less noisy, and blurs or trails more.

// Frames kept while the picture moves and so is resampled.
const RESAMPLED_FRAMES = 16.0;
// Frames kept of what slides over a surface as the camera moves.
const SLIDING_FRAMES = 6.0;
// A reflection keeps more, until its history spans this many widths of its lobe.
const SLIDING_LOBES = 0.5;
// Voxels that a moving surface may carry its light.
const CARRIED_VOXELS = 6.0;
// A disoccluded pixel borrows this share of the history that lies this many tiles away. More hides
// noise behind a moving edge, and smears light along it.
const HISTORY_FIX_SHARE = 0.6;
const HISTORY_FIX_TILES = 1.5;

// ---- Probes, by the frames of history that their pixel has.

// With fewer, a probe takes a further round of rays. At 4, which takes in most changing light, lighting
// takes 8% longer and error in motion is at most 0.003 less.
const YOUNG_FRAMES = 1.0;
// With as many, light counts as steady. It is above `RESAMPLED_FRAMES`, so a moving view never does.
const STEADY_FRAMES = 18.0;
// Further rounds for steady light. One takes a tenth off shimmer, and a second gains nothing.
const RESTING_ROUNDS = 1u;
// The filter narrows between this and twice this. Later has less shimmer (7% at 8), and more blur.
const NARROWING_FRAMES = 4.0;
// Light from this many tiles away counts as distant. At 48, shimmer is up to 5% less and error up to 0.001 more.
const FAR_TILES = 96.0;
// The share of distant light that is taken from the wide filter once history has settled. All of it,
// as before then, adds up to 0.003 to the error.
const WIDE_SHARE = 0.3;
// Between these, the narrow filter fades away. That takes 0.002 off a still picture's error.
const SETTLING_FRAMES = vec2f(12.0, 32.0);

// ---- Contacts: see screen/contact.wgsl. They take 0.005 off the error.

// The voxels that they reach. More darkens foliage, which links block as well.
const CONTACT_VOXELS = 3.0;
// Three times as many gain 0.001.
const CONTACT_STEPS = 5.0;
// How far behind its picture a surface is taken to be solid: as shares of the reach and of the way so far.
const CONTACT_THICKNESS = vec2f(0.12, 0.3);

// ---- The radiance cache.

// The longest history of a surfel. At 60 the picture is no better, and bounces are slower to build up.
const MAX_SURFEL_SAMPLES = 24.0;
// Samples forgotten on each turn, since older ones have fewer bounces. At 0.75 the cache stays noisy
// for longer, and a still picture's error is up to 0.001 greater.
const SURFEL_FORGETTING = 0.5;
// The lag to accept in a zone, and in one surfel, whose lone witness is far less sure. Less follows
// faint changes sooner; twice a zone's takes 5% off shimmer.
const ZONE_TOLERANCE = 0.05;
const SURFEL_TOLERANCE = 0.3;
// That tolerance allows for the lag that bounces bring back in rooms up to this albedo. Lower follows
// changes sooner in light rooms, with more noise.
const ORDINARY_ALBEDO = 0.6;
// A seen surfel waits one frame for each `SAMPLES_PER_PERIOD` that it has, up to `CALM_PERIOD`. That
// is also how late it may find a change, for a third of the rays.
const CALM_PERIOD = 3.0;
const SAMPLES_PER_PERIOD = 5.0;
// It waits as long again for each `SEEN_FRAMES` since a view's ray met it, up to `MAX_REMOTENESS`
// times. More leaves the budget to what is seen, and staler light behind a turning camera.
const SEEN_FRAMES = 8.0;
const MAX_REMOTENESS = 11.0;
// From this level on a room has too few surfels for their noise to even out. So while nothing changes,
// those that are seen take what is left of the budget.
const FIRST_SPARSE_LEVEL = 2u;
// What lights a seen surfel counts as seen this many frames earlier.
const BOUNCE_FRAMES = 24u;
// Frames between the turns of a grid probe whose light is steady. It sees a change that much later.
const STEADY_GRID_PERIOD = 3u;

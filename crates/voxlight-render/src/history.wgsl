import crate::motion::MOTION;
import struct self::BlendParams;

var<uniform> params: BlendParams;
var current: texture_2d<f32>;
var history: texture_2d<f32>;
var earlier_samples: texture_2d<f32>;
var blended: texture_storage_2d<rgba32float, write>;

// Resampling blurs history and moving shadows outrun it, so where the picture moves this far in a
// frame, the new frame gets this larger share.
const BLURRING_PIXELS = 0.75;
const BLURRED_WEIGHT = 0.7;
// A new frame's least share of a pixel that stays in place: in its fast mean, and in its colour.
const FAST_WEIGHT = 0.2;
const SLOW_WEIGHT = 1.0 / 64.0;
// How far jitter alone parts the two, as a share of the contrast around a pixel: in that pixel, and
// in the mean of a ring of others.
const JITTER_NOISE = 0.4;
const RING_NOISE = 0.1;

fn brightness(color: vec3f) -> f32 {
    return dot(color, vec3f(0.25, 0.5, 0.25));
}

// In motion, a picture's alpha is a fast mean of its brightness.
fn start_afresh(texel: vec2u) {
    let color = textureLoad(current, texel, 0).rgb;
    textureStore(blended, texel, vec4f(color, brightness(color)));
}

// At rest, it is the frames that the pixel's mean is worth. Coarse ones count as one in all, so a
// pixel sharpens as soon as the gaze comes to it, and the others keep what they have.
@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn average_frames(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    if !own.exists {
        return;
    }
    var before: vec4f;
    if params.has_earlier_samples != 0u && was_sample(own.pixel) {
        before = textureLoad(earlier_samples, earlier_sample_texel(own.pixel), 0);
    } else {
        before = vec4f(textureLoad(history, own.pixel, 0).rgb, 1.0);
    }
    let is_fine = all(own.size == vec2u(1u));
    let frames = min(select(1.0, before.a, params.was_at_rest != 0u) + 1.0, 1.0 / params.weight);
    let weight = select(params.weight, 1.0 / frames, is_fine && params.follows_gaze != 0u);
    let color = before.rgb * (1.0 - weight) + textureLoad(current, own.texel, 0).rgb * weight;
    textureStore(blended, own.texel, vec4f(color, select(1.0, frames, is_fine)));
}

fn in_image(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(), vec2i(frame.size) - 1);
}

fn catmull_rom_weights(t: f32) -> vec4f {
    let cubic = vec4f(-0.5, 1.5, -1.5, 0.5) * t + vec4f(1.0, -2.5, 2.0, -0.5);
    return (cubic * t + vec4f(-0.5, 0.0, 0.5, 0.0)) * t + vec4f(0.0, 1.0, 0.0, 0.0);
}

// `point` is in pixels from the first one's centre. A bilinear filter would blur more each frame.
fn sample_history(point: vec2f) -> vec4f {
    let first = vec2i(floor(point)) - 1;
    // Not `fract`: Mesa moves the whole part of a sum out of `floor`, and the two then round apart.
    let within = point - vec2f(first + 1);
    let across = catmull_rom_weights(within.x);
    let down = catmull_rom_weights(within.y);
    var sum = vec4f();
    for (var y = 0; y < 4; y++) {
        for (var x = 0; x < 4; x++) {
            sum += across[x] * down[y] * textureLoad(history, in_image(first + vec2i(x, y)), 0);
        }
    }
    return vec4f(sum.rgb, select(sum.a, brightness(sum.rgb), params.was_at_rest != 0u));
}

// How far the slow means around a pixel are behind the fast ones. A change of light moves them all
// one way, and jitter does not.
fn ring_lag(pixel: vec2i) -> f32 {
    var sum = 0.0;
    var offset = vec2i(2, 1);
    for (var i = 0; i < 4; i++) {
        let pair = textureLoad(history, in_image(pixel + offset), 0) + textureLoad(history, in_image(pixel + 3 * offset.yx), 0);
        sum += pair.a - brightness(pair.rgb);
        offset = vec2i(-offset.y, offset.x);
    }
    return select(abs(sum) / 8.0, 0.0, params.was_at_rest != 0u);
}

// A slow mean stills the jitter of edges. It is held near the fast one, as in the history clamping
// of NVIDIA's Real-Time Denoisers. `change` is 1 where it should be as fast.
fn accumulated(before: vec4f, color: vec3f, weight: f32, change: f32, contrast: f32) -> vec4f {
    let slow = mix(before.rgb, color, mix(max(SLOW_WEIGHT, params.weight), weight, change));
    let fast = mix(before.a, brightness(color), weight);
    let lag = fast - brightness(slow);
    let excess = max(abs(lag) - JITTER_NOISE * contrast * (1.0 - change), 0.0);
    let pull = sign(lag) * brightness(color - slow);
    return vec4f(mix(slow, color, select(0.0, saturate(excess / pull), pull > 0.0)), fast);
}

// Karis 2014, "High-Quality Temporal Supersampling": follow the nearest surface around the pixel,
// and keep history within the range of this frame's neighbours.
@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn reproject_frames(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    if !own.exists {
        return;
    }
    // History between coarse samples is already interpolated, so moving it would only blur. They
    // lie on no edge that it could smooth.
    if any(own.size > vec2u(1u)) && length(motion(vec2i(own.pixel), textureLoad(depth, own.pixel, 0).x)) > BLURRING_PIXELS {
        start_afresh(own.texel);
        return;
    }
    var least = vec3f(3e38);
    var greatest = vec3f();
    var nearest = vec2i(own.pixel);
    var nearest_depth = 0.0;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let neighbour = vec2i(nearest_sample(vec2u(in_image(vec2i(own.pixel) + vec2i(x, y) * vec2i(own.size)))));
            let color = textureLoad(current, sample_texel(vec2u(neighbour)), 0).rgb;
            least = min(least, color);
            greatest = max(greatest, color);
            let neighbour_depth = textureLoad(depth, neighbour, 0).x;
            nearest = select(nearest, neighbour, neighbour_depth > nearest_depth);
            nearest_depth = max(nearest_depth, neighbour_depth);
        }
    }
    let before = vec2f(own.pixel) + motion(nearest, nearest_depth);
    if all(before >= vec2f(-0.5)) && all(before <= vec2f(frame.size) - 0.5) {
        let blur = saturate(distance(before, vec2f(own.pixel)) / BLURRING_PIXELS);
        let weight = max(mix(FAST_WEIGHT, BLURRED_WEIGHT, blur), params.weight);
        let contrast = brightness(greatest - least);
        let change = max(saturate(4.0 * blur), saturate(ring_lag(vec2i(round(before))) / (RING_NOISE * contrast + 1e-30) - 1.0));
        let kept = clamp(sample_history(before), vec4f(least, brightness(least)), vec4f(greatest, brightness(greatest)));
        textureStore(blended, own.texel, accumulated(kept, textureLoad(current, own.texel, 0).rgb, weight, change, contrast));
    } else {
        start_afresh(own.texel);
    }
}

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

fn blend(texel: vec2u, before: vec3f, weight: f32) {
    let color = before * (1.0 - weight) + textureLoad(current, texel, 0).rgb * weight;
    textureStore(blended, texel, vec4f(color, 1.0));
}

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn average_frames(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    if !own.exists {
        return;
    }
    if params.has_earlier_samples != 0u && was_sample(own.pixel) {
        blend(own.texel, textureLoad(earlier_samples, earlier_sample_texel(own.pixel), 0).rgb, params.weight);
    } else {
        blend(own.texel, textureLoad(history, own.pixel, 0).rgb, params.weight);
    }
}

fn in_image(pixel: vec2i) -> vec2i {
    return clamp(pixel, vec2i(), vec2i(frame.size) - 1);
}

fn catmull_rom_weights(t: f32) -> vec4f {
    let cubic = vec4f(-0.5, 1.5, -1.5, 0.5) * t + vec4f(1.0, -2.5, 2.0, -0.5);
    return (cubic * t + vec4f(-0.5, 0.0, 0.5, 0.0)) * t + vec4f(0.0, 1.0, 0.0, 0.0);
}

// `point` is in pixels from the first one's centre. A bilinear filter would blur more each frame.
fn sample_history(point: vec2f) -> vec3f {
    let first = vec2i(floor(point)) - 1;
    let across = catmull_rom_weights(fract(point.x));
    let down = catmull_rom_weights(fract(point.y));
    var sum = vec3f();
    for (var y = 0; y < 4; y++) {
        for (var x = 0; x < 4; x++) {
            sum += across[x] * down[y] * textureLoad(history, in_image(first + vec2i(x, y)), 0).rgb;
        }
    }
    return sum;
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
        blend(own.texel, vec3f(), 1.0);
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
        let weight = mix(params.weight, BLURRED_WEIGHT, blur);
        blend(own.texel, clamp(sample_history(before), least, greatest), weight);
    } else {
        blend(own.texel, vec3f(), 1.0);
    }
}

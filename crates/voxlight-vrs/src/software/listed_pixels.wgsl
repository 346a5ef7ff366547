import self::THREADS;
import crate::software::BLOCKS;

struct SampleList {
    groups: vec3u,
    count: u32,
    // Each has 14 bits of x, 14 of y, and the code of its cell's rate.
    samples: array<u32>,
}

var<storage> sample_list: SampleList;
var sample_blocks: texture_2d<u32>;
var earlier_sample_blocks: texture_2d<u32>;

fn thread_sample(thread: SampleThread, size: vec2u) -> Sample {
    let index = folded_group(thread.group) * SAMPLE_GROUP + thread.index;
    let word = sample_list.samples[min(index, sample_list.count - 1u)];
    let pixel = vec2u(extractBits(word, 0u, 14u), extractBits(word, 14u, 14u));
    return Sample(index < sample_list.count, pixel, sample_texel(pixel), rate_size(word >> 28u));
}

fn nearest_sample(pixel: vec2u) -> vec2u {
    let cell = block_cell(block_at(sample_blocks, pixel), pixel);
    return cell.origin + select(vec2u(), cell.size, 2u * (pixel - cell.origin) > cell.size);
}

fn cell_size(pixel: vec2u) -> vec2u {
    return block_cell(block_at(sample_blocks, pixel), pixel).size;
}

fn earlier_corners(point: vec2f) -> Corners {
    let pixel = min(vec2u(max(point, vec2f())), textureDimensions(earlier_sample_blocks) * BLOCK - 1u);
    let step = vec2i(rate_size(block_rate(block_at(earlier_sample_blocks, pixel), pixel)));
    return Corners(vec2i(floor(point)) & -step, step);
}

fn was_sample(pixel: vec2u) -> bool {
    return block_has_sample(block_at(earlier_sample_blocks, pixel), pixel);
}

fn sample_texel(pixel: vec2u) -> vec2u {
    return packed_texel(block_at(sample_blocks, pixel), pixel);
}

fn earlier_sample_texel(pixel: vec2u) -> vec2u {
    return packed_texel(block_at(earlier_sample_blocks, pixel), pixel);
}

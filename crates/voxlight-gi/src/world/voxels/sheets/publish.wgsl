// Turns the sums of the dirty cells' surfels into sheets, and gives their room back.

import crate::world::voxels::passes::DIRTY;
import self::SHEET;
import const self::SHEET_THREADS;
import struct self::SheetSums;

var<storage> surfels: array<Surfel>;
var<storage, read_write> surfaces: array<SheetSums>;
var sheets_out: texture_storage_2d<rgba32uint, write>;

fn through_layers(sum: array<u32, 3>, crossings: f32, layers: f32) -> vec3f {
    let mean = vec3f(vec3u(sum[0], sum[1], sum[2])) / (f32(SUM_STEPS) * crossings);
    return pow(max(mean, vec3f(1e-9)), vec3f(layers));
}

fn summed_sheet(sums: SheetSums, all_links: vec2u) -> Sheet {
    if sums.crossings == 0u {
        return Sheet();
    }
    let links = all_links & ~vec2u(sums.opaque[0], sums.opaque[1]);
    let count = f32(count_parts(links));
    let crossings = f32(sums.crossings);
    // Both skins of a pane may cross one link. A few links count twice only for lying on an edge.
    let layers = max(floor(crossings / count + 0.25), 1.0);
    let panes = layers * f32(sums.specular) / (f32(SUM_STEPS) * crossings);
    let diffused = through_layers(sums.diffused, crossings, layers) * count / f32(count_parts(all_links));
    return Sheet(links, through_layers(sums.passed, crossings, layers), panes, diffused);
}

@compute @workgroup_size(SHEET_THREADS)
fn publish_sheets(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = folded_group(group) * SHEET_THREADS + lane;
    if index >= params.surfel_capacity {
        return;
    }
    let surfel = surfels[index];
    if any_part(surfel.links) && cell_is_dirty(surfel.cell) {
        textureStore(sheets_out, sheet_texel(index), pack_sheet(summed_sheet(surfaces[index], surfel.links)));
        surfaces[index] = SheetSums();
    }
}

@compute @workgroup_size(SHEET_THREADS)
fn copy_sheets(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let texel = sheet_texel(folded_group(group) * SHEET_THREADS + lane);
    if texel.y < textureDimensions(sheets).y {
        textureStore(sheets_out, texel, textureLoad(sheets, texel, 0));
    }
}

// Finds where in the voxels each probe's rays start.

import crate::world::trace::RAY;
import self::SETUP;
import voxlight_vrs::EVERY_PIXEL;

var starts_out: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(TILE, TILE)
fn start_probes(@builtin(global_invocation_id) thread: vec3u) {
    let words = probe_words(thread.xy);
    if words.w != 0u {
        let probe = unpack_probe(words);
        let start = start_from_view(params.view.camera + probe.position, probe.normal, toward_viewer(probe.position));
        textureStore(starts_out, thread.xy, vec4u(bitcast<vec3u>(start.point), start.level));
    }
}

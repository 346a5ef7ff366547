// Finds the point whose indirect light each pixel needs beside that of the G-buffer: its first clear
// surface, or else the back of a translucent one.

import crate::scene::ANY_SCENE;
import crate::scene::SIGHT;
import self::QUERY;

var queries_out: texture_storage_2d<rgba32uint, write>;

@compute @workgroup_size(SAMPLE_TILE, SAMPLE_TILE)
fn find_transparent(thread: SampleThread) {
    let own = thread_sample(thread, frame.size);
    if !own.exists {
        return;
    }
    let opaque = textureLoad(visibility, own.pixel, 0).xy;
    let clear = first_clear(sight_at(own.pixel, opaque), own.pixel);
    let seen = select(opaque, clear, clear.x != 0u);
    var words = vec4u();
    if clear.x != 0u || (seen.x != 0u && materials[instances[seen.x - 1u].material].diffuse_transmission.a > 0.0) {
        let surface = visible_surface(own.pixel, own.size, seen);
        words = pack_query(Query(surface.position, select(-surface.face_normal, surface.normal, clear.x != 0u), select(1.0, surface.roughness, clear.x != 0u)));
    }
    textureStore(queries_out, own.texel, words);
}

// Lights each query as a forward shader would. With the scene's buffers too, there would be too many.

import self::QUERY;
import voxlight_gi::GLOSSY;
import const self::TILE;
import struct self::LookUpParams;

var<uniform> params: LookUpParams;
var queries: texture_2d<u32>;
var diffuse_out: texture_storage_2d<rgba16float, write>;
var specular_out: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(TILE, TILE)
fn light_transparent(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= textureDimensions(queries)) {
        return;
    }
    let words = textureLoad(queries, thread.xy, 0);
    var diffuse = vec3f();
    var specular = vec3f();
    if words.w != 0u {
        let query = unpack_query(words);
        let position = params.camera + query.position;
        let to_viewer = normalize(params.eye.xyz - params.eye.w * query.position);
        diffuse = irradiance_seen(position, query.normal, to_viewer);
        if dot(query.normal, to_viewer) > 0.0 {
            specular = glossy_at(position, query.normal, to_viewer, query.roughness);
        }
    }
    textureStore(diffuse_out, thread.xy, vec4f(as_half(diffuse * params.exposure), f32(words.w != 0u)));
    textureStore(specular_out, thread.xy, vec4f(as_half(specular * params.exposure), 1.0));
}

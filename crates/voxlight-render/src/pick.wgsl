import crate::scene::SURFACE;
import struct self::PickParams;
import struct self::Picked;

var<uniform> params: PickParams;
var<storage, read_write> picked: Picked;

@compute @workgroup_size(1)
fn pick() {
    let seen = textureLoad(visibility, params.pixel, 0).xy;
    if seen.x != 0u {
        let surface = visible_surface(params.pixel, vec2u(1u), seen);
        picked = Picked(surface.position, seen.x, surface.face_normal, 0u);
    }
}

// How much of its surroundings, and of each light, a surface can see.
//
// Occlusion is the mean of the rays that escape, as vectors, and their share. Shadows are each light's
// share. They are a filtered probe's `primary` and `secondary`.

import crate::screen::PROBES;
import crate::screen::REPROJECTION;
import struct self::ShadowParams;
import struct self::VisibilityParams;

var<uniform> params: VisibilityParams;

fn has_occlusion() -> bool {
    return params.has_occlusion != 0u;
}

fn has_shadows() -> bool {
    return params.shadow_count != 0u;
}

import crate::world::voxels::sheets::SHEET_SUMS;
import self::FEED;

// No sheet is baked.
fn feed_surfel(surfel: u32, faces: vec2u, baked: BakedSurfel) {
    add_opaque_faces(surfel, faces);
}

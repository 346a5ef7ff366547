import crate::world::voxels::passes::SUMS;
import self::FEED;

fn feed_surfel(surfel: u32, faces: vec2u, baked: BakedSurfel) {
    add_faces(surfel, count_parts(faces) * baked.face_weight, baked.albedo, baked.normal);
}

import crate::world::voxels::passes::SUMS;
import self::FEED;

fn feed_surfel(surfel: u32, faces: vec2u, baked: BakedSurfel) {
    let weight = count_parts(faces) * baked.face_weight;
    add_faces(surfel, weight, baked.albedo, i32(weight) * baked.normal);
    add_lines(surfel, pack_lines(baked.lines));
    if baked.plane != 0 {
        add_plane(surfel, count_parts(faces), baked.plane);
    }
}

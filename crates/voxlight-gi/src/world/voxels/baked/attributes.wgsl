import crate::world::voxels::passes::SUMS;
import self::MERGE;

// Triangles may have split a baked surfel's air, so it can feed several.
fn merge_record(baked: BakedSurfel) {
    var index = cells[2u * baked.cell + (baked.face & 1u)].w;
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        let surfel = surfels[index];
        let faces = count_parts(surfel.links & baked.links);
        if surfel_face(surfel) == baked.face && faces != 0u {
            add_faces(index, faces * baked.face_weight, baked.albedo, baked.normal);
        }
        index = surfel_next(surfel);
    }
}

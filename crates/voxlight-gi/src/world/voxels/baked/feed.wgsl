// Gives the importer's `feed_surfel` the faces that a baked surfel has in each live one. Triangles may
// have split its air, so there can be several.

import crate::world::voxels::passes::CHAINS;
import self::MERGE;

fn merge_record(baked: BakedSurfel) {
    var index = chain_start(cells[2u * baked.cell + (baked.face & 1u)].w);
    for (var i = 0u; i < MAX_CHAIN && index != 0u; i++) {
        let surfel = surfels[index];
        if surfel_face(surfel) == baked.face && any_part(surfel.links & baked.links) {
            feed_surfel(index, surfel.links & baked.links, baked);
        }
        index = surfel_next(surfel);
    }
}

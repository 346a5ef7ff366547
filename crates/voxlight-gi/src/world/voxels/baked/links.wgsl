import crate::world::voxels::passes::BLOCKING;
import self::MERGE;

// A link has a surfel on each side, so one side blocks them all.
fn merge_record(baked: BakedSurfel) {
    let along = vec3u(axis_step(baked.face / 2u)) * (baked.face & 1u);
    block_links(baked.cell, Links(along * baked.links.x, along * baked.links.y), baked.lines.has_wall);
}

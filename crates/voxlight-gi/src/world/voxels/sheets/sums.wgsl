import crate::world::voxels::RECORDS;
import atomic struct self::SheetSums;

var<storage, read_write> surfaces: array<AtomicSheetSums>;

fn add_opaque_faces(surfel: u32, faces: vec2u) {
    atomicOr(&surfaces[surfel].opaque[0], faces.x);
    atomicOr(&surfaces[surfel].opaque[1], faces.y);
}

// The cells and their chains of surfels, once they are built.

import crate::world::voxels::RECORDS;

var<storage> cells: array<vec4u>;
var<storage> surfels: array<Surfel>;

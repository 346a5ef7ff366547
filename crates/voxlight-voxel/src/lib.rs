//! Turns triangles into voxel grids on the GPU.

//! Reads scenes and meshes; reads and writes grids and images.

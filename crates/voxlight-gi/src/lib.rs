//! Real-time global illumination from voxels.

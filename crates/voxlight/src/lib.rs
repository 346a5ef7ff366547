//! Real-time lighting and voxelizing on wgpu, with no ray-tracing hardware.

//! The BRDF terms that voxlight shades with.

//! Meshes, materials, lights, cameras and grids as plain data.
//!
//! The conventions are glTF's: metres, right-handed, +Y up, linear colour. Placements are `f64`, so
//! a scene may lie far from the origin.

mod bounds;
mod camera;
mod grid;
mod light;
mod material;
mod mesh;
mod scene;
pub mod srgb;
mod table;

pub use bounds::Bounds;
pub use camera::{Camera, Projection};
pub use grid::{BitGrid, DistanceGrid, GridLayout, VoxelGrid};
pub use light::{Light, LightKind};
pub use material::{AlphaMode, Image, Material, Texture, Wrap};
pub use mesh::{Mesh, MeshError, triangle_area};
pub use scene::{Instance, Scene};
pub use table::{Precision, Table};

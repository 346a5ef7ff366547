//! Meshes, materials, lights, cameras and grids as plain data.
//!
//! The conventions are glTF's: metres, right-handed, +Y up, linear colour. Placements are `f64`, so
//! a scene may lie far from the origin.

mod band;
mod bounds;
mod camera;
mod grid;
mod light;
mod material;
mod mesh;
mod pose;
mod pose_bounds;
mod scene;
pub mod srgb;
mod table;

pub use band::{BandGrid, Brick};
pub use bounds::Bounds;
pub use camera::{Camera, Projection};
pub use grid::{BitGrid, DistanceGrid, GridLayout, PointDistances, VoxelGrid};
pub use light::{Light, LightKind};
pub use material::{AlphaMode, Filter, Image, Material, SecondUvs, Texture, Wrap};
pub use mesh::{Mesh, MeshError, triangle_area};
pub use pose::{Influences, MorphTarget, Pose, PoseError};
pub use pose_bounds::PoseBounds;
pub use scene::{Instance, Scene};
pub use table::{Precision, Table};

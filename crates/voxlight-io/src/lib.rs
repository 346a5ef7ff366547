//! Reads scenes and meshes; reads and writes grids and images.
//!
//! A file's extension names its format. Every writer fills a temporary file and then renames it,
//! so a failed write leaves the earlier file whole.
//!
//! ```
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("square.obj");
//! voxlight_io::write_bytes(&path, b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")?;
//! let asset = voxlight_io::Asset::load(&path)?;
//! assert_eq!(asset.scene().triangle_count(), 2);
//! # Ok::<(), voxlight_io::Error>(())
//! ```

mod asset;
mod basis;
mod budget;
mod byte_map;
mod container;
mod environment;
mod error;
mod gltf;
mod grid;
mod image;
mod input;
mod mesh;
mod output;
mod points;
mod table;
mod text;

pub use asset::{Asset, LoadOptions, is_mesh_file};
pub use byte_map::{ByteMap, check_byte_map_path, write_byte_map};
pub use environment::{Environment, read_environment};
pub use error::{Cause, Error, Result};
pub use grid::npy::{write_distance_array, write_voxel_array};
pub use grid::{GridFormat, check_band_path, read_voxels, write_distances, write_voxels};
pub use image::{ImageFormat, read_image, write_exr, write_png};
pub use mesh::write::check_mesh_path;
pub use mesh::{scene_from_arrays, scene_from_arrays_near};
pub use output::{Draft, check_output, is_own_mesh, write_bytes};
pub use points::{check_points_path, read_points};
pub use table::{table_precision, write_table};

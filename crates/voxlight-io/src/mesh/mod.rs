//! Plain mesh formats.

mod faces;
mod mtl;
pub(crate) mod obj;
pub(crate) mod off;
pub(crate) mod ply;
pub(crate) mod stl;
pub(crate) mod write;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use voxlight_scene::{Bounds, Material, Mesh, MeshError, Scene, srgb};

use crate::Cause;
use crate::budget::Budget;
use faces::Faces;

/// A mesh as these formats store it: polygons, sRGB colours, and v growing upward.
#[derive(Default)]
struct RawMesh {
    positions: Vec<DVec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
    faces: Faces,
    /// If not empty, the faces index these corners and not the vertices.
    corners: Corners,
}

/// The corners of faces that have colours or texture coordinates of their own.
#[derive(Default)]
struct Corners {
    vertices: Vec<u32>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
}

/// The scene that a mesh file with these contents would give: far from the origin it keeps its
/// precision. `colors` is empty, or has 8-bit sRGB and alpha for each position.
pub fn scene_from_arrays(
    positions: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    colors: &[[u8; 4]],
) -> Result<Scene, Cause> {
    scene_from_arrays_near(positions, triangles, colors, None)
}

/// As [`scene_from_arrays`], with a focus as for [`Asset::load_near`](crate::Asset::load_near).
pub fn scene_from_arrays_near(
    positions: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    colors: &[[u8; 4]],
    focus: Option<Bounds>,
) -> Result<Scene, Cause> {
    let colors = colors.iter().map(|color| Vec4::from(color.map(f32::from)) / 255.0).collect();
    let mesh = RawMesh { positions, colors, faces: triangles.into(), ..RawMesh::default() };
    mesh.into_scene(Material::default(), focus)
}

/// Refuses a mesh that would outgrow its budget. In a packed file a corner may take under a bit.
#[inline]
fn check_size(budget: &Budget, vertices: usize, triangles: usize) -> Result<(), Cause> {
    // A vertex with every attribute, as it is read and as it is kept.
    budget.check(72 * vertices as u64 + 12 * triangles as u64)
}

impl RawMesh {
    /// Checks that there is room for a face of `corners`, which may each become a vertex.
    #[inline]
    fn check_room(&self, budget: &Budget, corners: usize) -> Result<(), Cause> {
        let vertices = self.positions.len() + self.corners.vertices.len();
        check_size(budget, vertices + corners, self.faces.triangle_count() + corners)
    }

    /// Adds a face whose corners are not shared with other faces.
    fn push_separate_face(&mut self, vertices: &[u32]) {
        let first = self.corners.vertices.len() as u32;
        self.corners.vertices.extend(vertices);
        self.faces.push_run(first..first + vertices.len() as u32);
    }

    /// A text that is cut within its last index still matches its counts. That can be so only if
    /// nothing follows the index, and there are vertices enough for another digit.
    fn cut_warning(&self, text: &[u8]) -> Option<String> {
        let word = text.rsplit(|byte| *byte <= b' ').next()?;
        let index: u32 = str::from_utf8(word).ok()?.parse().ok()?;
        let is_short = index > 0 && 10 * u64::from(index) < self.positions.len() as u64;
        is_short.then(|| "its last line has no end, so its last face may be cut short".into())
    }

    fn into_scene(self, material: Material, focus: Option<Bounds>) -> Result<Scene, Cause> {
        let mut scene = Scene::default();
        self.add_to(&mut scene, material, focus)?;
        Ok(scene)
    }

    fn add_to(
        self,
        scene: &mut Scene,
        material: Material,
        focus: Option<Bounds>,
    ) -> Result<(), Cause> {
        let Self { positions, normals, uvs, colors, faces, corners } = self;
        let origin = local_origin(&positions, focus);
        let positions = positions.iter().map(|position| (position - origin).as_vec3()).collect();
        let mut mesh = Mesh { positions, normals, uvs, colors, ..Mesh::default() };
        if !corners.vertices.is_empty() {
            mesh = corners.unshare(&mesh)?;
        }
        mesh.triangles = faces.triangulate(&mesh.positions)?;
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        if mesh.normals.iter().all(|normal| *normal == Vec3::ZERO) {
            mesh.normals = Vec::new();
        }
        // Scanners store the same colours both ways, not one as a tint of the other.
        if material.base_color_texture.is_some() && !mesh.uvs.is_empty() {
            mesh.colors = Vec::new();
        }
        mesh.uvs.iter_mut().for_each(|uv| uv.y = 1.0 - uv.y);
        mesh.colors.par_iter_mut().with_min_len(4096).for_each(|color| {
            let unit = color.max(Vec4::ZERO).min(Vec4::ONE);
            *color = unit.truncate().map(srgb::to_linear).extend(unit.w);
        });
        mesh.validate().map_err(Cause::invalid)?;
        let instance = scene.add(mesh, material);
        scene.instances[instance].transform = DAffine3::from_translation(origin);
        Ok(())
    }
}

impl Corners {
    /// A mesh with a vertex for each corner.
    fn unshare(self, shared: &Mesh) -> Result<Mesh, Cause> {
        fn gather<T: Copy>(values: &[T], own: Vec<T>, vertices: &[u32]) -> Vec<T> {
            let shared = vertices.iter().filter_map(|&vertex| values.get(vertex as usize).copied());
            if own.is_empty() { shared.collect() } else { own }
        }
        check_indices(&self.vertices, shared.positions.len())?;
        Ok(Mesh {
            positions: gather(&shared.positions, Vec::new(), &self.vertices),
            normals: gather(&shared.normals, Vec::new(), &self.vertices),
            uvs: gather(&shared.uvs, self.uvs, &self.vertices),
            colors: gather(&shared.colors, self.colors, &self.vertices),
            ..Mesh::default()
        })
    }
}

pub(crate) fn check_indices(indices: &[u32], vertices: usize) -> Result<(), Cause> {
    match indices.iter().copied().max() {
        Some(index) if index as usize >= vertices => {
            Err(Cause::invalid(MeshError::IndexOutOfRange { index, vertices }))
        }
        _ => Ok(()),
    }
}

/// Zero, unless `f32` would lose over 8 bits to the distance from it of the focus or of the mesh, as
/// with a survey in map coordinates. Then it is the centre of the smaller one.
fn local_origin(positions: &[DVec3], focus: Option<Bounds>) -> DVec3 {
    let size = |bounds: &Bounds| bounds.size().max_element();
    let own = Bounds::around(positions.iter().copied());
    let bounds = focus.filter(|it| !it.is_empty() && size(it) < size(&own)).unwrap_or(own);
    let centre = bounds.centre().min(own.max).max(own.min);
    let far = !own.is_empty() && centre.abs().max_element() > 256.0 * size(&bounds);
    if far { centre } else { DVec3::ZERO }
}

/// Three or four values as a colour for [`scale_to_unit`].
fn color_from(values: &[f64]) -> Option<Vec4> {
    let (&[r, g, b], alpha) = values.split_first_chunk()?;
    Some(glam::dvec4(r, g, b, *alpha.first().unwrap_or(&f64::NAN)).as_vec4())
}

/// These formats do not say whether floats run to 1 or to 255; the greatest value tells. An absent
/// colour or alpha is given as NaN, and becomes 1.
fn scale_to_unit(colors: &mut [Vec4]) {
    let is_byte = |color: &Vec4| color.truncate().cmpge(Vec3::splat(2.0)).any();
    let unit = if colors.iter().any(is_byte) { 255.0 } else { 1.0 };
    for color in colors {
        *color = Vec4::select(color.is_nan_mask(), Vec4::ONE, *color / unit);
    }
}

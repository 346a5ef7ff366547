//! Triangle meshes.

use glam::{DMat3, DVec3, Vec2, Vec3, Vec4};

use crate::{Bounds, Influences, MorphTarget};

/// Indexed triangles, counter-clockwise from the front.
///
/// Each attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Vertex positions.
    pub positions: Vec<Vec3>,
    /// Unit normals. Without them faces are flat.
    pub normals: Vec<Vec3>,
    /// Unit tangents, with the bitangent's sign in `w`.
    pub tangents: Vec<Vec4>,
    /// Texture coordinates, with v growing downward.
    pub uvs: Vec<Vec2>,
    /// Those for the textures in [`SecondUvs`](crate::SecondUvs). Without them, `uvs` serve.
    pub second_uvs: Vec<Vec2>,
    /// Linear colour and alpha, which multiply the material's base colour.
    pub colors: Vec<Vec4>,
    /// Three vertex indices for each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// Its skin. Each set adds up to four joints to every vertex.
    pub influences: Vec<Influences>,
    /// Its blend shapes.
    pub morph_targets: Vec<MorphTarget>,
}

/// Why a [`Mesh`] cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MeshError {
    /// A triangle names a vertex that is not there.
    #[error("a triangle uses vertex {index}, but the mesh has {vertices}")]
    IndexOutOfRange {
        /// The index.
        index: u32,
        /// The number of positions.
        vertices: usize,
    },
    /// The named attribute is neither empty nor as long as the positions.
    #[error("the mesh has a different number of {0} than of positions")]
    AttributeLength(&'static str),
}

/// The area of the triangle with these corners.
#[inline]
pub fn triangle_area(corners: [impl Into<DVec3>; 3]) -> f64 {
    let [a, b, c] = corners.map(Into::into);
    (b - a).cross(c - a).length() / 2.0
}

impl Mesh {
    /// A rectangle `centre ± u ± v` that faces along `u × v`, with the whole texture on it.
    pub fn quad(centre: Vec3, u: Vec3, v: Vec3) -> Self {
        Self {
            positions: vec![centre - u - v, centre + u - v, centre + u + v, centre - u + v],
            uvs: vec![Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO],
            triangles: vec![[0, 1, 2], [0, 2, 3]],
            ..Self::default()
        }
    }

    /// A box between two corners, facing outward.
    pub fn cuboid(min: Vec3, max: Vec3) -> Self {
        let mut mesh = Self::default();
        for axis in 0..3 {
            let [normal, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
            for side in [1.0, -1.0] {
                let face = Self::quad(normal * side, u * side, v);
                let first = mesh.positions.len() as u32;
                let corner = |sign: &Vec3| Vec3::select(sign.cmpgt(Vec3::ZERO), max, min);
                mesh.positions.extend(face.positions.iter().map(corner));
                mesh.uvs.extend(face.uvs);
                mesh.triangles.extend(face.triangles.iter().map(|t| t.map(|i| first + i)));
            }
        }
        mesh
    }

    /// A smooth, closed sphere of `rings` bands of latitude, facing outward.
    pub fn sphere(centre: Vec3, radius: f32, rings: u32) -> Self {
        let rings = rings.max(2);
        let (segments, step) = (2 * rings, std::f32::consts::PI / rings as f32);
        let mut normals = vec![Vec3::Y];
        for ring in 1..rings {
            let (across, y) = (ring as f32 * step).sin_cos();
            let around = (0..segments).map(|segment| Vec2::from_angle(segment as f32 * step));
            normals.extend(around.map(|flat| Vec3::new(across * flat.x, y, across * flat.y)));
        }
        normals.push(Vec3::NEG_Y);
        let vertex = |ring: u32, segment: u32| match ring {
            0 => 0,
            _ if ring == rings => normals.len() as u32 - 1,
            _ => 1 + (ring - 1) * segments + segment % segments,
        };
        let mut triangles = Vec::new();
        for (ring, segment) in (0..rings).flat_map(|r| (0..segments).map(move |s| (r, s))) {
            let [a, b] = [segment, segment + 1].map(|s| vertex(ring, s));
            let [d, c] = [segment, segment + 1].map(|s| vertex(ring + 1, s));
            triangles.extend((a != b).then_some([a, b, c]));
            triangles.extend((c != d).then_some([a, c, d]));
        }
        let positions = normals.iter().map(|&normal| centre + radius * normal).collect();
        Self { positions, normals, triangles, ..Self::default() }
    }

    /// The first set of texture coordinates, or what serves as the second.
    pub fn uv_set(&self, second: bool) -> &[Vec2] {
        if second && !self.second_uvs.is_empty() { &self.second_uvs } else { &self.uvs }
    }

    /// The box around the finite positions.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.positions.iter().map(|position| position.as_dvec3()))
    }

    /// The area of the triangle at `index` once `linear` has transformed it. It is 0 for one that is
    /// not there or not finite.
    pub fn triangle_area(&self, index: usize, linear: &DMat3) -> f64 {
        let area = || {
            let corner = |at: u32| Some(*linear * self.positions.get(at as usize)?.as_dvec3());
            let [a, b, c] = self.triangles.get(index)?.map(corner);
            Some(triangle_area([a?, b?, c?]))
        };
        area().filter(|area| area.is_finite()).unwrap_or(0.0)
    }

    /// Checks the indices and the attributes' lengths.
    pub fn validate(&self) -> Result<(), MeshError> {
        let vertices = self.positions.len();
        let attributes = [
            ("normals", self.normals.len()),
            ("tangents", self.tangents.len()),
            ("texture coordinates", self.uvs.len()),
            ("second texture coordinates", self.second_uvs.len()),
            ("colours", self.colors.len()),
        ];
        let deltas = (self.morph_targets.iter())
            .flat_map(|target| [&target.positions, &target.normals, &target.tangents])
            .map(|deltas| ("morph deltas", deltas.len()));
        let mut attributes = attributes.into_iter().chain(deltas);
        if let Some((name, _)) = attributes.find(|(_, len)| ![0, vertices].contains(len)) {
            return Err(MeshError::AttributeLength(name));
        }
        if self.influences.iter().any(|set| [set.joints.len(), set.weights.len()] != [vertices; 2])
        {
            return Err(MeshError::AttributeLength("joint influences"));
        }
        match self.triangles.as_flattened().iter().max() {
            Some(&index) if index as usize >= vertices => {
                Err(MeshError::IndexOutOfRange { index, vertices })
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangles_area_follows_the_transform_and_a_faulty_one_has_none() {
        let mut mesh = Mesh::quad(Vec3::ONE, Vec3::X, Vec3::Y);
        let stretch = DMat3::from_diagonal(DVec3::new(-2.0, 3.0, 5.0));
        mesh.positions[3].x = f32::INFINITY;
        mesh.triangles.push([0, 1, 4]);
        assert_eq!([0, 1, 2, 3].map(|i| mesh.triangle_area(i, &stretch)), [12.0, 0.0, 0.0, 0.0]);
    }
}

//! Turns a primitive into a mesh.

use glam::{Vec3, Vec4};
use voxlight_scene::{Influences, Mesh, MorphTarget};

use super::accessor::{Accessor, Rows};
use super::buffers::Data;
use super::compression::DracoMesh;
use super::schema::{Attributes, Primitive};
use crate::Cause;
use crate::error::{Locate, fail};
use crate::mesh::check_indices;

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Points and lines have no surface, and the specification skips a primitive without positions.
pub(super) fn has_surface(primitive: &Primitive) -> bool {
    primitive.mode >= TRIANGLES && primitive.attributes.contains_key("POSITION")
}

/// The rest pose with one or two of its sets of texture coordinates.
pub(super) fn read(
    data: &Data,
    primitive: &Primitive,
    (first_uvs, second_uvs): (u32, Option<u32>),
) -> Result<Mesh, Cause> {
    let draco = primitive.extensions.draco.as_ref();
    let draco = draco.map(|extension| DracoMesh::decode(data, extension)).transpose()?;
    let attributes = &primitive.attributes;
    let mut vertices = Vertices { data, draco: draco.as_ref(), attributes, count: 0, rows: None };
    let count = vertices.open("POSITION")?.map_or(0, |positions| positions.count);
    let (indices, mode) = match (&draco, primitive.indices) {
        (Some(draco), _) => (draco.indices(), TRIANGLES),
        (None, Some(index)) => {
            (Accessor::open(data, index)?.indices(&data.budget)?, primitive.mode)
        }
        (None, None) => {
            data.budget.spend(count, size_of::<u32>())?;
            ((0..count as u32).collect(), primitive.mode)
        }
    };
    check_indices(&indices, count)?;
    data.budget.spend(indices.len(), if mode == TRIANGLES { 4 } else { 12 })?;
    let mut triangles = assemble(&indices, mode)?;
    // Many primitives may share one large vertex array; each then keeps only its own part.
    let rows = (indices.len() < count).then(|| compact(indices, &mut triangles));
    (vertices.count, vertices.rows) = (count, rows.as_deref());

    let uvs = |set: u32| vertices.read(&format!("TEXCOORD_{set}"));
    let mut mesh = Mesh {
        positions: vertices.read("POSITION")?,
        normals: vertices.read("NORMAL")?,
        tangents: vertices.read("TANGENT")?,
        uvs: uvs(first_uvs)?,
        second_uvs: second_uvs.map(uvs).transpose()?.unwrap_or_default(),
        colors: vertices.colors()?,
        triangles,
        influences: vertices.influences()?,
        morph_targets: Vec::new(),
    };
    mesh.normalize_directions();
    let target = |attributes| {
        let offsets = Vertices { attributes, draco: None, ..vertices };
        Ok(MorphTarget {
            positions: offsets.read("POSITION")?,
            normals: offsets.read("NORMAL")?,
            tangents: offsets.read("TANGENT")?,
        })
    };
    mesh.morph_targets = primitive.targets.iter().map(target).collect::<Result<_, Cause>>()?;
    Ok(mesh)
}

fn assemble(indices: &[u32], mode: u32) -> Result<Vec<[u32; 3]>, Cause> {
    let triples = indices.array_windows();
    Ok(match mode {
        TRIANGLES => indices.as_chunks().0.to_vec(),
        TRIANGLE_STRIP => (triples.enumerate())
            .map(|(i, &[a, b, c])| if i % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        TRIANGLE_FAN => triples.map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => fail!(Invalid, "{mode} is not a primitive mode"),
    })
}

/// Renumbers the vertices in use from 0, and returns their old numbers.
fn compact(mut used: Vec<u32>, triangles: &mut [[u32; 3]]) -> Vec<u32> {
    used.sort_unstable();
    used.dedup();
    for index in triangles.as_flattened_mut() {
        *index = used.partition_point(|old| old < index) as u32;
    }
    used
}

/// A set of vertex attributes, each with `count` elements.
#[derive(Clone, Copy)]
struct Vertices<'a> {
    data: &'a Data<'a>,
    draco: Option<&'a DracoMesh<'a>>,
    attributes: &'a Attributes,
    count: usize,
    rows: Rows<'a>,
}

impl<'a> Vertices<'a> {
    fn open(&self, name: &str) -> Result<Option<Accessor<'a>>, Cause> {
        let Some(&index) = self.attributes.get(name) else { return Ok(None) };
        match self.draco.map(|draco| draco.attribute(self.data, name, index)).transpose()? {
            Some(Some(decoded)) => Ok(Some(decoded)),
            _ => Accessor::open(self.data, index).map(Some),
        }
    }

    /// An attribute, or nothing if it is absent.
    fn read<const N: usize, T: From<[f32; N]>>(&self, name: &str) -> Result<Vec<T>, Cause> {
        let Some(accessor) = self.open(name)? else { return Ok(Vec::new()) };
        if accessor.count != self.count {
            fail!(Invalid, "{name} has {} elements for {} vertices", accessor.count, self.count);
        }
        accessor.read(self.rows, &self.data.budget).within(name)
    }

    fn colors(&self) -> Result<Vec<Vec4>, Cause> {
        if self.open("COLOR_0")?.is_some_and(|colors| colors.width() == 3) {
            let colors: Vec<Vec3> = self.read("COLOR_0")?;
            return Ok(colors.iter().map(|color| color.extend(1.0)).collect());
        }
        self.read("COLOR_0")
    }

    fn influences(&self) -> Result<Vec<Influences>, Cause> {
        let mut sets = Vec::new();
        loop {
            let joints: Vec<Vec4> = self.read(&format!("JOINTS_{}", sets.len()))?;
            let weights: Vec<Vec4> = self.read(&format!("WEIGHTS_{}", sets.len()))?;
            if joints.is_empty() || weights.is_empty() {
                return Ok(sets);
            }
            let joints = joints.iter().map(|joints| joints.as_u16vec4().into()).collect();
            sets.push(Influences { joints, weights });
        }
    }
}

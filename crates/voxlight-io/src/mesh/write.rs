//! Writes a scene's triangles, with no materials or attributes.

use std::io::Write;
use std::path::Path;

use bytemuck::{bytes_of, cast_slice};
use glam::{DVec3, Vec3};
use serde_json::json;
use voxlight_scene::{Bounds, Scene};

use crate::container::glb;
use crate::error::{Locate, fail};
use crate::output::{Draft, GENERATOR, Output};
use crate::{Cause, Result, input};

type Writer = fn(&mut Output, &Flat) -> Result<(), Cause>;

const WRITERS: &[(&str, Writer)] =
    &[("obj", write_obj), ("ply", write_ply), ("stl", write_stl), ("glb", write_glb)];

/// Every instance as one mesh.
#[derive(Default)]
struct Flat {
    positions: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

/// Refuses a name that [`Draft::mesh`] has no format for.
pub fn check_mesh_path(path: impl AsRef<Path>) -> Result<()> {
    input::format_of(path.as_ref(), WRITERS).map(drop).in_file(path.as_ref())
}

impl Draft {
    /// A scene's triangles as `.obj`, `.ply`, `.stl` or `.glb`.
    pub fn mesh(path: impl AsRef<Path>, scene: &Scene) -> Result<Self> {
        let write = input::format_of(path.as_ref(), WRITERS).in_file(path.as_ref())?;
        Self::new(path.as_ref(), |output| write(output, &Flat::new(scene)?))
    }
}

impl Flat {
    fn new(scene: &Scene) -> Result<Self, Cause> {
        scene.meshes.iter().try_for_each(|mesh| mesh.validate()).map_err(Cause::invalid)?;
        if scene.dangling_instance().is_some() || scene.triangle_count() == 0 {
            fail!(Invalid, "there are no triangles to write");
        }
        let mut flat = Self::default();
        for (index, instance) in scene.instances.iter().enumerate() {
            let (mesh, first) = (scene.posed_mesh(index), flat.positions.len() as u32);
            if flat.positions.len() + mesh.positions.len() > i32::MAX as usize {
                fail!(TooLarge, "a mesh file holds at most 2³¹ vertices");
            }
            let place = |&position: &Vec3| instance.transform.transform_point3(position.into());
            flat.positions.extend(mesh.positions.iter().map(place));
            let is_mirrored = instance.transform.matrix3.determinant() < 0.0;
            let turn = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            flat.triangles.extend(mesh.triangles.iter().map(|it| turn(it).map(|own| first + own)));
        }
        Ok(flat)
    }

    /// Whether single precision keeps the ends of every edge well apart.
    fn fits_f32(&self) -> bool {
        self.triangles.iter().all(|triangle| {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            let rounding = a.abs().max_element() * f64::from(f32::EPSILON);
            [a - b, b - c, c - a].iter().all(|edge| edge.abs().max_element() > rounding)
        })
    }
}

fn write_obj(output: &mut Output, mesh: &Flat) -> Result<(), Cause> {
    writeln!(output, "# {GENERATOR}")?;
    let fits_f32 = mesh.fits_f32();
    for &DVec3 { x, y, z } in &mesh.positions {
        match fits_f32 {
            true => writeln!(output, "v {} {} {}", x as f32, y as f32, z as f32)?,
            false => writeln!(output, "v {x} {y} {z}")?,
        }
    }
    for [a, b, c] in &mesh.triangles {
        writeln!(output, "f {} {} {}", a + 1, b + 1, c + 1)?;
    }
    Ok(())
}

fn write_ply(output: &mut Output, mesh: &Flat) -> Result<(), Cause> {
    let fits_f32 = mesh.fits_f32();
    let scalar = if fits_f32 { "float" } else { "double" };
    writeln!(output, "ply\nformat binary_little_endian 1.0\ncomment {GENERATOR}")?;
    writeln!(output, "element vertex {}", mesh.positions.len())?;
    ["x", "y", "z"].iter().try_for_each(|axis| writeln!(output, "property {scalar} {axis}"))?;
    writeln!(output, "element face {}", mesh.triangles.len())?;
    writeln!(output, "property list uchar int vertex_indices\nend_header")?;
    match fits_f32 {
        true => {
            mesh.positions.iter().try_for_each(|it| output.write_all(bytes_of(&it.as_vec3())))?
        }
        false => output.write_all(cast_slice(&mesh.positions))?,
    }
    for triangle in &mesh.triangles {
        output.write_all(&[3])?;
        output.write_all(bytes_of(triangle))?;
    }
    Ok(())
}

fn write_stl(output: &mut Output, mesh: &Flat) -> Result<(), Cause> {
    if !mesh.fits_f32() {
        fail!(TooLarge, "the mesh is too far from the origin for .stl; use .ply, .obj or .glb");
    }
    let Ok(count) = u32::try_from(mesh.triangles.len()) else {
        fail!(TooLarge, ".stl holds at most 2³² triangles");
    };
    write!(output, "{GENERATOR:80}")?;
    output.write_all(&count.to_le_bytes())?;
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        let facet = [(b - a).cross(c - a).normalize_or_zero(), a, b, c].map(|it| it.as_vec3());
        output.write_all(bytes_of(&facet))?;
        output.write_all(&[0; 2])?;
    }
    Ok(())
}

/// A mesh that is far from the origin is stored about its centre.
fn write_glb(output: &mut Output, mesh: &Flat) -> Result<(), Cause> {
    let bounds = Bounds::around(mesh.positions.iter().copied());
    let centre = if mesh.fits_f32() { DVec3::ZERO } else { bounds.centre() };
    let stored = |position: DVec3| (position - centre).as_vec3();
    let [vertex_bytes, index_bytes] =
        [mesh.positions.len(), mesh.triangles.len()].map(|it| 12 * it);
    let document = json!({
        "asset": { "version": "2.0", "generator": GENERATOR },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "translation": centre.to_array() }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        "accessors": [
            {
                "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": mesh.positions.len(),
                "min": stored(bounds.min).to_array(), "max": stored(bounds.max).to_array(),
            },
            { "bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": index_bytes / 4 },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": vertex_bytes, "target": 34962 },
            { "buffer": 0, "byteOffset": vertex_bytes, "byteLength": index_bytes, "target": 34963 },
        ],
        "buffers": [{ "byteLength": vertex_bytes + index_bytes }],
    });
    glb::write_header(output, &document, (vertex_bytes + index_bytes) as u64)?;
    mesh.positions.iter().try_for_each(|&it| output.write_all(bytes_of(&stored(it))))?;
    Ok(output.write_all(cast_slice(&mesh.triangles))?)
}

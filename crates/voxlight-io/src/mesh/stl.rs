//! STL, binary and text. Stored normals are ignored: the order of the corners gives the front.

use glam::Vec3;
use voxlight_scene::{Material, Mesh, Scene};

use super::RawMesh;
use crate::Cause;
use crate::asset::Loader;
use crate::error::fail;
use crate::text::Text;

const HEADER_SIZE: usize = 84;
const FACET_SIZE: usize = 50;

pub(crate) fn read(bytes: &[u8], loader: &Loader) -> Result<Scene, Cause> {
    // A binary header may start with "solid" too. But the top byte of its count is below any
    // text's, for it would take 150 million triangles to reach a tab.
    match bytes.split_first_chunk::<HEADER_SIZE>() {
        Some((&[.., a, b, c, top], facets)) if top < b'\t' && !bytes.starts_with(b"\xff\xfe") => {
            read_binary(u32::from_le_bytes([a, b, c, top]), facets)
        }
        _ => Text::parse(bytes, read_text)?.into_scene(Material::default(), loader.focus),
    }
}

fn read_binary(count: u32, facets: &[u8]) -> Result<Scene, Cause> {
    let (facets, _padding) = facets.as_chunks::<FACET_SIZE>();
    // A writer that streams its facets may never go back to count them.
    let count = if count == 0 { facets.len() as u32 } else { count };
    if facets.len() != count as usize {
        let found = facets.len();
        fail!(Invalid, "the file is truncated or miscounted: it has {found} of {count} triangles");
    }
    let corners = |facet: &[u8; FACET_SIZE]| {
        let words: [[u32; 3]; 3] = bytemuck::pod_read_unaligned(&facet[12..48]);
        words.map(|corner| Vec3::from(corner.map(|word| f32::from_bits(u32::from_le(word)))))
    };
    let positions = facets.iter().map(corners).collect::<Vec<_>>().into_flattened();
    let triangles = (0..count).map(|facet| [0, 1, 2].map(|corner| 3 * facet + corner)).collect();
    let mut scene = Scene::default();
    scene.add(Mesh { positions, triangles, ..Mesh::default() }, Material::default());
    Ok(scene)
}

fn read_text(text: &mut Text) -> Result<RawMesh, Cause> {
    let mut mesh = RawMesh::default();
    let (mut first, mut ended) = (0, false);
    while text.seek_word() {
        let word = text.word();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        ended = is("endsolid") || is("end") && text.word().eq_ignore_ascii_case(b"solid");
        if is("vertex") {
            mesh.positions.push(text.numbers()?.into());
        } else if is("endloop") {
            let end = mesh.positions.len() as u32;
            if end - first < 3 {
                fail!(Invalid, "a facet has fewer than three vertices");
            }
            mesh.faces.push_run(std::mem::replace(&mut first, end)..end);
        } else if is("solid") || ended {
            text.skip_line();
        }
    }
    if !ended {
        return Err(text.expected("\"endsolid\""));
    }
    Ok(mesh)
}

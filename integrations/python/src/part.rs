//! The arrays of a mesh with one material.

use numpy::{Element, PyReadonlyArray2};
use pyo3::prelude::*;
use voxlight::glam::{DVec3, UVec2, Vec2, Vec4};
use voxlight::io::scene_from_arrays_near;
use voxlight::scene::{AlphaMode, Bounds, Image, Material, Scene, Texture};

use crate::arrays::rows;
use crate::device::detached;
use crate::error::{Result, invalid};

/// `_look.py` describes the fields.
#[derive(FromPyObject)]
pub struct Part<'py>(PyReadonlyArray2<'py, f64>, PyReadonlyArray2<'py, i64>, Look<'py>);

#[derive(FromPyObject)]
struct Look<'py> {
    srgb_colors: Option<PyReadonlyArray2<'py, u8>>,
    linear_colors: Option<PyReadonlyArray2<'py, f32>>,
    uvs: Option<PyReadonlyArray2<'py, f32>>,
    texels: Option<PyReadonlyArray2<'py, u8>>,
    texture_size: [u32; 2],
    base_color: [f32; 4],
    alpha_cutoff: Option<f32>,
    is_blended: bool,
}

impl Part<'_> {
    pub fn scene(&self, py: Python<'_>, focus: Option<Bounds>) -> Result<Scene> {
        let Self(vertices, faces, look) = self;
        let (vertices, faces) =
            (rows::<_, 3>("vertices", vertices)?, rows::<_, 3>("faces", faces)?);
        let srgb_colors = any_rows("colors", &look.srgb_colors)?;
        let linear_colors = any_rows::<_, 4>("colors", &look.linear_colors)?;
        let (uvs, material) = (any_rows::<_, 2>("uvs", &look.uvs)?, look.material()?);
        detached(py, || {
            if let Some(index) = faces.as_flattened().iter().find(|&&it| u32::try_from(it).is_err())
            {
                return Err(invalid(format!(
                    "a triangle uses vertex {index}, which is out of range"
                )));
            }
            let positions = vertices.iter().copied().map(DVec3::from).collect();
            let triangles = faces.iter().map(|face| face.map(|index| index as u32)).collect();
            let mut scene = scene_from_arrays_near(positions, triangles, srgb_colors, focus)
                .map_err(invalid)?;
            let mesh = &mut scene.meshes[0];
            mesh.colors.extend(linear_colors.iter().copied().map(Vec4::from));
            mesh.uvs.extend(uvs.iter().copied().map(Vec2::from));
            scene.materials[0] = material;
            Ok(scene)
        })
    }
}

impl Look<'_> {
    fn material(&self) -> Result<Material> {
        let (size, texels) = (UVec2::from(self.texture_size), any_rows("texels", &self.texels)?);
        let texture = || Texture::new(Image { size, texels: texels.to_vec() });
        let uncut = if self.is_blended { AlphaMode::Blend } else { AlphaMode::Opaque };
        Ok(Material {
            base_color: self.base_color.into(),
            base_color_texture: (!texels.is_empty()).then(texture),
            alpha_mode: self.alpha_cutoff.map_or(uncut, AlphaMode::Mask),
            ..Material::default()
        })
    }
}

fn any_rows<'a, T: Element, const N: usize>(
    what: &str,
    array: &'a Option<PyReadonlyArray2<'_, T>>,
) -> Result<&'a [[T; N]]> {
    array.as_ref().map_or(Ok(&[]), |array| rows(what, array))
}

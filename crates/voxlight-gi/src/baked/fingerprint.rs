//! A checksum of all that baked voxels depend on. Stored files hold it, so it may never change.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{bytes_of, cast_slice};
use crc32fast::{Hasher, hash};
use voxlight_scene::{AlphaMode, Material, Mesh, Scene};

/// `None` if the scene lacks one of the instances, or a part of one.
pub(crate) fn fingerprint(scene: &Scene, instances: &[u32]) -> Option<u32> {
    let (mut meshes, mut images) = (HashMap::new(), HashMap::new());
    let mut all = Hasher::new();
    for &index in instances {
        let instance = scene.instances.get(index as usize)?;
        let (mesh, material) =
            (scene.meshes.get(instance.mesh)?, scene.materials.get(instance.material)?);
        all.update(bytes_of(&match scene.poses.get(&(index as usize)) {
            Some(pose) => of_mesh(&mesh.posed(pose)),
            None => *meshes.entry(instance.mesh).or_insert_with(|| of_mesh(mesh)),
        }));
        all.update(bytes_of(&instance.transform.matrix3.as_mat3()));
        all.update(bytes_of(&instance.transform.translation));
        all.update(bytes_of(&factors(material)));
        if let Some(texture) = &material.base_color_texture {
            let image = images.entry(Arc::as_ptr(&texture.image));
            all.update(bytes_of(
                image.or_insert_with(|| hash(texture.image.texels.as_flattened())),
            ));
            all.update(bytes_of(&texture.transform.to_cols_array()));
        }
    }
    Some(all.finalize())
}

fn of_mesh(mesh: &Mesh) -> u32 {
    let parts: [&[u8]; 4] = [
        cast_slice(&mesh.positions),
        cast_slice(&mesh.uvs),
        cast_slice(&mesh.colors),
        cast_slice(&mesh.triangles),
    ];
    hash(bytes_of(&parts.map(hash)))
}

fn factors(material: &Material) -> [f32; 6] {
    let cutoff = match material.alpha_mode {
        AlphaMode::Opaque => 0.0,
        AlphaMode::Mask(cutoff) => cutoff,
        AlphaMode::Blend => -1.0,
    };
    let [r, g, b, a] = material.base_color.to_array();
    [r, g, b, a, cutoff, material.emission.max_element()]
}

//! Brings the light into Bevy's own shaders, so that materials need no change.
//!
//! Bevy has no hook for this. A few calls are written into its shaders as they load, and the light
//! reaches them in a binding that every view has. For a camera without it, they change nothing.

mod binding;

use bevy::prelude::*;
use bevy::shader::{Source, load_shader_library};

pub(crate) fn plugin(app: &mut App) {
    load_shader_library!(app, "published.wgsl");
    load_shader_library!(app, "receive.wgsl");
    load_shader_library!(app, "roughness.wgsl");
    app.add_plugins(binding::plugin).add_systems(Last, patch_shaders);
}

struct Patch {
    path: &'static str,
    import: &'static str,
    /// Text that is in the shader once, and what to put before it.
    insertions: &'static [(&'static str, &'static str)],
}

static PATCHES: [Patch; 2] = [
    Patch {
        path: "bevy_pbr/render/pbr_functions.wgsl",
        import: "#import bevy_voxlight::receive\n",
        insertions: &[
            ("var direct_light:", "let voxel_light = receive::arriving(in);\n"),
            // Light through a leaf is taken to be like that on its near side.
            (
                "ambient::ambient_light(diffuse_transmissive_lobe_world_position",
                "voxel_light.diffuse * diffuse_transmissive_color + voxel_light.left_to_bevy * ",
            ),
            ("transmitted_environment_light.diffuse", "voxel_light.left_to_bevy * "),
            (
                "var specular_transmitted_environment_light",
                "indirect_light = indirect_light * voxel_light.left_to_bevy \
                 + receive::reflected(voxel_light, in, diffuse_color, F0, F_ab);\n",
            ),
        ],
    },
    Patch {
        path: "bevy_pbr/render/pbr_prepass.wgsl",
        import: "#import bevy_voxlight::roughness\n",
        insertions: &[(
            "#endif // NORMAL_PREPASS",
            "#ifndef MESHLET_MESH_MATERIAL_PASS\n\
             out.normal.a = roughness::roughness_class(in);\n\
             #endif\n",
        )],
    },
];

impl Patch {
    /// The text that it did not find once, on failure.
    fn apply(&self, source: &str) -> Result<String, &'static str> {
        let mut patched = [self.import, source].concat();
        for &(anchor, text) in self.insertions {
            let [(place, _)] = Vec::from_iter(patched.match_indices(anchor))[..] else {
                return Err(anchor);
            };
            patched.insert_str(place, text);
        }
        Ok(patched)
    }
}

/// It runs between a shader's event and its extraction, so the renderer never sees the plain one.
fn patch_shaders(
    mut events: MessageReader<AssetEvent<Shader>>,
    mut shaders: ResMut<Assets<Shader>>,
) {
    for event in events.read() {
        let (AssetEvent::Added { id } | AssetEvent::Modified { id }) = *event else { continue };
        let Some(shader) = shaders.get_mut_untracked(id) else { continue };
        let patch = PATCHES.iter().find(|patch| shader.path.ends_with(patch.path));
        let (Some(patch), Source::Wgsl(source)) = (patch, &shader.source) else { continue };
        if source.starts_with(patch.import) {
            continue;
        }
        match patch.apply(source) {
            Ok(source) => {
                let Shader { source, imports, .. } = Shader::from_wgsl(source, shader.path.clone());
                (shader.source, shader.imports) = (source, imports);
            }
            Err(anchor) => {
                error!("{} is not Bevy 0.19's, so light cannot reach it: no `{anchor}`", patch.path)
            }
        }
    }
}

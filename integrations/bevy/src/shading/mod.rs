//! Brings the light into Bevy's own shaders, so that materials need no change.
//!
//! Bevy has no hook for this. A few calls are written into its shaders as they load, and the light
//! reaches them in a binding that every view has. For a camera without it, they change nothing.

mod binding;

use bevy::prelude::*;
use bevy::shader::{Source, load_shader_library};

use crate::Unsupported;

pub(crate) fn plugin(app: &mut App) {
    load_shader_library!(app, "froxels.wgsl");
    load_shader_library!(app, "published.wgsl");
    load_shader_library!(app, "receive.wgsl");
    load_shader_library!(app, "roughness.wgsl");
    // Kernels import this file too, and they have no preprocessor.
    let layout = concat!(
        "#define_import_path bevy_voxlight::froxel_layout\n",
        include_str!("froxel_layout.wgsl")
    );
    let layout =
        app.world_mut().add_asset(Shader::from_wgsl(layout, "bevy_voxlight/froxel_layout.wgsl"));
    app.insert_resource(FroxelLayout { _kept: layout })
        .add_plugins(binding::plugin)
        .add_systems(Last, patch_shaders.run_if(not(resource_exists::<Unsupported>)));
}

#[derive(Resource)]
struct FroxelLayout {
    _kept: Handle<Shader>,
}

struct Patch {
    path: &'static str,
    import: &'static str,
    /// Text that is in the shader once, and what to put before it.
    insertions: &'static [(&'static str, &'static str)],
}

static PATCHES: [Patch; 3] = [
    Patch {
        path: "bevy_pbr/render/pbr_functions.wgsl",
        import: "#import bevy_voxlight::receive\n",
        insertions: &[
            ("var direct_light:", "var voxel_light = receive::arriving(in);\n"),
            (
                "ambient::ambient_light(diffuse_transmissive_lobe_world_position",
                "voxel_light.behind * diffuse_transmissive_color + voxel_light.left_to_bevy * ",
            ),
            ("transmitted_environment_light.diffuse", "voxel_light.left_to_bevy * "),
            (
                "transmitted_environment_light.specular",
                "max(vec3f(voxel_light.left_to_bevy), \
                 receive::openness(voxel_light.behind, transmitted_environment_light.diffuse)) * ",
            ),
            (
                "var specular_transmitted_environment_light",
                "\n#ifdef ENVIRONMENT_MAP\n\
                 voxel_light = receive::sharpened(voxel_light, lighting_input.layers[LAYER_BASE], \
                 &clusterable_object_index_ranges, in.world_position.xyz);\n\
                 #endif\n\
                 indirect_light = indirect_light * voxel_light.left_to_bevy \
                 + receive::reflected(voxel_light, in, diffuse_color, F0, F_ab);\n",
            ),
            (
                "\n\n#ifdef DISTANCE_FOG\n    // fog",
                "\n#ifndef PREPASS_PIPELINE\n\
                 output_color = receive::fogged(pbr_input, output_color);\n\
                 #endif",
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
    // Glass that also blends is drawn with the light bound, and Bevy has no picture for it to show.
    Patch {
        path: "bevy_pbr/transmission/transmission.wgsl",
        import: "#import bevy_voxlight::receive\n",
        insertions: &[(
            "background_color = vec4(background_color.rgb / ",
            "background_color = select(background_color, vec4f(), receive::has_planes());\n",
        )],
    },
];

impl Patch {
    /// The text that it did not find once, on failure.
    fn apply(&self, source: &str) -> Result<String, &'static str> {
        let mut patched = [self.import, &source.replace("\r\n", "\n")].concat();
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
    mut commands: Commands,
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
                error!(
                    "voxlight is off, and Bevy's ambient light stays: {} is not that of Bevy \
                     0.19.1, as it lacks {anchor:?}",
                    patch.path
                );
                commands.insert_resource(Unsupported);
            }
        }
    }
}

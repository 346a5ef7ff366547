#define_import_path bevy_voxlight::roughness

#ifdef NORMAL_PREPASS
#ifndef MESHLET_MESH_MATERIAL_PASS
#import bevy_pbr::{mesh_bindings::mesh, pbr_bindings, pbr_types, prepass_io::VertexOutput}
#import bevy_render::bindless::{bindless_samplers_filtering, bindless_textures_2d}

// A forward prepass has no roughness, but its normals have two bits of alpha to spare. They take one
// of the four classes in `prepass.wgsl`. The last, which other materials write too, is matt.
fn roughness_class(in: VertexOutput) -> f32 {
#ifdef BINDLESS
    let indices = pbr_bindings::material_indices[mesh[in.instance_index].material_and_lightmap_bind_group_slot & 0xffffu];
    let material = pbr_bindings::material_array[indices.material];
#else
    let material = pbr_bindings::material;
#endif
    var roughness = material.perceptual_roughness;
#ifdef VERTEX_UVS_A
    if (material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_METALLIC_ROUGHNESS_TEXTURE_BIT) != 0u {
        let uv = (material.uv_transform * vec3f(in.uv, 1.0)).xy;
#ifdef BINDLESS
        roughness *= textureSample(bindless_textures_2d[indices.metallic_roughness_texture], bindless_samplers_filtering[indices.metallic_roughness_sampler], uv).g;
#else
        roughness *= textureSample(pbr_bindings::metallic_roughness_texture, pbr_bindings::metallic_roughness_sampler, uv).g;
#endif
    }
#endif
    let has_lobe = material.metallic > 0.0 || any(material.reflectance > vec3f());
    return select(1.0, dot(step(vec3f(0.17, 0.37, 0.7), vec3f(roughness)), vec3f(1.0 / 3.0)), has_lobe);
}
#endif
#endif

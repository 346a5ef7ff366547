// Uses the C interface as a tool and as an engine would. scripts/check-unity builds and runs it.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "voxlight.h"

#define CHECK(claim) \
    ((claim) ? (void)0 : (fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #claim, vx_last_error()), exit(1)))
#define OK(call) CHECK((call) == VX_STATUS_OK)
#define REFUSED(call, words) CHECK((call) == VX_STATUS_INVALID && strstr(vx_last_error(), words))

static const VxVec3 CORNERS[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
static const uint32_t FACES[] = {0, 2, 1, 2, 3, 1, 4, 5, 6, 6, 5, 7, 0, 1, 4, 4, 1, 5,
                                 2, 6, 3, 6, 7, 3, 0, 4, 2, 4, 6, 2, 1, 3, 5, 5, 3, 7};
static const VxMesh CUBE = {.positions = CORNERS, .vertex_count = 8, .indices = FACES, .index_count = 36};
static const VxTransform IDENTITY = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

static const void *array(const VxJob *job, VxArray which, size_t expected) {
    const void *items;
    size_t count;
    OK(vx_job_array(job, which, &items, &count));
    CHECK(count == expected);
    return items;
}

static void bakes_on_its_own_device(void) {
    VxScene *scene;
    VxMaterial grey;
    uint32_t mesh, material, instance;
    OK(vx_scene_create(&scene));
    OK(vx_material_default(&grey));
    OK(vx_scene_add_mesh(scene, &CUBE, &mesh));
    OK(vx_scene_add_material(scene, &grey, NULL, NULL, &material));
    OK(vx_scene_add_instance(scene, mesh, material, &IDENTITY, &instance));

    VxDevice *device;
    VxJob *job;
    OK(vx_device_open(&device));
    VxGridOptions options = {.resolution = 10, .padding = 1, .fill = VX_FILL_INSIDE};
    OK(vx_device_voxelize(device, scene, &options, &job));
    VxGridLayout layout;
    OK(vx_job_layout(job, &layout));
    CHECK(layout.dims.x == 12 && fabs(layout.origin.y + 0.1) < 1e-9);
    const uint32_t *rows = array(job, VX_ARRAY_OCCUPANCY, 12 * 12);
    for (int row = 0; row < 12 * 12; row++) {
        bool padding = row % 12 == 0 || row % 12 == 11 || row / 12 == 0 || row / 12 == 11;
        CHECK(rows[row] == (padding ? 0 : 0x7fe));
    }
    vx_job_destroy(job);

    OK(vx_device_distance(device, scene, &options, &job));
    const float *distances = array(job, VX_ARRAY_DISTANCES, 12 * 12 * 12);
    const float *middle_row = distances + (5 * 12 + 5) * 12;
    CHECK(fabs(middle_row[0] - 0.05) < 1e-3 && fabs(middle_row[2] + 0.15) < 1e-3);
    vx_job_destroy(job);

    VxRecipe recipe = {VX_TABLE_KIND_DFG, 16, VX_PRECISION_FLOAT};
    OK(vx_device_table(device, &recipe, &job));
    // A nearly smooth surface that is seen head on reflects f0 and nothing else.
    const VxVec4 *texels = array(job, VX_ARRAY_TEXELS, 16 * 16);
    CHECK(fabs(texels[15].x - 1) < 0.01 && texels[15].y < 0.01);
    vx_job_destroy(job);

    options.resolution = 100000;
    REFUSED(vx_device_voxelize(device, scene, &options, &job), "limits");
    vx_device_destroy(device);
    vx_scene_destroy(scene);
}

// What an engine keeps for each resource number. This one runs nothing, and only checks each command.
static bool live[1024];

static void check_dispatch(VxContext *context, const VxCommandList *list, const VxCommand *command) {
    VxKernel kernel;
    OK(vx_kernel_describe(command->kernel, &kernel));
    CHECK(strstr(kernel.hlsl, kernel.hlsl_entry) && strstr(kernel.wgsl, kernel.wgsl_entry));
    for (size_t i = 0; i < kernel.slot_count; i++) {
        VxSlotKind kind = kernel.slots[i].kind;
        uint32_t number = list->bindings[command->start + i].resource;
        if (kind == VX_SLOT_KIND_CONSTANTS || kind == VX_SLOT_KIND_SAMPLER) continue;
        VxResource resource;
        OK(vx_context_describe(context, number, &resource));
        bool wants_buffer = kind == VX_SLOT_KIND_BUFFER || kind == VX_SLOT_KIND_WRITABLE_BUFFER;
        CHECK(live[number] && wants_buffer == (resource.kind == VX_RESOURCE_KIND_BUFFER));
    }
}

// Returns the number of dispatches.
static int run(VxContext *context) {
    static const uint8_t zeros[64];
    VxCommandList list;
    int dispatches = 0;
    OK(vx_context_take(context, &list));
    for (const VxCommand *command = list.commands; command < list.commands + list.count; command++) {
        CHECK(command->resource < sizeof live);
        bool *exists = &live[command->resource];
        CHECK(command->resource == 0 || *exists == (command->kind != VX_COMMAND_KIND_CREATE));
        switch (command->kind) {
        case VX_COMMAND_KIND_CREATE:
        case VX_COMMAND_KIND_FREE:
            *exists = !*exists;
            break;
        case VX_COMMAND_KIND_READ:
            CHECK(command->bytes < sizeof zeros);
            REFUSED(vx_context_deliver(context, command->start, zeros, command->bytes + 1), "number of bytes");
            OK(vx_context_deliver(context, command->start, zeros, command->bytes));
            REFUSED(vx_context_deliver(context, command->start, zeros, command->bytes), "ticket");
            break;
        case VX_COMMAND_KIND_DISPATCH:
        case VX_COMMAND_KIND_DISPATCH_INDIRECT:
            check_dispatch(context, &list, command);
            dispatches++;
            break;
        default:
            break;
        }
    }
    return dispatches;
}

static VxFrame small_frame(VxContext *context) {
    VxFrame frame = {.world_from_view = IDENTITY, .width = 320, .height = 180};
    frame.clip_from_view = (VxMat4){{1, 0, 0, 0, 0, 1.8f, 0, 0, 0, 0, 0, -1, 0, 0, 0.1f, 0}};
    OK(vx_effects_for(VX_QUALITY_BALANCED, &frame.effects));
    OK(vx_context_import(context, &frame.depth));
    return frame;
}

static void plans_frames_for_an_engine(void) {
    VxContext *context;
    VxSettings settings;
    VxMaterial white;
    VxGi *gi;
    VxView *view;
    uint64_t mesh, material, instance;
    OK(vx_context_create(0, &context));
    OK(vx_settings_for(VX_QUALITY_BALANCED, &settings));
    OK(vx_gi_create(context, &settings, &gi));
    OK(vx_view_create(context, &view));
    OK(vx_material_default(&white));
    OK(vx_gi_add_mesh(gi, &CUBE, &mesh));
    OK(vx_gi_add_material(gi, &white, NULL, NULL, &material));
    OK(vx_gi_add_instance(gi, mesh, material, &IDENTITY, &instance));

    VxFrame frame = small_frame(context);
    live[frame.depth] = true;
    VxLighting lighting;
    REFUSED(vx_gi_gather(gi, view, &frame, &lighting), "update before gather");
    int dispatches[3];
    for (int i = 0; i < 3; i++) {
        OK(vx_gi_update(gi, &frame.world_from_view.translation));
        OK(vx_gi_gather(gi, view, &frame, &lighting));
        dispatches[i] = run(context);
        CHECK(live[lighting.diffuse] && lighting.specular == 0);
    }
    // What rests is not voxelized again.
    CHECK(0 < dispatches[2] && dispatches[2] < dispatches[0]);

    VxVoxelTextures *textures;
    VxVoxelCube cube;
    const VxDVec3 *middle = &frame.world_from_view.translation;
    REFUSED(vx_voxel_textures_create(context, 257, &textures), "2 to 256");
    OK(vx_voxel_textures_create(context, 8, &textures));
    REFUSED(vx_voxel_textures_update(textures, gi, middle, NAN, &cube), "size");
    OK(vx_voxel_textures_update(textures, gi, middle, 1, &cube));
    CHECK(run(context) > 0 && live[cube.albedo] && live[cube.normals] && live[cube.distance]);
    OK(vx_voxel_textures_update(textures, gi, middle, 1, &cube));
    CHECK(run(context) == 0);
    vx_voxel_textures_destroy(textures);
    VxKernel fog;
    OK(vx_fog_describe(&fog));
    CHECK(strstr(fog.hlsl, "voxlight_fog_at(") && strstr(fog.wgsl, "fn fog_at("));

    VxFrame moving = frame;
    moving.motion = frame.depth;
    moving.motion_scale.x = NAN;
    REFUSED(vx_gi_gather(gi, view, &moving, &lighting), "motion vectors' scale");
    REFUSED(vx_gi_remove_mesh(gi, mesh), "still has instances");
    REFUSED(vx_gi_remove_instance(gi, 0), "removed");
    REFUSED(vx_context_free(context, lighting.diffuse), "not the host's");
    VxContext *other;
    VxView *stranger;
    OK(vx_context_create(0, &other));
    OK(vx_view_create(other, &stranger));
    vx_context_destroy(other);
    REFUSED(vx_gi_gather(gi, stranger, &frame, &lighting), "different contexts");
    vx_view_destroy(stranger);

    OK(vx_context_free(context, frame.depth));
    REFUSED(vx_gi_gather(gi, view, &frame, &lighting), "no texture");
    vx_gi_destroy(gi);
    vx_view_destroy(view);
    run(context);
    CHECK(!memchr(live, true, sizeof live));
    vx_context_destroy(context);
}

static uint32_t bricks_after_update(VxContext *context, VxGi *gi) {
    VxStats stats;
    OK(vx_gi_update(gi, &IDENTITY.translation));
    run(context);
    OK(vx_gi_stats(gi, &stats));
    return stats.voxelized_bricks;
}

static void follows_poses_and_lights(void) {
    VxContext *context;
    VxSettings settings;
    VxMaterial white;
    VxGi *gi;
    uint64_t mesh, material, instance, light;
    uint16_t joints[8][4] = {{1}};
    VxVec4 weights[8] = {{1, 0, 0, 0}};
    VxVec3 deltas[2][8] = {{{0, 0, 0}}, {{0, -0.5f, 0}}};
    VxRig rig = {joints[0], weights, 1, deltas[0], 2};
    VxMesh rigged = CUBE;
    rigged.rig = &rig;
    OK(vx_context_create(0, &context));
    OK(vx_settings_for(VX_QUALITY_BALANCED, &settings));
    // A volume that grew with the pose would be voxelized over several frames.
    settings.bounds = (VxBounds){{-1, -1, -1}, {2, 2, 2}};
    settings.has_bounds = true;
    settings.max_levels = 1;
    OK(vx_gi_create(context, &settings, &gi));
    OK(vx_material_default(&white));
    OK(vx_gi_add_mesh(gi, &rigged, &mesh));
    OK(vx_gi_add_material(gi, &white, NULL, NULL, &material));
    OK(vx_gi_add_instance(gi, mesh, material, &IDENTITY, &instance));
    bricks_after_update(context, gi);

    VxMat4 pose[2] = {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}};
    pose[1] = pose[0];
    pose[1].columns[12] = -0.5f;
    float morphs[2] = {0, 1};
    REFUSED(vx_gi_set_pose(gi, instance, pose, 1, NULL, 0), "needs 2 joints");
    // The skin moves, then the morph, and then nothing.
    for (size_t frame = 0; frame < 3; frame++) {
        OK(vx_gi_set_pose(gi, instance, pose, 2, morphs, frame ? 2 : 0));
        CHECK((bricks_after_update(context, gi) > 0) == (frame < 2));
    }

    VxLight lamp = {.kind = VX_LIGHT_KIND_POINT, .intensity = {1, 1, 1}};
    OK(vx_gi_add_light(gi, &lamp, &light));
    OK(vx_gi_update_light(gi, light, &lamp));
    lamp.range = -1;
    REFUSED(vx_gi_update_light(gi, light, &lamp), "positive range");
    lamp.range = 0;
    lamp.kind = VX_LIGHT_KIND_RECTANGLE;
    lamp.direction = (VxVec3){0, -1, 0};
    lamp.half_width = (VxVec3){0.5f, 0, 0};
    lamp.half_height = (VxVec3){0, 0, 0.5f};
    OK(vx_gi_update_light(gi, light, &lamp));
    OK(vx_gi_set_light_controls(gi, light, &(VxLightControls){.layers = 2, .strength = 0.5f}));
    REFUSED(vx_gi_set_light_controls(gi, light, &(VxLightControls){.strength = -1}), "strength");
    OK(vx_gi_remove_light(gi, light));
    REFUSED(vx_gi_remove_light(gi, light), "removed");
    vx_gi_destroy(gi);
    run(context);
    vx_context_destroy(context);
}

static void refuses_bad_arguments(void) {
    VxContext *context;
    VxSettings settings;
    VxScene *scene;
    VxKernel kernel;
    VxGi *gi = NULL;
    uint32_t index;
    REFUSED(vx_context_create(0, NULL), "null");
    REFUSED(vx_context_create(1024, &context), "128 MiB");
    REFUSED(vx_settings_for(4, &settings), "4 is not a VxQuality");
    REFUSED(vx_kernel_describe(UINT32_MAX, &kernel), "no kernel");
    OK(vx_context_create(0, &context));
    OK(vx_settings_for(VX_QUALITY_FAST, &settings));
    REFUSED(vx_gi_create(NULL, &settings, &gi), "VxContext is null");
    settings.cells = 17;
    REFUSED(vx_gi_create(context, &settings, &gi), "cells must be");
    settings.gather = 7;
    REFUSED(vx_gi_create(context, &settings, &gi), "unknown enum");
    CHECK(gi == NULL);
    vx_gi_destroy(gi);

    OK(vx_scene_create(&scene));
    VxMesh mesh = CUBE;
    mesh.vertex_count = 7;
    REFUSED(vx_scene_add_mesh(scene, &mesh, &index), "uses vertex 7");
    mesh.index_count = 35;
    REFUSED(vx_scene_add_mesh(scene, &mesh, &index), "in threes");
    mesh.index_count = SIZE_MAX;
    REFUSED(vx_scene_add_mesh(scene, &mesh, &index), "longer than memory");
    REFUSED(vx_scene_add_instance(scene, 0, 0, &IDENTITY, &index), "not in the scene");
    vx_scene_destroy(scene);
    vx_context_destroy(context);
}

int main(void) {
    bakes_on_its_own_device();
    plans_frames_for_an_engine();
    follows_poses_and_lights();
    refuses_bad_arguments();
    printf("voxlight %s works from C\n", vx_version());
}

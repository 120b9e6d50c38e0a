/* An adapter that accepts SEQUA_FEATURE_ASSETS, and prints the assets and the commands that come with it. */
#include <stdio.h>
#include <string.h>

#include "sequa_adapter.h"

static sequa_hash texture_hash, mesh_hash;
static const unsigned char pixel[4] = {0, 0, 0, 255};

static int is_equal(sequa_hash first, sequa_hash second) { return !memcmp(&first, &second, sizeof first); }

static void capabilities(sequa_adapter *self, sequa_capabilities *out) {
    (void)self;
    *out = (sequa_capabilities){"assets", "1", 1, 0, 1, 0};
}

static uint32_t negotiate(sequa_adapter *self, uint32_t offered) {
    (void)self;
    return offered & SEQUA_FEATURE_ASSETS;
}

static sequa_status load_texture(sequa_adapter *self, const sequa_texture *texture) {
    const unsigned char *rgba = texture->image.data;
    (void)self;
    texture_hash = texture->hash;
    fprintf(stderr, "texture %ux%u of %u %u %u;\n", texture->image.width, texture->image.height, rgba[0], rgba[1], rgba[2]);
    return SEQUA_OK;
}

static sequa_status load_mesh(sequa_adapter *self, const sequa_mesh *mesh) {
    const sequa_surface *surface = mesh->surfaces[0];
    const float *corner = surface->positions + 3 * surface->indices[1];
    (void)self;
    mesh_hash = mesh->hash;
    fprintf(stderr, "mesh of %u indices, corner %g %g %g, textured %d;\n", surface->index_count, corner[0], corner[1],
            corner[2], surface->uvs && is_equal(surface->texture, texture_hash));
    return SEQUA_OK;
}

static sequa_status apply(sequa_adapter *self, const void *batch, size_t size) {
    (void)self;
    for (size_t offset = 0; offset < size;) {
        const void *command = (const char *)batch + offset;
        const sequa_mesh_command *binding = command;
        const sequa_variable_command *variable = command;
        const sequa_hud_command *hud = command;
        const sequa_camera_command *camera = command;
        switch (binding->header.op) {
        case SEQUA_OP_CREATE:
            if (((const sequa_create_command *)command)->visual.flags & SEQUA_HIDDEN) fprintf(stderr, "hidden;\n");
            break;
        case SEQUA_OP_MESH: fprintf(stderr, "bound %d at %g;\n", is_equal(binding->mesh, mesh_hash), binding->center[0]); break;
        case SEQUA_OP_VARIABLE: fprintf(stderr, "%s = %g;\n", variable->strings, variable->number); break;
        case SEQUA_OP_HUD: fprintf(stderr, "hud at %u: %s;\n", hud->anchor, strchr(hud->strings, 0) + 1); break;
        case SEQUA_OP_CAMERA: fprintf(stderr, "orthographic %g;\n", camera->orthographic_height); break;
        }
        offset += binding->header.size;
    }
    return SEQUA_OK;
}

static sequa_status start(sequa_adapter *self, const sequa_config *config) { return (void)self, (void)config, SEQUA_OK; }
static sequa_status render(sequa_adapter *self, const sequa_frame *frame) { return (void)self, (void)frame, SEQUA_OK; }
static sequa_status stop(sequa_adapter *self) { return (void)self, SEQUA_OK; }

static sequa_status read_buffer(sequa_adapter *self, uint32_t buffer, sequa_image *out) {
    (void)self, (void)buffer;
    *out = (sequa_image){1, 1, pixel, sizeof pixel};
    return SEQUA_OK;
}

sequa_adapter *sequa_create_engine_adapter(uint32_t version, const char *options, char *error, size_t error_size) {
    static sequa_adapter table = {
        .struct_size = sizeof table, .capabilities = capabilities, .start = start, .apply = apply, .render = render,
        .read_buffer = read_buffer, .stop = stop, .negotiate = negotiate, .load_texture = load_texture, .load_mesh = load_mesh};
    (void)version, (void)options, (void)error, (void)error_size;
    return &table;
}

void sequa_destroy_engine_adapter(sequa_adapter *adapter) { (void)adapter; }

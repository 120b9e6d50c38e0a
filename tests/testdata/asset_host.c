/* A host that negotiates assets, and draws a textured triangle through the library named on the command line. */
#include <dlfcn.h>
#include <stdio.h>

#include "sequa_adapter.h"

#define EXPECT(condition) if (!(condition)) return printf("line %d: %s\n", __LINE__, #condition), 1

int main(int argc, char **argv) {
    sequa_adapter *(*create)(uint32_t, const char *, char *, size_t);
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    EXPECT(library);
    *(void **)&create = dlsym(library, "sequa_create_engine_adapter");
    sequa_adapter *adapter = create(SEQUA_INTERFACE_VERSION, "{\"unlit\": true}", NULL, 0);
    sequa_config config = {64, 48, 1, 0};
    EXPECT(adapter && adapter->negotiate(adapter, SEQUA_FEATURE_ASSETS) == SEQUA_FEATURE_ASSETS);
    EXPECT(adapter->start(adapter, &config) == SEQUA_OK);

    /* The hashes are the host's own names, and not those of the content. */
    const unsigned char pixel[] = {200, 100, 50, 255};
    const float positions[] = {-3, -2, 0, 3, -2, 0, 0, 3, 0}, uvs[6] = {0};
    const uint32_t indices[] = {0, 1, 2};
    const sequa_texture texture = {sizeof texture, {{1}}, {1, 1, pixel, sizeof pixel}};
    const sequa_surface surface = {.struct_size = sizeof surface, .color = {1, 1, 1, 1}, .texture = {{1}}, .vertex_count = 3,
                                   .index_count = 3, .positions = positions, .uvs = uvs, .indices = indices};
    const sequa_surface *surfaces[] = {&surface};
    const sequa_mesh mesh = {sizeof mesh, {{2}}, 1, surfaces};
    EXPECT(adapter->load_texture(adapter, &texture) == SEQUA_OK && adapter->load_mesh(adapter, &mesh) == SEQUA_OK);

    const struct {
        sequa_create_command create;
        sequa_mesh_command bind;
    } batch = {
        {{SEQUA_OP_CREATE, sizeof batch.create, 5}, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, {SEQUA_MESH, {6, 5, 0}, {1, 1, 1, 1}, 0, 0}},
        {{SEQUA_OP_MESH, sizeof batch.bind, 5}, {{2}}, {0, 0.5f, 0}}};
    sequa_frame frame = {0};
    sequa_image image = {0};
    EXPECT(adapter->apply(adapter, &batch, sizeof batch) == SEQUA_OK && adapter->render(adapter, &frame) == SEQUA_OK);
    EXPECT(adapter->read_buffer(adapter, SEQUA_BUFFER_COLOR, &image) == SEQUA_OK);
    const unsigned char *center = (const unsigned char *)image.data + 4 * (24 * 64 + 32);
    printf("center %d %d %d\n", center[0], center[1], center[2]);
    return adapter->stop(adapter);
}

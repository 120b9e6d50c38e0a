/* A host in plain C: draws a grey box through the library named on the command line. */
#ifdef _WIN32
#include <windows.h>
#define dlopen(path, mode) (void *)LoadLibraryA(path)
#define dlsym(library, name) (void *)GetProcAddress(library, name)
#else
#include <dlfcn.h>
#endif
#include <stdio.h>
#include <string.h>

#include "sequa_adapter.h"

#define EXPECT(condition) if (!(condition)) return printf("line %d: %s\n", __LINE__, #condition), 1

int main(int argc, char **argv) {
    sequa_adapter *(*create)(uint32_t, const char *, char *, size_t);
    void (*destroy)(sequa_adapter *);
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    EXPECT(library);
    *(void **)&create = dlsym(library, "sequa_create_engine_adapter");
    *(void **)&destroy = dlsym(library, "sequa_destroy_engine_adapter");

    char error[16] = "";
    EXPECT(!create(1, "{}", error, sizeof error) && strlen(error) == sizeof error - 1);
    EXPECT(!create(SEQUA_INTERFACE_VERSION, "[", NULL, 0));
    sequa_adapter *a = create(SEQUA_INTERFACE_VERSION, "{\"unlit\": true}", error, sizeof error);
    EXPECT(a && a->struct_size >= sizeof *a);

    sequa_capabilities can = {0};
    a->capabilities(a, &can);
    printf("%s\n", can.engine_name);
    sequa_config config = {64, 48, 1, 0};
    /* With no feature negotiated the flags are padding, so the box must show. */
    sequa_create_command box = {{SEQUA_OP_CREATE, sizeof box, 5}, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, {SEQUA_BOX, {3, 3, 3}, {0.5f, 0.5f, 0.5f, 1}, 2, SEQUA_HIDDEN}};
    sequa_frame frame = {0};
    sequa_image image = {0};
    EXPECT(can.headless && a->start(a, &config) == SEQUA_OK && a->apply(a, &box, sizeof box) == SEQUA_OK);
    EXPECT(a->render(a, &frame) == SEQUA_OK && a->read_buffer(a, SEQUA_BUFFER_COLOR, &image) == SEQUA_OK);
    int level = ((const unsigned char *)image.data)[4 * (24 * 64 + 32)];
    EXPECT(image.width == 64 && image.size == 64 * 48 * 4 && level >= 187 && level <= 189);
    EXPECT(a->read_buffer(a, 9, &image) == SEQUA_FAILED && *a->last_error(a));
    EXPECT(a->stop(a) == SEQUA_OK);
    destroy(a);
    return 0;
}

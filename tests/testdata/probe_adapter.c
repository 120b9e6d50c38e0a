/* An adapter that prints its calls, and misbehaves in the way that its options name. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sequa_adapter.h"

static char options[256];
static int frames;

static int told(const char *word) { return strstr(options, word) != NULL; }

static void capabilities(sequa_adapter *self, sequa_capabilities *out) {
    (void)self;
    *out = (sequa_capabilities){"probe", "1", 1, 1, !told("windowed"), 1};
}

static sequa_status start(sequa_adapter *self, const sequa_config *config) {
    (void)self, (void)config;
    return SEQUA_OK;
}

static sequa_status apply(sequa_adapter *self, const void *batch, size_t size) {
    (void)self;
    fprintf(stderr, "apply");
    for (size_t at = 0; at < size;) {
        const sequa_command *command = (const sequa_command *)((const char *)batch + at);
        fprintf(stderr, " %u:%x", command->op, (unsigned)command->id);
        at += command->size;
    }
    fprintf(stderr, ";\n");
    return SEQUA_OK;
}

static sequa_status render(sequa_adapter *self, const sequa_frame *frame) {
    (void)self, (void)frame;
    while (frames > 3 && told("hang")) sleep(1);
    return ++frames > 3 && told("fail") ? SEQUA_FAILED : SEQUA_OK;
}

static void poll_input(sequa_adapter *self, sequa_input *out) {
    (void)self;
    if (frames > 3 && told("press")) *out = (sequa_input){SEQUA_JUMP, -5, 32767, 0, 0, 0};
}

static sequa_status read_buffer(sequa_adapter *self, uint32_t buffer, sequa_image *out) {
    (void)self, (void)buffer, (void)out;
    return SEQUA_OK;
}

static sequa_status stop(sequa_adapter *self) {
    (void)self;
    fprintf(stderr, "stop, ");
    return SEQUA_OK;
}

/* Built as if before last_error was added, so the bad pointer there must never be called. */
static sequa_adapter table = {
    .struct_size = offsetof(sequa_adapter, last_error), .capabilities = capabilities, .start = start, .apply = apply,
    .render = render, .poll_input = poll_input, .read_buffer = read_buffer, .stop = stop,
    .last_error = (const char *(*)(sequa_adapter *))1};

sequa_adapter *sequa_create_engine_adapter(uint32_t version, const char *json, char *error, size_t error_size) {
    (void)error, (void)error_size;
    snprintf(options, sizeof options, "%s", json);
    fprintf(stderr, "version %u, options %s\n", version, json);
    return &table;
}

void sequa_destroy_engine_adapter(sequa_adapter *adapter) {
    (void)adapter;
    fprintf(stderr, "destroy, ");
}

__attribute__((destructor)) static void unload(void) { fprintf(stderr, "unload\n"); }

#include <stdio.h>
#include <stdlib.h>

#include "_cgo_export.h"

/* cgo declares the Go functions without const, so these give them the contract's types. */

static uintptr_t handle_of(sequa_adapter *self) { return ((exported_adapter *)self)->handle; }

static void capabilities(sequa_adapter *self, sequa_capabilities *out) { sequaGoCapabilities(handle_of(self), out); }
static sequa_status start(sequa_adapter *self, const sequa_config *config) { return sequaGoStart(handle_of(self), *config); }
static sequa_status render(sequa_adapter *self, const sequa_frame *frame) { return sequaGoRender(handle_of(self), *frame); }
static void poll_input(sequa_adapter *self, sequa_input *out) { sequaGoPoll(handle_of(self), out); }
static sequa_status stop(sequa_adapter *self) { return sequaGoStop(handle_of(self)); }
static const char *last_error(sequa_adapter *self) { return sequaGoLastError(handle_of(self)); }

static sequa_status apply(sequa_adapter *self, const void *batch, size_t size) {
    return sequaGoApply(handle_of(self), (void *)batch, size);
}

static sequa_status read_buffer(sequa_adapter *self, uint32_t buffer, sequa_image *out) {
    return sequaGoRead(handle_of(self), buffer, out);
}

static uint32_t negotiate(sequa_adapter *self, uint32_t offered) { return sequaGoNegotiate(handle_of(self), offered); }

static sequa_status load_texture(sequa_adapter *self, const sequa_texture *texture) {
    return sequaGoLoadTexture(handle_of(self), (sequa_texture *)texture);
}

static sequa_status load_mesh(sequa_adapter *self, const sequa_mesh *mesh) {
    return sequaGoLoadMesh(handle_of(self), (sequa_mesh *)mesh);
}

static uint32_t poll_event(sequa_adapter *self, sequa_event *out) { return sequaGoPollEvent(handle_of(self), out); }

static void set_window(sequa_adapter *self, const char *title, uint32_t capture_pointer) {
    sequaGoSetWindow(handle_of(self), (char *)title, capture_pointer);
}

sequa_adapter *sequa_create_engine_adapter(uint32_t interface_version, const char *options_json, char *error,
                                           size_t error_size) {
    char *refusal = NULL;
    uintptr_t handle = sequaGoCreate(interface_version, (char *)options_json, &refusal);
    if (refusal) {
        if (error) snprintf(error, error_size, "%s", refusal);
        free(refusal);
        return NULL;
    }
    exported_adapter *exported = malloc(sizeof *exported);
    if (!exported) abort();
    *exported = (exported_adapter){
        {sizeof(sequa_adapter), capabilities, start, apply, render, poll_input, read_buffer, stop, last_error,
         negotiate, load_texture, load_mesh, poll_event, set_window},
        handle};
    return &exported->table;
}

void sequa_destroy_engine_adapter(sequa_adapter *adapter) {
    if (!adapter) return;
    sequaGoDestroy(handle_of(adapter));
    free(adapter);
}

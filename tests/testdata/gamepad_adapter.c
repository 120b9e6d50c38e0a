/* An adapter that draws nothing and has three virtual gamepads. The last is connected while the file "connected"
 * exists, with A held, its sticks to the right and its right trigger pressed. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <unistd.h>

#include "sequa_adapter.h"

static int event_count, is_connected;

static void capabilities(sequa_adapter *self, sequa_capabilities *out) {
    *out = (sequa_capabilities){"gamepads", "1", 1, 1, 0, 1};
}

static sequa_status start(sequa_adapter *self, const sequa_config *config) { return SEQUA_OK; }
static sequa_status apply(sequa_adapter *self, const void *batch, size_t size) { return SEQUA_OK; }
static sequa_status render(sequa_adapter *self, const sequa_frame *frame) { return SEQUA_OK; }
static sequa_status read_buffer(sequa_adapter *self, uint32_t buffer, sequa_image *out) { return SEQUA_FAILED; }
static sequa_status stop(sequa_adapter *self) { return SEQUA_OK; }
static uint32_t negotiate(sequa_adapter *self, uint32_t offered) { return offered & SEQUA_FEATURE_EVENTS; }

static uint32_t poll_event(sequa_adapter *self, sequa_event *out) {
    if (event_count < 3) {
        out->kind = event_count == 0 ? SEQUA_EVENT_FOCUS : SEQUA_EVENT_PAD;
        out->down = 1;
        out->id = event_count++;
        return 1;
    }
    if (is_connected == (access("connected", F_OK) == 0)) return 0;
    is_connected = !is_connected;
    out->kind = is_connected ? SEQUA_EVENT_PAD : SEQUA_EVENT_PAD_REMOVED;
    out->id = 7;
    out->pad_buttons = 1;
    out->left_stick[0] = out->right_stick[0] = out->triggers[1] = 1;
    return 1;
}

static void set_window(sequa_adapter *self, const char *title, uint32_t capture_pointer) {
    fprintf(stderr, "title %s, capture %u\n", title, capture_pointer);
}

static sequa_adapter table = {
    .struct_size = sizeof table, .capabilities = capabilities, .start = start, .apply = apply, .render = render,
    .read_buffer = read_buffer, .stop = stop, .negotiate = negotiate, .poll_event = poll_event,
    .set_window = set_window};

sequa_adapter *sequa_create_engine_adapter(uint32_t version, const char *json, char *error, size_t error_size) {
    return &table;
}

void sequa_destroy_engine_adapter(sequa_adapter *adapter) {}

/* cgo cannot call through a function pointer, so these do. */
#include "sequa_adapter.h"

typedef sequa_adapter *(*create_function)(uint32_t, const char *, char *, size_t);
typedef void (*destroy_function)(sequa_adapter *);

static inline sequa_adapter *call_create(void *function, const char *options, char *error, size_t error_size) {
    return ((create_function)function)(SEQUA_INTERFACE_VERSION, options, error, error_size);
}

static inline void call_destroy(void *function, sequa_adapter *a) { ((destroy_function)function)(a); }

static inline int is_complete(sequa_adapter *a) {
    return a->struct_size >= offsetof(sequa_adapter, last_error) && a->capabilities && a->start && a->apply &&
           a->render && a->read_buffer && a->stop;
}

static inline void call_capabilities(sequa_adapter *a, sequa_capabilities *out) { a->capabilities(a, out); }
static inline sequa_status call_start(sequa_adapter *a, sequa_config config) { return a->start(a, &config); }
static inline sequa_status call_apply(sequa_adapter *a, void *batch, size_t size) { return a->apply(a, batch, size); }
static inline sequa_status call_stop(sequa_adapter *a) { return a->stop(a); }

/* The overlay's pixels come apart, because Go may not pass a struct that points into its memory. */
static inline sequa_status call_render(sequa_adapter *a, sequa_frame frame, void *overlay) {
    frame.overlay.data = overlay;
    return a->render(a, &frame);
}

static inline void call_poll_input(sequa_adapter *a, sequa_input *out) {
    if (a->poll_input) a->poll_input(a, out);
}

static inline sequa_status call_read_buffer(sequa_adapter *a, uint32_t buffer, sequa_image *out) {
    return a->read_buffer(a, buffer, out);
}

#define HAS_ENTRY(a, name) ((a)->struct_size >= offsetof(sequa_adapter, name) + sizeof(a)->name && (a)->name)

static inline const char *call_last_error(sequa_adapter *a) { return HAS_ENTRY(a, last_error) ? a->last_error(a) : NULL; }

static inline uint32_t call_negotiate(sequa_adapter *a) {
    uint32_t offered = HAS_ENTRY(a, load_texture) && HAS_ENTRY(a, load_mesh) ? SEQUA_FEATURE_ASSETS : 0;
    if (HAS_ENTRY(a, poll_event) && HAS_ENTRY(a, set_window)) offered |= SEQUA_FEATURE_EVENTS;
    return HAS_ENTRY(a, negotiate) ? a->negotiate(a, offered) & offered : 0;
}

static inline sequa_status call_load_texture(sequa_adapter *a, sequa_texture *texture) {
    return a->load_texture(a, texture);
}

static inline sequa_status call_load_mesh(sequa_adapter *a, sequa_mesh *mesh) { return a->load_mesh(a, mesh); }

static inline uint32_t call_poll_event(sequa_adapter *a, sequa_event *out) { return a->poll_event(a, out); }

static inline void call_set_window(sequa_adapter *a, const char *title, uint32_t capture_pointer) {
    a->set_window(a, title, capture_pointer);
}

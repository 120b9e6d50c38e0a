/*
 * sequa_adapter.h: all that it takes to write a SEQUA adapter. C99 or C++.
 *
 * An adapter is a shared library that draws a scene. It exports the two
 * functions at the end of this file. Try yours with
 *
 *     sequa-render --adapter ./libmine.so --conformance
 *
 * Named libsequa_NAME_adapter.so and placed beside sequa-render, it can be
 * chosen as NAME.
 *
 * CALLS. Every call comes from one thread, the process's main one in
 * sequa-render, in this order:
 *
 *     create, capabilities, start,
 *     any number of { apply..., render, read_buffer..., poll_input },
 *     stop (only after a start that succeeded), destroy.
 *
 * What is passed in lasts until the call returns. What the adapter hands out
 * must last until the next call into it.
 *
 * THE PICTURE. Right-handed, Y up, in metres. The camera looks along its -Z
 * and its scale means nothing. An object is sized, scaled, rotated, then moved.
 * Numbers are finite, but a quaternion may be of any length (zero is no
 * rotation), and a size or scale may be zero or negative (use its magnitude).
 * Only the outside of a shape is drawn. Colours are linear and images sRGB.
 * Alpha below 1 blends, far to near; an object of alpha 0 is in no buffer.
 * Until a camera is set, it stands at (0, 3, 8) facing the origin, with a
 * field of view of 60 degrees, near 0.1 and far 1000.
 *
 * OPTIONS are a JSON object of your own design. The conformance suite passes
 * {"unlit": true, "background": [0, 0, 0]} and expects flat colours on black,
 * with no antialiasing.
 */
#ifndef SEQUA_ADAPTER_H
#define SEQUA_ADAPTER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises with every change to the types below, except for optional entries
 * added at the end of sequa_adapter. */
#define SEQUA_INTERFACE_VERSION 2u

#ifdef _WIN32
#define SEQUA_EXPORT __declspec(dllexport)
#else
#define SEQUA_EXPORT __attribute__((visibility("default")))
#endif

/* ---- The scene ---- */

typedef struct sequa_transform {
    float position[3];
    float rotation[4]; /* x, y, z, w */
    float scale[3];
} sequa_transform;

enum {
    SEQUA_BOX = 0,
    SEQUA_SPHERE = 1,  /* an ellipsoid when its sizes differ */
    SEQUA_CAPSULE = 2, /* along Y, size[1] tall with its caps, size[0] across; size[2] is
                          unused. One wider than it is tall is an ellipsoid */
    SEQUA_PLANE = 3    /* in XZ, seen from both sides; size[1] is unused */
};

typedef struct sequa_visual {
    uint32_t primitive;
    float size[3]; /* the full extent, centred on the position */
    float color[4];
    int32_t semantic_class;
} sequa_visual;

/* ---- Commands ----
 *
 * A batch is commands laid end to end, each a multiple of 8 bytes long, and it
 * starts on a multiple of 8. Each begins with a sequa_command, whose op says
 * which struct it really is. Skip an op that you do not know. The commands are
 * already checked: only a create names an id that is not live, and no id is 0.
 *
 *     for (size_t at = 0; at < size;) {
 *         const sequa_command *command = (const sequa_command *)((const char *)batch + at);
 *         ...
 *         at += command->size;
 *     }
 */

enum {
    SEQUA_OP_CREATE = 1,    /* sequa_create_command */
    SEQUA_OP_DESTROY = 2,   /* sequa_command alone */
    SEQUA_OP_TRANSFORM = 3, /* sequa_transform_command */
    SEQUA_OP_VISUAL = 4,    /* sequa_visual_command */
    SEQUA_OP_CAMERA = 5,    /* sequa_camera_command, whose id is 0 */
    SEQUA_OP_LABEL = 6      /* sequa_command, then UTF-8 strings that each end in NUL: the
                               object's name, which may be empty, each tag, and an empty one */
};

typedef struct sequa_command {
    uint32_t op;
    uint32_t size; /* in bytes, this header included */
    uint64_t id;
} sequa_command;

typedef struct sequa_create_command {
    sequa_command header;
    sequa_transform transform;
    sequa_visual visual;
} sequa_create_command;

typedef struct sequa_transform_command {
    sequa_command header;
    sequa_transform transform;
} sequa_transform_command;

typedef struct sequa_visual_command {
    sequa_command header;
    sequa_visual visual;
} sequa_visual_command;

typedef struct sequa_camera_command {
    sequa_command header;
    sequa_transform transform;
    float vertical_fov_deg, near_distance, far_distance;
} sequa_camera_command;

/* ---- Images ---- */

/* A set of buffers has the bit 1u << SEQUA_BUFFER_... for each. */
enum {
    SEQUA_BUFFER_COLOR = 0,    /* 4 bytes a pixel: R, G, B in sRGB, and 255 */
    SEQUA_BUFFER_DEPTH = 1,    /* float: metres along the view axis; +Inf for nothing */
    SEQUA_BUFFER_SEMANTIC = 2, /* int32_t: the nearest object's class; 0 for nothing */
    SEQUA_BUFFER_INSTANCE = 3  /* uint64_t: the nearest object's id; 0 for nothing */
};

/* Rows are packed with no gaps, the top one first. */
typedef struct sequa_image {
    uint32_t width, height;
    const void *data;
    size_t size; /* in bytes */
} sequa_image;

/* ---- The adapter ---- */

typedef struct sequa_capabilities {
    const char *engine_name, *engine_version;
    uint32_t buffers;      /* the set that read_buffer serves */
    uint32_t windowed;     /* these three are 0 or 1 */
    uint32_t headless;
    uint32_t player_input; /* poll_input is called only if this is set */
} sequa_capabilities;

typedef struct sequa_config {
    uint32_t width, height; /* in pixels; a user may resize a window later */
    uint32_t headless;      /* if 0, open a window whose title starts with "SEQUA" */
    uint32_t keep_footage;  /* this launch follows another: replace no video that exists */
} sequa_config;

typedef struct sequa_frame {
    uint64_t tick; /* of the last delta applied, or in a capture of this frame */
    /* The set that will be read after this frame, so that the rest need not be
     * drawn. It is only a hint: read_buffer must serve any. */
    uint32_t buffers;
    /* To be shown over the top left of a window, pixel for pixel, and in no
     * buffer. R, G, B, A, with the colour premultiplied. Its data is NULL when
     * there is none, and overlay_version changes whenever its pixels do. */
    uint32_t overlay_version;
    sequa_image overlay;
} sequa_frame;

enum { SEQUA_JUMP = 1 << 0, SEQUA_ACT = 1 << 1, SEQUA_RUN = 1 << 2, SEQUA_MARK = 1 << 3 };

/* What the user can ask of the renderer, as opposed to the game. */
enum {
    SEQUA_VIEW_OVERLAY = 1 << 0,
    SEQUA_VIEW_FREE_CAMERA = 1 << 1,
    SEQUA_VIEW_OPEN_RECORDINGS = 1 << 2,
    SEQUA_VIEW_PAUSE = 1 << 3,
    SEQUA_VIEW_STEP = 1 << 4,
    SEQUA_VIEW_STEP_BACK = 1 << 5,
    SEQUA_VIEW_SLOWER = 1 << 6,
    SEQUA_VIEW_FASTER = 1 << 7,
    SEQUA_VIEW_SEEK_BACK = 1 << 8,
    SEQUA_VIEW_SEEK_FORWARD = 1 << 9,
    SEQUA_VIEW_PREVIOUS_MARK = 1 << 10,
    SEQUA_VIEW_NEXT_MARK = 1 << 11,
    SEQUA_VIEW_RESTART = 1 << 12,
    SEQUA_VIEW_TAKE_OVER = 1 << 13
};

/* All zero while the window lacks focus. A press, of a direction too, must be
 * reported once even if it ended before the poll. */
typedef struct sequa_input {
    uint32_t buttons;
    int16_t move_x, move_y; /* -32767 to 32767; right and forwards are positive */
    uint32_t view_commands; /* those given since the last poll */
    float look_x, look_y;   /* radians turned right and up since then, for the free camera */
} sequa_input;

typedef int32_t sequa_status;
enum {
    SEQUA_OK = 0,
    SEQUA_FAILED = 1, /* last_error says why; the renderer reports it and exits */
    SEQUA_CLOSED = 2  /* from render: the user closed the window */
};

/* Put this first in a struct of your own, and cast self to that. Structs that
 * are passed to be filled arrive zeroed. */
typedef struct sequa_adapter sequa_adapter;
struct sequa_adapter {
    size_t struct_size; /* sizeof(sequa_adapter) as you compiled it */

    /* Called before start, and again after it, when the version may be better known. */
    void (*capabilities)(sequa_adapter *self, sequa_capabilities *out);
    sequa_status (*start)(sequa_adapter *self, const sequa_config *config);
    sequa_status (*apply)(sequa_adapter *self, const void *batch, size_t size);
    /* Draws one frame and handles the window's events. Ten seconds in it count as a crash; a minute, in a capture. */
    sequa_status (*render)(sequa_adapter *self, const sequa_frame *frame);
    /* May be NULL without player_input. */
    void (*poll_input)(sequa_adapter *self, sequa_input *out);
    /* Hands out one SEQUA_BUFFER_... of the last frame, and fails for one that was not declared. */
    sequa_status (*read_buffer)(sequa_adapter *self, uint32_t buffer, sequa_image *out);
    /* Finishes any files and closes the window. */
    sequa_status (*stop)(sequa_adapter *self);

    /* Optional from here on: an entry may be NULL, or lie beyond struct_size. */

    /* Says why the last call failed. */
    const char *(*last_error)(sequa_adapter *self);
};

/* Returns NULL if interface_version is not SEQUA_INTERFACE_VERSION or the
 * options are invalid. Then, unless error is NULL, it writes why there, in at
 * most error_size bytes with the NUL. options_json may be NULL or empty. */
SEQUA_EXPORT sequa_adapter *sequa_create_engine_adapter(uint32_t interface_version, const char *options_json,
                                                        char *error, size_t error_size);

/* Releases the adapter and its engine. The library is unloaded only afterwards. */
SEQUA_EXPORT void sequa_destroy_engine_adapter(sequa_adapter *adapter);

#ifdef __cplusplus
}
#endif

#endif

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
 *     create, negotiate, capabilities, start,
 *     any number of { load_texture..., load_mesh..., apply..., set_window, render, read_buffer...,
 *                     poll_input, poll_event... },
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
 * FEATURES. An adapter that has no negotiate, or declines SEQUA_FEATURE_ASSETS,
 * gets only primitives and a perspective camera: each mesh arrives as its
 * bounding box, and hidden objects, variables and the HUD are left out.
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

/* Rises only with a change that breaks compiled adapters. The contract grows by
 * new ops, by longer commands, by fields at the end of a struct that has
 * struct_size, and by features that negotiate agrees on. */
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
    SEQUA_PLANE = 3,   /* in XZ, seen from both sides; size[1] is unused */
    SEQUA_MESH = 4     /* the asset of the following SEQUA_OP_MESH, in its own units and with
                          its own origin. size is its bounding box's, and does not resize it.
                          A negative scale mirrors it, and color multiplies it */
};

enum { SEQUA_HIDDEN = 1 << 0 /* the object is in no buffer */ };

/* Identifies an asset by its content. All zero refers to none. */
typedef struct sequa_hash {
    uint8_t bytes[16];
} sequa_hash;

typedef struct sequa_visual {
    uint32_t primitive;
    float size[3]; /* the full extent, centred on the position */
    float color[4];
    int32_t semantic_class;
    uint32_t flags; /* SEQUA_HIDDEN; only with SEQUA_FEATURE_ASSETS */
} sequa_visual;

/* ---- Commands ----
 *
 * A batch is commands laid end to end, each a multiple of 8 bytes long, and it
 * starts on a multiple of 8. Each begins with a sequa_command, whose op says
 * which struct it really is. Skip an op that you do not know. The commands are
 * already checked: only a create names an id that is not live, and no object has
 * the id 0. Trust a command's size, which may exceed that of its struct.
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
    SEQUA_OP_LABEL = 6,     /* sequa_command, then UTF-8 strings that each end in NUL: the
                               object's name, which may be empty, each tag, and an empty one */
    /* Only with SEQUA_FEATURE_ASSETS: */
    SEQUA_OP_MESH = 7,      /* sequa_mesh_command, after each create or visual of a SEQUA_MESH */
    SEQUA_OP_VARIABLE = 8,  /* sequa_variable_command, whose id is 0 */
    SEQUA_OP_HUD = 9        /* sequa_hud_command, whose id is the object that it is above, or 0 */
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
    /* Unless 0, the projection is parallel and shows this many metres from top
     * to bottom. Only with SEQUA_FEATURE_ASSETS. */
    float orthographic_height;
} sequa_camera_command;

typedef struct sequa_mesh_command {
    sequa_command header;
    sequa_hash mesh; /* if it was never loaded, draw the bounding box */
    float center[3]; /* of the bounding box, in the mesh's space */
} sequa_mesh_command;

enum { SEQUA_NO_VALUE = 0 /* removes the variable */, SEQUA_NUMBER = 1, SEQUA_STRING = 2, SEQUA_BOOL = 3 };

typedef struct sequa_variable_command {
    sequa_command header;
    uint32_t kind, padding;
    double number;   /* 0 or 1 for SEQUA_BOOL */
    char strings[8]; /* the name, then the string value; each ends in NUL, and they run on past 8 bytes */
} sequa_variable_command;

enum { SEQUA_NO_HUD = 0 /* removes the element */, SEQUA_HUD_TEXT = 1, SEQUA_HUD_BAR = 2 };

/* The HUD is drawn over the colour buffer only, by layer and then by name.
 * Offsets and sizes are in 720ths of the image's height. */
typedef struct sequa_hud_command {
    sequa_command header;
    uint32_t kind;
    uint32_t anchor; /* 0 to 8, row by row from the top left */
    int32_t layer;
    float offset[2];  /* right and down */
    float size[2];    /* a bar's width and height; for text, size[1] is a line's height */
    float value, max; /* a bar is filled to value / max */
    float color[4];
    /* The name, then the text, as in a variable. Text shows {name} as that variable, {name:2} with two
     * decimals, and {{ as a brace. A bar's text, unless empty, names a variable that replaces value. */
    char strings[4];
} sequa_hud_command;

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

/* ---- Assets ----
 *
 * Each is loaded once, before anything refers to it, and never changes. Copy
 * what you need before the call returns.
 */

typedef struct sequa_texture {
    size_t struct_size;
    sequa_hash hash;
    sequa_image image; /* R, G, B in sRGB, and straight alpha */
} sequa_texture;

enum { SEQUA_REPEAT = 0, SEQUA_CLAMP_TO_EDGE = 1, SEQUA_MIRRORED_REPEAT = 2 };

enum {
    SEQUA_OPAQUE = 0, /* the surface's own alpha is ignored */
    SEQUA_MASK = 1,   /* a fragment whose alpha is below alpha_cutoff is in no buffer */
    SEQUA_BLEND = 2
};

/* Triangles with one material, whose colour is color times the texture times the vertex colour. */
typedef struct sequa_surface {
    size_t struct_size;
    float color[4];
    sequa_hash texture;
    uint32_t wrap_u, wrap_v, alpha_mode;
    float alpha_cutoff;
    uint32_t double_sided, nearest; /* 0 or 1; nearest magnifies without interpolation */
    uint32_t vertex_count, index_count;
    const float *positions;  /* 3 a vertex */
    const float *normals;    /* 3 a vertex, or NULL for flat shading */
    const float *uvs;        /* 2 a vertex, from the texture's top left, or NULL */
    const float *colors;     /* 4 a vertex, linear, or NULL */
    const uint32_t *indices; /* 3 a triangle, anticlockwise seen from the front */
} sequa_surface;

typedef struct sequa_mesh {
    size_t struct_size;
    sequa_hash hash;
    size_t surface_count;
    const sequa_surface *const *surfaces;
} sequa_mesh;

/* ---- The adapter ---- */

enum {
    SEQUA_FEATURE_ASSETS = 1 << 0, /* needs load_texture and load_mesh */
    SEQUA_FEATURE_EVENTS = 1 << 1  /* needs poll_event, set_window and player_input */
};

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

/* With SEQUA_FEATURE_EVENTS, an adapter reports its devices as they are, and the
 * host does the rest: players, the game's actions, the user's bindings, look,
 * the pointer and typed notes. Queue a SEQUA_EVENT_FOCUS in start. From the first
 * event on, the result of poll_input is ignored. */
enum {
    SEQUA_EVENT_FOCUS = 1,       /* down: whether the window has focus */
    SEQUA_EVENT_KEY = 2,         /* control, id, down and repeat, of a key or a mouse button */
    SEQUA_EVENT_TEXT = 3,        /* character: a typed code point, after the event of its key */
    SEQUA_EVENT_MOTION = 4,      /* x, y: pixels that the mouse moved right and down, captured or not */
    SEQUA_EVENT_PAD = 5,         /* id and the gamepad's whole state; the first for an id connects it */
    SEQUA_EVENT_PAD_REMOVED = 6, /* id */
    SEQUA_EVENT_POINTER = 7      /* x, y from the top left of an image of width by height; negative for none */
};

typedef struct sequa_event {
    size_t struct_size; /* set by the host */
    uint32_t kind;
    int32_t id;          /* of a gamepad; or tells keys of one name apart, such as the two Shift keys */
    const char *control; /* as in docs/playing.md, by position on a US keyboard: "W", "Space", "MouseLeft" */
    uint32_t down, repeat; /* 0 or 1 */
    uint32_t character;
    float x, y, width, height;
    /* From bit 0: A, B, X, Y, left bumper, right bumper, Back, Start, Guide, left stick,
     * right stick, up, right, down, left. */
    uint32_t pad_buttons;
    float left_stick[2], right_stick[2]; /* -1 to 1; right and up are positive */
    float triggers[2];                   /* left and right, 0 to 1 */
} sequa_event;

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
    /* Returns those of the offered SEQUA_FEATURE_... bits that the adapter wants. Until it
     * is called, which a host may never do, no feature is in force. */
    uint32_t (*negotiate)(sequa_adapter *self, uint32_t offered);
    sequa_status (*load_texture)(sequa_adapter *self, const sequa_texture *texture);
    sequa_status (*load_mesh)(sequa_adapter *self, const sequa_mesh *mesh);
    /* Removes the oldest queued event into out and returns 1, or returns 0. Also called once start has returned. */
    uint32_t (*poll_event)(sequa_adapter *self, sequa_event *out);
    /* Called when either changes. title is UTF-8, and if empty changes nothing. A captured pointer is
     * hidden and confined to the window. */
    void (*set_window)(sequa_adapter *self, const char *title, uint32_t capture_pointer);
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

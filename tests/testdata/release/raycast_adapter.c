/*
 * A whole adapter in plain C: it casts one ray for each pixel, on the CPU, with no window.
 *
 *     cc -std=c99 -O2 -shared -fPIC -I include examples/c-adapter/raycast_adapter.c -lm -o libsequa_raycast_adapter.so
 *
 * It is short rather than quick. It takes one option, {"unlit": true}, and its background is black.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sequa_adapter.h"

typedef struct { double x, y, z; } vec;

typedef struct {
    uint64_t id;
    sequa_transform transform;
    sequa_visual visual;
} object;

/* An object made ready for a frame: the eye and the view's axes in its own unscaled space. */
typedef struct {
    const object *source;
    vec eye, right, up, back;
    double distance;
} shape;

typedef struct {
    sequa_adapter table; /* first, so that self can be cast to this struct */
    int unlit;
    uint32_t width, height;
    object *objects;
    size_t count, capacity;
    sequa_camera_command camera;
    unsigned char *color;
    float *depth;
    const char *error;
} raycaster;

static vec vec_of(const float v[3]) { return (vec){v[0], v[1], v[2]}; }
static vec add(vec a, vec b, double times) { return (vec){a.x + times * b.x, a.y + times * b.y, a.z + times * b.z}; }
static double dot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static vec cross(vec a, vec b) { return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

static vec divide(vec a, vec by) {
    return (vec){a.x / fmax(fabs(by.x), 1e-4), a.y / fmax(fabs(by.y), 1e-4), a.z / fmax(fabs(by.z), 1e-4)};
}

/* Turns v by a quaternion of any length, or with sense -1 by its inverse. */
static vec rotate(vec v, const float q[4], double sense) {
    vec u = add((vec){0, 0, 0}, vec_of(q), sense);
    double norm = dot(u, u) + (double)q[3] * q[3];
    return norm == 0 ? v : add(v, cross(u, add(cross(u, v), v, q[3])), 2 / norm);
}

/* These return the t at which origin + t * direction enters a shape, or INFINITY. */

static double enter_ellipsoid(vec radii, vec origin, vec direction) {
    vec o = divide(origin, radii), d = divide(direction, radii);
    double b = dot(o, d), room = b * b - dot(d, d) * (dot(o, o) - 1);
    return room >= 0 ? (-b - sqrt(room)) / dot(d, d) : INFINITY;
}

static double enter_capsule(vec half, vec origin, vec direction) {
    double stem = fmax(half.y - half.x, 0);
    double side = enter_ellipsoid((vec){half.x, INFINITY, half.x}, origin, direction);
    origin.y -= fmax(-stem, fmin(stem, origin.y + side * direction.y));
    return enter_ellipsoid((vec){half.x, half.y - stem, half.x}, origin, direction);
}

static double enter_box(vec half, vec o, vec d) {
    vec middle = {-o.x / d.x, -o.y / d.y, -o.z / d.z}, spread = {fabs(half.x / d.x), fabs(half.y / d.y), fabs(half.z / d.z)};
    vec in = add(middle, spread, -1), out = add(middle, spread, 1);
    double t = fmax(fmax(in.x, in.y), in.z);
    return t <= fmin(fmin(out.x, out.y), out.z) ? t : INFINITY;
}

static double enter(const shape *s, double x, double y) {
    const sequa_visual *visual = &s->source->visual;
    vec half = {fabs(visual->size[0]) / 2, fabs(visual->size[1]) / 2, fabs(visual->size[2]) / 2};
    /* The trace keeps a ray that is parallel to a face from dividing by zero. */
    vec direction = add(add(add((vec){1e-12, 1e-12, 1e-12}, s->right, x), s->up, y), s->back, -1);
    switch (visual->primitive) {
    case SEQUA_SPHERE: return enter_ellipsoid(half, s->eye, direction);
    case SEQUA_CAPSULE: return enter_capsule(half, s->eye, direction);
    case SEQUA_PLANE: return enter_box((vec){half.x, 0, half.z}, s->eye, direction);
    default: return enter_box(half, s->eye, direction);
    }
}

static vec into(const object *o, vec world) { return divide(rotate(world, o->transform.rotation, -1), vec_of(o->transform.scale)); }

/* Opaque shapes come first, then transparent ones from far to near. */
static int drawing_order(const void *left, const void *right) {
    const shape *a = left, *b = right;
    int blended = (a->source->visual.color[3] < 1) - (b->source->visual.color[3] < 1);
    return blended ? blended : (a->distance < b->distance) - (a->distance > b->distance);
}

static unsigned char to_srgb(double linear) {
    linear = fmax(0, fmin(1, linear));
    return (unsigned char)(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055) + 0.5);
}

static void draw_pixel(raycaster *r, const shape *shapes, size_t pixel, double x, double y) {
    double nearest = INFINITY, nearest_opaque = INFINITY, color[3] = {0, 0, 0};
    for (const shape *s = shapes; s < shapes + r->count; s++) {
        const float *paint = s->source->visual.color;
        double t = enter(s, x, y), alpha = fmin(paint[3], 1);
        if (alpha <= 0 || t < r->camera.near_distance || t > r->camera.far_distance || t > nearest_opaque) continue;
        for (int c = 0; c < 3; c++) color[c] += alpha * (paint[c] * (r->unlit ? 1 : 15 / (15 + t)) - color[c]);
        nearest = fmin(nearest, t);
        if (alpha == 1) nearest_opaque = t;
    }
    for (int c = 0; c < 3; c++) r->color[4 * pixel + c] = to_srgb(color[c]);
    r->color[4 * pixel + 3] = 255;
    r->depth[pixel] = (float)nearest;
}

static sequa_status fail(raycaster *r, const char *why) {
    r->error = why;
    return SEQUA_FAILED;
}

static sequa_status render(sequa_adapter *self, const sequa_frame *frame) {
    raycaster *r = (raycaster *)self;
    const sequa_transform *camera = &r->camera.transform;
    shape *shapes = malloc((r->count + 1) * sizeof *shapes);
    (void)frame;
    if (!shapes) return fail(r, "out of memory");
    for (size_t i = 0; i < r->count; i++) {
        const object *o = &r->objects[i];
        vec offset = add(vec_of(camera->position), vec_of(o->transform.position), -1);
        shapes[i] = (shape){o, into(o, offset), into(o, rotate((vec){1, 0, 0}, camera->rotation, 1)),
                            into(o, rotate((vec){0, 1, 0}, camera->rotation, 1)),
                            into(o, rotate((vec){0, 0, 1}, camera->rotation, 1)), dot(offset, offset)};
    }
    qsort(shapes, r->count, sizeof *shapes, drawing_order);
    double step = 2 * tan(r->camera.vertical_fov_deg * acos(-1) / 360) / r->height;
    for (uint32_t y = 0; y < r->height; y++)
        for (uint32_t x = 0; x < r->width; x++)
            draw_pixel(r, shapes, (size_t)y * r->width + x, (x + 0.5 - r->width / 2.0) * step, (r->height / 2.0 - y - 0.5) * step);
    free(shapes);
    return SEQUA_OK;
}

static sequa_status add_object(raycaster *r, const sequa_create_command *create) {
    if (r->count == r->capacity) {
        object *grown = realloc(r->objects, (2 * r->capacity + 16) * sizeof *grown);
        if (!grown) return fail(r, "out of memory");
        r->objects = grown;
        r->capacity = 2 * r->capacity + 16;
    }
    r->objects[r->count++] = (object){create->header.id, create->transform, create->visual};
    return SEQUA_OK;
}

static object *find(raycaster *r, uint64_t id) {
    object *o = r->objects;
    while (o->id != id) o++; /* the contract promises that it is there */
    return o;
}

static sequa_status apply(sequa_adapter *self, const void *batch, size_t size) {
    raycaster *r = (raycaster *)self;
    for (size_t at = 0; at < size;) {
        const void *any = (const char *)batch + at;
        const sequa_command *command = any;
        object *o;
        at += command->size;
        switch (command->op) {
        case SEQUA_OP_CREATE:
            if (add_object(r, any) != SEQUA_OK) return SEQUA_FAILED;
            break;
        case SEQUA_OP_DESTROY:
            o = find(r, command->id);
            *o = r->objects[--r->count];
            break;
        case SEQUA_OP_TRANSFORM: find(r, command->id)->transform = ((const sequa_transform_command *)any)->transform; break;
        case SEQUA_OP_VISUAL: find(r, command->id)->visual = ((const sequa_visual_command *)any)->visual; break;
        case SEQUA_OP_CAMERA: r->camera = *(const sequa_camera_command *)any; break;
        }
    }
    return SEQUA_OK;
}

static void capabilities(sequa_adapter *self, sequa_capabilities *out) {
    (void)self;
    *out = (sequa_capabilities){"raycast", "1.0", 1u << SEQUA_BUFFER_COLOR | 1u << SEQUA_BUFFER_DEPTH, 0, 1, 0};
}

static sequa_status start(sequa_adapter *self, const sequa_config *config) {
    raycaster *r = (raycaster *)self;
    r->width = config->width;
    r->height = config->height;
    r->color = calloc((size_t)r->width * r->height, 4);
    r->depth = calloc((size_t)r->width * r->height, sizeof(float));
    return r->color && r->depth ? SEQUA_OK : fail(r, "out of memory");
}

static sequa_status read_buffer(sequa_adapter *self, uint32_t buffer, sequa_image *out) {
    raycaster *r = (raycaster *)self;
    if (buffer > SEQUA_BUFFER_DEPTH) return fail(r, "only color and depth can be read");
    *out = (sequa_image){r->width, r->height, buffer == SEQUA_BUFFER_COLOR ? (void *)r->color : (void *)r->depth,
                         (size_t)4 * r->width * r->height};
    return SEQUA_OK;
}

static sequa_status stop(sequa_adapter *self) {
    (void)self;
    return SEQUA_OK;
}

static const char *last_error(sequa_adapter *self) { return ((raycaster *)self)->error; }

static sequa_adapter *refuse(char *error, size_t error_size, const char *why) {
    if (error) snprintf(error, error_size, "%s", why);
    return NULL;
}

sequa_adapter *sequa_create_engine_adapter(uint32_t interface_version, const char *options_json, char *error,
                                           size_t error_size) {
    const char *options = options_json && *options_json ? options_json + strspn(options_json, " \t\r\n") : "{}";
    if (interface_version != SEQUA_INTERFACE_VERSION) return refuse(error, error_size, "the interface version differs");
    if (*options != '{') return refuse(error, error_size, "the options are not a JSON object");
    raycaster *r = calloc(1, sizeof *r);
    if (!r) return refuse(error, error_size, "out of memory");
    r->table = (sequa_adapter){sizeof(sequa_adapter), capabilities, start, apply, render, NULL, read_buffer, stop, last_error};
    /* An adapter with more options than this should use a JSON library. */
    const char *unlit = strstr(options, "\"unlit\"");
    r->unlit = unlit && unlit[7 + strspn(unlit + 7, " \t\r\n:")] == 't';
    double pitch = -atan2(3, 8) / 2;
    r->camera = (sequa_camera_command){{0, 0, 0}, {{0, 3, 8}, {(float)sin(pitch), 0, 0, (float)cos(pitch)}, {1, 1, 1}}, 60, 0.1f, 1000};
    return &r->table;
}

void sequa_destroy_engine_adapter(sequa_adapter *adapter) {
    raycaster *r = (raycaster *)adapter;
    if (!r) return;
    free(r->objects);
    free(r->color);
    free(r->depth);
    free(r);
}

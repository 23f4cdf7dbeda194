/* Drawing's share of the kernel: shapes and sprites as quads, which either back end paints.
 *
 * Places are pixels of the frame. Like the rest, it keeps no state, and trusts no number.
 */
#pragma once

#include "../../sim/physics/c/kernel.h"

#define FAR 1e5 /* further out than this, a float is too coarse for a pixel */
#define RADIANS (PI / 180)

/* The bytes red, green, blue and alpha. In a vertex or a stop, it is premultiplied. */
typedef uint32_t Color;

typedef struct {
    float x, y, u, v;
    Color color;
} Vertex;

typedef struct {
    Vertex (*quads)[4];
    int32_t room, count;    /* the count goes on past the room, so that the caller can make more */
    float width, height;    /* of the frame: what lies outside it is left out */
    float white_u, white_v; /* where the texture is plain white */
} Mesh;

/* One picture of a crowd, by its centre. A negative scale mirrors it. */
typedef struct {
    int32_t picture;
    float x, y, angle, scale_x, scale_y;
    Color color;
} Pose;

/* Numbers the different keys that it is shown, from 0. */
enum { MOST_KEYS = 1 << 17 };
typedef struct {
    int64_t count;
    uint64_t keys[MOST_KEYS];
    int32_t slots[2 * MOST_KEYS];
} Distinct;
void forget_keys(Distinct *distinct);
int number_key(Distinct *distinct, uint64_t key);

static inline double within_reach(double x) { return clamp(x, -FAR, FAR); }

static inline Color scaled(Color color, double share) {
    uint32_t times = clamp(share, 0, 1) * 256 + 0.5;
    return (((color & 0xff00ff) * times + 0x800080) >> 8 & 0xff00ff) |
           (((color >> 8 & 0xff00ff) * times + 0x800080) & 0xff00ff00);
}

static inline Color premultiplied(Color color, bool light) {
    Color solid = color >> 24 == 255 ? color : scaled(color | 0xff000000, (color >> 24) / 255.0);
    return light ? solid & 0xffffff : solid;
}

static inline Vertex plain(const Mesh *mesh, double x, double y, Color color) {
    return (Vertex){clamp(x, -4 * FAR, 4 * FAR), clamp(y, -4 * FAR, 4 * FAR), mesh->white_u,
                    mesh->white_v, color};
}

/* The corners go round it, either way. */
static inline void add_quad(Mesh *mesh, Vertex a, Vertex b, Vertex c, Vertex d) {
    if (!(a.color | b.color | c.color | d.color)) return;
    if ((a.x < 0 && b.x < 0 && c.x < 0 && d.x < 0) || (a.y < 0 && b.y < 0 && c.y < 0 && d.y < 0))
        return;
    float right = mesh->width, bottom = mesh->height;
    if (a.x > right && b.x > right && c.x > right && d.x > right) return;
    if (a.y > bottom && b.y > bottom && c.y > bottom && d.y > bottom) return;
    if (mesh->count < mesh->room) {
        Vertex *quad = mesh->quads[mesh->count];
        quad[0] = a, quad[1] = b, quad[2] = c, quad[3] = d;
    }
    mesh->count += mesh->count < INT32_MAX;
}

static inline void add_rectangle(Mesh *mesh, double left, double top, double right, double bottom,
                                 Color color) {
    add_quad(mesh, plain(mesh, left, top, color), plain(mesh, right, top, color),
             plain(mesh, right, bottom, color), plain(mesh, left, bottom, color));
}

/* Paints quads of plain colour as a GPU would: a pixel belongs to whatever covers its centre. */
#include "mesh.h"

typedef struct {
    uint8_t *pixels; /* 32 bits each, with blue lowest */
    int32_t pitch, left, top, right, bottom;
} Target;

typedef uint32_t Pixels __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint16_t Halves __attribute__((vector_size(4 * LANES)));
typedef int16_t Signed __attribute__((vector_size(4 * LANES)));

/* Four pixels' colours, with a channel in each 16 bits, and how much of the old colour is kept. */
typedef struct {
    Pixels red_blue, green, kept;
} Paint;

INLINE Paint paint_of(Pixels red, Pixels green, Pixels blue, Pixels alpha) {
    Pixels kept = 256 - alpha - (alpha >> 7);
    return (Paint){red << 16 | blue, green, kept << 16 | kept};
}

INLINE Pixels blend_channels(Pixels old, Pixels paint, Pixels kept) {
    Halves sum = (((Halves)(old & 0xff00ff) * (Halves)kept + 128) >> 8) + (Halves)paint;
    return (Pixels)(sum | (Halves)((Signed)sum > 255)) & 0xff00ff;
}

INLINE Pixels blend(Pixels old, Paint paint) {
    return blend_channels(old, paint.red_blue, paint.kept) |
           blend_channels(old >> 8, paint.green | 0xff0000, paint.kept) << 8;
}

/* The last few of a row are painted one by one, since what lies past them may not be ours. */
INLINE void paint_some(uint32_t *pixels, int count, Paint paint) {
    if (count >= LANES) {
        *(Pixels *)pixels = blend(*(Pixels *)pixels, paint);
        return;
    }
    Pixels result = blend((Pixels){pixels[0], pixels[count > 1], pixels[count - 1], 0}, paint);
    /* In this order, a pixel that stands in for a missing one is written over again. */
    pixels[count - 1] = result[2], pixels[count > 1] = result[1], pixels[0] = result[0];
}

INLINE Floats channels(Color color) {
    return (Floats){color & 255, color >> 8 & 255, color >> 16 & 255, color >> 24};
}

INLINE Paint flat_paint(Color color) {
    Pixels none = {0};
    return paint_of(none + (color & 255), none + (color >> 8 & 255), none + (color >> 16 & 255),
                    none + (color >> 24));
}

INLINE Pixels as_bytes(Floats values) {
    values = (Floats)((Ints)values & (values > 0));
    Ints over = values > 255;
    return (Pixels)(__builtin_convertvector((Floats)((Ints)values & ~over), Ints) | (over & 255));
}

INLINE void paint_flat(uint32_t *pixels, int count, Paint paint) {
    for (int n = 0; n < count; n += LANES) paint_some(pixels + n, count - n, paint);
}

INLINE void paint_ramp(uint32_t *pixels, int count, Floats start, Floats slope) {
    Floats at = {0, 1, 2, 3};
    for (int n = 0; n < count; n += LANES, at += LANES)
        paint_some(pixels + n, count - n,
                   paint_of(as_bytes(start[0] + slope[0] * at), as_bytes(start[1] + slope[1] * at),
                            as_bytes(start[2] + slope[2] * at),
                            as_bytes(start[3] + slope[3] * at)));
}

/* The first pixel whose centre is not before a place. */
INLINE int pixel_at(double place, int low, int high) {
    return high - (int)(high + 0.5 - clamp(place, low, high));
}

INLINE uint32_t *row_of(const Target *target, int y) {
    return (uint32_t *)(target->pixels + (int64_t)y * target->pitch);
}

static void paint_triangle(const Target *target, Vertex a, Vertex b, Vertex c) {
    Vertex was;
    if (a.y > b.y) was = a, a = b, b = was;
    if (b.y > c.y) was = b, b = c, c = was;
    if (a.y > b.y) was = a, a = b, b = was;
    double area = ((double)b.x - a.x) * (c.y - a.y) - ((double)c.x - a.x) * (b.y - a.y);
    if (!(magnitude(area) > 1e-4) || !(a.color | b.color | c.color)) return;
    bool flat = a.color == b.color && a.color == c.color;
    Paint paint = flat_paint(a.color);
    Floats base = channels(a.color), to_b = channels(b.color) - base,
           to_c = channels(c.color) - base;
    Floats across = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) / (float)area;
    Floats down = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) / (float)area;
    /* An edge is followed from its top, so two triangles that share it agree on every pixel. */
    double long_slope = ((double)c.x - a.x) / ((double)c.y - a.y);
    for (int half = 0; half < 2; half++) {
        Vertex from = half ? b : a, to = half ? c : b;
        double slope = ((double)to.x - from.x) / ((double)to.y - from.y);
        int end = pixel_at(to.y, target->top, target->bottom);
        for (int y = pixel_at(from.y, target->top, target->bottom); y < end; y++) {
            double one = a.x + (y + 0.5 - a.y) * long_slope;
            double other = from.x + (y + 0.5 - from.y) * slope;
            int left = pixel_at(lesser(one, other), target->left, target->right);
            int count = pixel_at(greater(one, other), target->left, target->right) - left;
            if (count <= 0) continue;
            if (flat)
                paint_flat(row_of(target, y) + left, count, paint);
            else
                paint_ramp(row_of(target, y) + left, count,
                           base + 0.5f + across * (left + 0.5f - a.x) + down * (y + 0.5f - a.y),
                           across);
        }
    }
}

static bool is_rectangle(const Vertex *v) {
    return v[0].y == v[1].y && v[1].x == v[2].x && v[2].y == v[3].y && v[3].x == v[0].x &&
           v[0].color == v[1].color && v[0].color == v[2].color && v[0].color == v[3].color;
}

static void paint_rectangle(const Target *target, Vertex a, Vertex b) {
    int left = pixel_at(lesser(a.x, b.x), target->left, target->right);
    int count = pixel_at(greater(a.x, b.x), target->left, target->right) - left;
    int end = pixel_at(greater(a.y, b.y), target->top, target->bottom);
    Paint paint = flat_paint(a.color);
    for (int y = pixel_at(lesser(a.y, b.y), target->top, target->bottom); y < end; y++)
        paint_flat(row_of(target, y) + left, count, paint);
}

EXPORT void paint_mesh(const Mesh *mesh, const Target *target) {
    for (int n = 0; n < mesh->count && n < mesh->room; n++) {
        const Vertex *v = mesh->quads[n];
        if (is_rectangle(v)) {
            paint_rectangle(target, v[0], v[2]);
        } else {
            paint_triangle(target, v[0], v[1], v[2]);
            paint_triangle(target, v[0], v[2], v[3]);
        }
    }
}

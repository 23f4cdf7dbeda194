/* Pictures: as quads for the GPU, and as the variants that the software painter bakes. */
#include "mesh.h"

/* A part of a texture. Its size is in pixels. */
typedef struct {
    float left, top, right, bottom, width, height;
    int32_t texture; /* negative for a picture that is not there */
} Slot;

typedef struct {
    double left, top, right, bottom;
} Edges;

static inline void add_textured(Mesh *mesh, const Slot *slot, float x, float y, float across_x,
                                float across_y, float down_x, float down_y, Color color) {
    add_quad(
        mesh, (Vertex){x, y, slot->left, slot->top, color},
        (Vertex){x + across_x, y + across_y, slot->right, slot->top, color},
        (Vertex){x + across_x + down_x, y + across_y + down_y, slot->right, slot->bottom, color},
        (Vertex){x + down_x, y + down_y, slot->left, slot->bottom, color});
}

EXPORT void add_box(Mesh *mesh, const Edges *box, Color color) {
    add_rectangle(mesh, box->left, box->top, box->right, box->bottom, premultiplied(color, false));
}

EXPORT void add_stretched(Mesh *mesh, const Edges *box, const Slot *slot, Color color, int light) {
    double left = within_reach(box->left), top = within_reach(box->top);
    add_textured(mesh, slot, left, top, within_reach(box->right) - left, 0, 0,
                 within_reach(box->bottom) - top, premultiplied(color, light));
}

static inline double nearest(double x) { return (int)(within_reach(x) + FAR + 0.5) - FAR; }

/* Right to a ten-thousandth, which no sprite shows, in a fifth of the time of the exact ones. */
static inline void turn_by(double degrees, double *cosine, double *sine) {
    double turns = within_reach(degrees) / 360, half = (turns - nearest(turns)) * PI,
           square = half * half;
    double s =
        half *
        (1 - square * (1 / 6. - square * (1 / 120. - square * (1 / 5040. - square / 362880))));
    double c = 1 - square * (1 / 2. - square * (1 / 24. - square * (1 / 720. - square / 40320)));
    *cosine = c * c - s * s, *sine = 2 * s * c;
}

/* From `first` on, while their pictures are on one texture. Returns the first that is not. */
EXPORT int add_sprites(Mesh *mesh, const Pose *poses, int first, int count, const Slot *slots,
                       int pictures, int texture, int light) {
    for (int n = first; n < count; n++) {
        Pose pose = poses[n];
        if (pose.picture < 0 || pose.picture >= pictures) continue;
        const Slot *slot = &slots[pose.picture];
        if (slot->texture < 0) continue;
        if (slot->texture != texture) return n;
        double width = within_reach(slot->width * pose.scale_x), x = within_reach(pose.x);
        double height = within_reach(slot->height * pose.scale_y), y = within_reach(pose.y);
        double cosine = 1, sine = 0;
        if (pose.angle) turn_by(pose.angle, &cosine, &sine);
        /* A picture at its own size lies on whole pixels, or it would blur. One that is bent has
         * its middle in the same place, or it would jump each time that it straightens. */
        double half_x = slot->width / 2, half_y = slot->height / 2;
        x = nearest(x - half_x) + half_x - (width * cosine - height * sine) / 2;
        y = nearest(y - half_y) + half_y - (width * sine + height * cosine) / 2;
        add_textured(mesh, slot, x, y, width * cosine, width * sine, -height * sine,
                     height * cosine, premultiplied(pose.color, light));
    }
    return count;
}

static int32_t *slot_of(Distinct *distinct, uint64_t key) {
    uint32_t at = key * 0x9e3779b97f4a7c15 >> 46;
    while (distinct->slots[at] && distinct->keys[distinct->slots[at] - 1] != key)
        at = (at + 1) % (2 * MOST_KEYS);
    return &distinct->slots[at];
}

/* Last first, so that each is still found where it was put. */
void forget_keys(Distinct *distinct) {
    for (; distinct->count; distinct->count--)
        *slot_of(distinct, distinct->keys[distinct->count - 1]) = 0;
}

int number_key(Distinct *distinct, uint64_t key) {
    int32_t *slot = slot_of(distinct, key);
    if (!*slot && distinct->count < MOST_KEYS) {
        distinct->keys[distinct->count++] = key;
        *slot = distinct->count;
    }
    return *slot ? *slot - 1 : 0;
}

EXPORT int64_t distinct_size(void) { return sizeof(Distinct); }

static uint64_t sixteenths(double scale) { return clamp(scale * 16 + 128.5, 0, 255); }

/* Round each pose to a variant, so that few need baking. software.py reads the keys. */
EXPORT void number_variants(const Pose *poses, int count, Distinct *distinct, int32_t *numbers) {
    forget_keys(distinct);
    for (int n = 0; n < count; n++) {
        Pose pose = poses[n];
        Color color = pose.color;
        uint64_t turn = (int64_t)round_down(within_reach(pose.angle) * (64.0 / 360) + 0.5) & 63;
        uint64_t key = (uint64_t)(pose.picture & 0xfffff) << 6 | turn;
        key = (key << 8 | sixteenths(pose.scale_x)) << 8 | sixteenths(pose.scale_y);
        key = (key << 4 | ((color >> 24) + 16) / 32) << 15;
        key |= (color >> 3 & 31) << 10 | (color >> 11 & 31) << 5 | (color >> 19 & 31);
        numbers[n] = number_key(distinct, key);
    }
}

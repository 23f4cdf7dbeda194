/* Scales and turns a picture in one pass, about its exact middle, as a GPU samples it. pygame takes
 * two, each of which shifts it by up to a pixel, so a picture that rocks would also shiver. */
#include "mesh.h"

typedef struct {
    uint32_t *pixels; /* premultiplied */
    int32_t pitch, width, height;
} Image;

/* The channels, with 16 bits for each. */
INLINE uint64_t texel(const Image *image, int x, int y) {
    if (x < 0 || y < 0 || x >= image->width || y >= image->height) return 0;
    uint64_t color = image->pixels[(int64_t)y * (image->pitch / 4) + x];
    return (color | color << 24) & 0xff00ff00ff00ff;
}

INLINE int least(int a, int b) { return a < b ? a : b; }

INLINE uint64_t mixed(uint64_t a, uint64_t b, int share) {
    return (a * (256 - share) + b * share + 0x80008000800080) >> 8 & 0xff00ff00ff00ff;
}

/* `steps` has the way across and down the source for a pixel across the target, and for one down.
 * The target is clear to begin with; `margins` gets how much stays so on both sides, each way. */
EXPORT void bend_picture(const Image *from, const Image *to, const double *steps, int crisp,
                         int32_t *margins) {
    int side = (to->width - 1) / 2, top = (to->height - 1) / 2;
    for (int y = 0; y < to->height; y++) {
        uint32_t *row = to->pixels + (int64_t)y * (to->pitch / 4);
        double left = (1 - to->width) / 2.0, down = y + (1 - to->height) / 2.0, one = 1 << 24;
        /* In fixed point, and from the middle of the source's first pixel. */
        int64_t u = within_reach(left * steps[0] + down * steps[2] + (from->width - 1) / 2.0) * one;
        int64_t v =
            within_reach(left * steps[1] + down * steps[3] + (from->height - 1) / 2.0) * one;
        int64_t du = clamp(steps[0], -99, 99) * one, dv = clamp(steps[1], -99, 99) * one;
        for (int x = 0; x < to->width; x++, u += du, v += dv) {
            int at = u >> 24, line = v >> 24, across = u >> 16 & 255, along = v >> 16 & 255;
            if (at < -1 || line < -1 || at >= from->width || line >= from->height) continue;
            uint64_t color =
                crisp
                    ? texel(from, at + across / 128, line + along / 128)
                    : mixed(mixed(texel(from, at, line), texel(from, at + 1, line), across),
                            mixed(texel(from, at, line + 1), texel(from, at + 1, line + 1), across),
                            along);
            row[x] = color | color >> 24;
            if (!color) continue;
            side = least(side, least(x, to->width - 1 - x));
            top = least(top, least(y, to->height - 1 - y));
        }
    }
    margins[0] = side, margins[1] = top;
}

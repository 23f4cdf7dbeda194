/* Setting the velocities of many rows, except where a script steers. Each routine works out so
 * many lanes, of vx, vy, angle, x and y, and ends in `store_many`, whose result it gives. */
#include "kernel.h"

static int store_motion(Sim *sim, int lanes, int count) {
    static const int fields[] = {F_vx, F_vy, F_angle, F_x, F_y};
    lanes = lanes < 5 ? lanes : 5;
    for (int lane = 0; lane < lanes; lane++) sim->given[lane] = fields[lane];
    return store_many(sim, lanes, count);
}

/* To the velocities in the first two lanes. */
EXPORT int steer(Sim *sim, int count, int lanes) {
    const bool face = lanes > 2;
    count = listed(count);
    double *vx = sim->lanes[0], *vy = sim->lanes[1], *angle = sim->lanes[2];
    if (face) headings(vx, vy, angle, count);
    int64_t *rows = sim->rows;
    const int32_t *steered = I(steered);
    for (int at = 0; at < count; at++) {
        int row = valid(rows[at]);
        if (steered[row]) rows[at] = NOBODY;
        if (face && vx[at] == 0 && vy[at] == 0) angle[at] = F(angle)[row];
    }
    return store_motion(sim, lanes, count);
}

/* Steers each row at its speed toward the place in the first two lanes, to stop at a distance from
 * it. None turns by more than `most` degrees, and one that stands starts from the way it faces. */
EXPORT int head_for(Sim *sim, int count, int lanes, double most, double distance) {
    count = listed(count);
    double *vx = sim->lanes[0], *vy = sim->lanes[1], *angle = sim->lanes[2];
    sim->given[0] = F_x, sim->given[1] = F_y;
    if (!fit_to_store(sim, 2, count)) return -1;
    most = clamp(most, 0, 180);
    const double cos = exact_cos(most * (PI / 180)), sin = exact_sin(most * (PI / 180));
    double *aimed_x = sim->lanes[3], *aimed_y = sim->lanes[4], *aimed_angle = sim->lanes[5];
    int aimed = 0;
    for (int at = 0; at < count; at++) {
        const int row = valid(sim->rows[at]);
        if (I(steered)[row]) sim->rows[at] = NOBODY;
        double x = vx[at] - F(x)[row], y = vy[at] - F(y)[row], far = length_of(x, y);
        double pace = lesser(F(speed)[row], greater(far - distance, 0) * (1 / STEP));
        angle[at] = F(angle)[row];
        if (most < 180) {
            double old_x = F(vx)[row], old_y = F(vy)[row], old = length_of(old_x, old_y);
            if (old == 0) {
                double facing = angle[at] * (PI / 180);
                old_x = exact_cos(facing), old_y = exact_sin(facing), old = 1;
            }
            if (old_x * x + old_y * y < old * far * cos) {
                double side = __builtin_copysign(1, old_x * y - old_y * x + 0.0);
                double scale = pace / old;
                vx[at] = (old_x * cos - old_y * side * sin) * scale;
                vy[at] = (old_y * cos + old_x * side * sin) * scale;
                angle[at] += side * most;
                continue;
            }
        }
        pace /= far + 1e-100;
        vx[at] = x * pace, vy[at] = y * pace;
        if (far > 0) aimed_x[aimed] = x, aimed_y[aimed] = y, sim->found[aimed++] = at;
    }
    headings(aimed_x, aimed_y, aimed_angle, aimed);
    for (int at = 0; at < aimed; at++) angle[sim->found[at]] = aimed_angle[at];
    return store_motion(sim, lanes, count);
}

typedef struct {
    double degrees, cos, sin;
} Turn;

/* Turns each row by the degrees in the first lane. With 5 lanes, it does so after the seconds in
 * the second lane, and so steps aside to where its straight move will end as the bent one would. */
EXPORT int turn(Sim *sim, int count, int lanes) {
    const bool late = lanes > 3;
    count = listed(count);
    double *vx = sim->lanes[0], *vy = sim->lanes[1], *angle = sim->lanes[2];
    sim->given[0] = F_angle, sim->given[1] = F_x;
    if (!fit_to_store(sim, late ? 2 : 1, count)) return -1;
    Turn known[64]; /* A crowd makes few different turns. */
    for (int at = 0; at < 64; at++) known[at] = (Turn){0, 1, 0};
    for (int at = 0; at < count; at++) {
        const int row = valid(sim->rows[at]);
        if (I(steered)[row]) sim->rows[at] = NOBODY;
        const double degrees = vx[at], x = F(vx)[row], y = F(vy)[row];
        uint64_t bits;
        __builtin_memcpy(&bits, &degrees, sizeof bits);
        Turn *by = &known[bits * 0x9e3779b97f4a7c15 >> 58];
        if (by->degrees != degrees)
            *by = (Turn){degrees, exact_cos(degrees * (PI / 180)), exact_sin(degrees * (PI / 180))};
        const double new_x = x * by->cos - y * by->sin, new_y = x * by->sin + y * by->cos;
        if (late) {
            sim->lanes[3][at] = F(x)[row] + (x - new_x) * vy[at];
            sim->lanes[4][at] = F(y)[row] + (y - new_y) * vy[at];
        }
        vx[at] = new_x, vy[at] = new_y, angle[at] = F(angle)[row] + degrees;
    }
    return store_motion(sim, lanes, count);
}

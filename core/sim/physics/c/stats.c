/* The one routine that writes a field, and the ways to call it for many rows. */
#include "kernel.h"

#define ABSURD 1e29 /* as in `checked`, in model/events.py */

static inline void put(Sim *sim, int field, Bounds bounds, int row, double value) {
    value = clamp(value, bounds.low, bounds.high) + 0.0; /* no -0 */
    double *health = &F(health)[row];
    if (field == F_health) {
        bool at_floor = *health > 0 && *health <= F(health_floor)[row];
        value = lesser(value, at_floor ? *health : F(max_health)[row]);
        I(hit_by)[row] = NOBODY;
        sim->wounded |= value <= 0;
    } else if (field == F_max_health && *health > 0) {
        *health = lesser(value, *health + greater(value - F(max_health)[row], 0));
    } else if (field == F_x || field == F_y) {
        sim->floats[field == F_x ? F_prev_x : F_prev_y][row] = value; /* a jump, not a move */
    }
    sim->floats[field][row] = value;
}

void store(Sim *sim, int field, int row, double value) {
    if (valid(row) && field >= 0 && field < sim->fields)
        put(sim, field, sim->bounds[field], row, value);
}

/* Whether the lanes name real fields, and hold no number that can only be a mistake. */
bool fit_to_store(const Sim *sim, int lanes, int count) {
    bool fit = lanes >= 0 && lanes <= sim->fields;
    for (int lane = 0; fit && lane < lanes; lane++) {
        fit = sim->given[lane] >= 0 && sim->given[lane] < sim->fields;
        double most = sim->given[lane] == F_x || sim->given[lane] == F_y ? 1e12 : ABSURD;
        for (int at = 0; at < count; at++) fit &= magnitude(sim->lanes[lane][at]) <= most;
    }
    return fit;
}

/* Stores the lanes in the rows, or nothing and gives -1. A row with modifiers or limits on one of
 * the fields is left to the caller: `found` gets its place in the list, and those are counted. */
EXPORT int store_many(Sim *sim, int lanes, int count) {
    count = listed(count);
    if (!fit_to_store(sim, lanes, count)) return -1;
    int32_t fields = 0;
    for (int lane = 0; lane < lanes; lane++) fields |= 1 << sim->given[lane] % 31;
    int left = 0;
    for (int at = 0; at < count; at++) {
        int row = valid(sim->rows[at]);
        if (I(tracked)[row] & fields) sim->found[left++] = at, row = NOBODY;
        sim->scratch->near[at] = row;
    }
    for (int lane = 0; lane < lanes; lane++) {
        const int field = sim->given[lane];
        const Bounds bounds = sim->bounds[field];
        const int32_t *rows = sim->scratch->near;
        const double *values = sim->lanes[lane];
#pragma GCC unroll 4
        for (int at = 0; at < count; at++)
            if (rows[at]) put(sim, field, bounds, rows[at], values[at]);
    }
    return left;
}

/* The same for velocities in the first two lanes, except where a script steers. */
EXPORT int steer(Sim *sim, int count, int face) {
    count = listed(count);
    double *vx = sim->lanes[0], *vy = sim->lanes[1], *angle = sim->lanes[2];
    if (face) headings(vx, vy, angle, count);
    for (int at = 0; at < count; at++) {
        int row = valid(sim->rows[at]);
        if (I(steered)[row]) sim->rows[at] = NOBODY;
        if (vx[at] == 0 && vy[at] == 0) angle[at] = F(angle)[row];
    }
    sim->given[0] = F_vx, sim->given[1] = F_vy, sim->given[2] = F_angle;
    return store_many(sim, face ? 3 : 2, count);
}

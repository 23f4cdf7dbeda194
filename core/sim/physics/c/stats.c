/* The one routine that writes a field, and the ways to call it for many rows. */
#include "kernel.h"

#define ABSURD 1e29 /* as in `checked`, in model/events.py */

static inline double bounded(double value, Bounds bounds) {
    return clamp(value, bounds.low, bounds.high) + 0.0; /* no -0 */
}

/* Whether `put` does more for a field than keep it within its bounds. */
static inline bool has_effects(int field) {
    return field == F_health || field == F_max_health || field == F_x || field == F_y;
}

static inline void put(Sim *sim, int field, Bounds bounds, int row, double value) {
    value = bounded(value, bounds);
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

/* Compares the bits, by which NaN is larger than any number, since that vectorises. */
static bool all_within(const double *values, int count, double most) {
    uint64_t limit, bits, over = 0;
    __builtin_memcpy(&limit, &most, sizeof limit);
    for (int at = 0; at < count; at++) {
        __builtin_memcpy(&bits, &values[at], sizeof bits);
        over |= limit - (bits & INT64_MAX);
    }
    return !(over >> 63);
}

/* Whether the lanes name real fields, and hold no number that can only be a mistake. */
bool fit_to_store(const Sim *sim, int lanes, int count) {
    bool fit = lanes >= 0 && lanes <= sim->fields;
    for (int lane = 0; fit && lane < lanes; lane++) {
        fit = sim->given[lane] >= 0 && sim->given[lane] < sim->fields;
        double most = sim->given[lane] == F_x || sim->given[lane] == F_y ? 1e12 : ABSURD;
        fit &= all_within(sim->lanes[lane], count, most);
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
    int32_t *restrict rows = sim->scratch->near;
    const int32_t *tracked = I(tracked);
    const int64_t *asked = sim->rows;
    for (int at = 0; at < count; at++) {
        int row = valid(asked[at]);
        if (__builtin_expect(tracked[row] & fields, 0)) sim->found[left++] = at, row = NOBODY;
        rows[at] = row;
    }
    for (int lane = 0; lane < lanes; lane++) {
        const int field = sim->given[lane];
        const Bounds bounds = sim->bounds[field];
        const double *values = sim->lanes[lane];
        if (has_effects(field)) {
            for (int at = 0; at < count; at++)
                if (rows[at]) put(sim, field, bounds, rows[at], values[at]);
            continue;
        }
        /* Writing to nobody's row and mending it afterwards spares a branch for each. */
        double *restrict column = sim->floats[field];
        const double nobody = column[NOBODY];
#pragma GCC unroll 4
        for (int at = 0; at < count; at++) column[rows[at]] = bounded(values[at], bounds);
        column[NOBODY] = nobody;
    }
    return left;
}

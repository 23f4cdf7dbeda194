/* The life of a row: filled, admitted to play, dismissed, emptied, and free again. */
#include "kernel.h"

#define NAME(name) #name " "
EXPORT const char *float_names(void) { return FLOATS(NAME); }
EXPORT const char *int_names(void) { return INTS(NAME); }
EXPORT int64_t sim_size(void) { return sizeof(Sim); }
EXPORT int64_t scratch_size(void) { return sizeof(Scratch); }

/* Rows that were emptied become free only now, so that a list of rows is good for a whole tick. */
EXPORT void begin_tick(Sim *sim, int tick) {
    int top = sim->top;
    int32_t *state = I(state);
    for (int row = 1; row < top; row++) state[row] = state[row] == GONE ? FREE : state[row];
    while (top > 1 && state[top - 1] == FREE) top--;
    for (int row = 1; row < top; row++) F(prev_x)[row] = F(x)[row];
    for (int row = 1; row < top; row++) F(prev_y)[row] = F(y)[row];
    sim->tick = tick, sim->top = top, sim->cursor = 1, sim->shown = 0;
}

static int claim(Sim *sim, int count) {
    int claimed = 0, row = sim->cursor;
    for (; claimed < count && row < SPARE; row++)
        if (I(state)[row] == FREE) sim->found[claimed++] = row;
    sim->cursor = row;
    if (row > sim->top) sim->top = row;
    return claimed;
}

static void set_up(Sim *sim, int row, int at, int lanes, double power) {
    int health = -1;
    bool aimed = false;
    for (int lane = 0; lane < lanes; lane++) {
        int field = sim->given[lane];
        if (field == F_health) health = lane;
        if (field != F_health) store(sim, field, row, sim->lanes[lane][at]);
        aimed |= field == F_vx || field == F_vy;
    }
    if (health >= 0) {
        store(sim, F_max_health, row, greater(sim->lanes[health][at], F(max_health)[row]));
        store(sim, F_health, row, sim->lanes[health][at]);
    }
    store(sim, F_power, row, F(power)[row] * power);
    int anchor = linked(sim, I_anchor, row);
    if (anchor) {
        store(sim, F_offset_x, row, F(x)[row] - F(x)[anchor]);
        store(sim, F_offset_y, row, F(y)[row] - F(y)[anchor]);
    } else if (I(role)[row] == SHOT && !aimed) {
        double turn = F(angle)[row] * (PI / 180);
        store(sim, F_vx, row, F(speed)[row] * exact_cos(turn));
        store(sim, F_vy, row, F(speed)[row] * exact_sin(turn));
    }
}

/* Fills the lowest free rows from a prefab, and then from the lanes. Gives how many there was room
 * for, or -1 if a value is not fit to store. */
EXPORT int spawn(Sim *sim, const double *floats, const int32_t *ints, int lanes, int count,
                 double power) {
    count = listed(count);
    if (!fit_to_store(sim, lanes, count)) return -1;
    count = claim(sim, count < INT32_MAX - sim->serial ? count : 0);
    const int64_t *rows = sim->found;
    for (int field = 0; field < sim->fields; field++)
        for (int at = 0; at < count; at++) sim->floats[field][rows[at]] = floats[field];
    for (int column = 0; column < INT_COUNT; column++)
        for (int at = 0; at < count; at++) sim->ints[column][rows[at]] = ints[column];
    for (int at = 0; at < count; at++) {
        int row = (int)rows[at];
        I(id)[row] = ++sim->serial, I(state)[row] = ARRIVING, I(born)[row] = sim->tick;
        set_up(sim, row, at, lanes, power);
    }
    sim->arriving |= count > 0;
    return count;
}

static void count_in(Sim *sim, int row, int change) {
    Tally *kind = tally(sim, I(kind)[row]);
    kind->active += change, kind->changed = 1;
    I(counted)[row] = change > 0;
}

/* Puts those of the rows that are still arriving into play, and lists them. `idle` marks the kinds
 * that do nothing unless they are held. */
EXPORT int admit(Sim *sim, int count, const char *idle, int kinds) {
    int admitted = 0;
    for (int at = 0; at < listed(count); at++) {
        int row = valid(sim->rows[at]), kind = I(kind)[row];
        if (!row || I(state)[row] != ARRIVING) continue;
        I(state)[row] = LIVE;
        tally(sim, kind)->spawned++;
        if (I(rank)[row] || kind < 0 || kind >= kinds || !idle[kind]) count_in(sim, row, 1);
        sim->wounded |= F(health)[row] <= 0;
        sim->found[admitted++] = row;
    }
    return admitted;
}

void dismiss(Sim *sim, int row) {
    if (valid(row) && row != sim->director && alive(sim, row))
        I(state)[row] = LEAVING, sim->leaving = 1;
}

EXPORT void dismiss_many(Sim *sim, int count) {
    for (int at = 0; at < listed(count); at++) dismiss(sim, valid(sim->rows[at]));
}

/* Empties the rows that are leaving, and dismisses what was attached to them. */
EXPORT void release(Sim *sim) {
    int count = rows_in_state(sim, LEAVING);
    for (int at = 0; at < count; at++) {
        int row = (int)sim->found[at];
        if (I(counted)[row]) count_in(sim, row, -1);
        I(state)[row] = GONE, I(id)[row] = I(anchor)[row] = 0;
    }
    sim->leaving = 0;
    EACH_ROW_WHERE(I(anchor)[row] != 0) {
        if (!linked(sim, I_anchor, row) || (I(weapon)[row] && !linked(sim, I_weapon, row)))
            dismiss(sim, row);
    }
}

/* Finding rows. Each of these lists them in `found`, and says how many. */
#include "kernel.h"

int rows_in_state(Sim *sim, int state) {
    int count = 0;
    const int32_t *states = I(state);
    for (int row = 1, top = sim->top; row < top; row++)
        if (states[row] == state) sim->found[count++] = row;
    return count;
}

EXPORT int dying(Sim *sim) {
    int count = 0;
    sim->wounded = 0;
    for (int row = 1, top = sim->top; row < top; row++)
        if (F(health)[row] <= 0 && I(state)[row] == LIVE && row != sim->director)
            sim->found[count++] = row;
    return count;
}

/* Those in play whose kinds are wanted, on a team unless that is -1, and of at least a rank. */
EXPORT int select_rows(Sim *sim, const char *wanted, int kinds, int team, int rank) {
    int count = 0;
    int64_t *found = sim->found;
    for (int row = 1, top = sim->top; row < top; row++) {
        uint32_t kind = (uint32_t)I(kind)[row];
        found[count] = row;
        count += wanted[kind < (uint32_t)kinds ? kind : 0] & (I(state)[row] == LIVE);
    }
    if (team < 0 && !rank) return count;
    int kept = 0;
    for (int at = 0; at < count; at++)
        if ((team < 0 || I(team)[found[at]] == team) && I(rank)[found[at]] >= rank)
            found[kept++] = found[at];
    return kept;
}

/* Those of the rows whose clocks have passed a multiple of the period in the last tick, once for
 * each. The golden ratio of their ids keeps a crowd out of step. */
EXPORT int take_turns(Sim *sim, int count, double seconds) {
    double period = clamp(seconds, 0.001, 1e12) * RATE;
    int due = 0;
    for (int at = 0; at < listed(count); at++) {
        int row = valid(sim->rows[at]);
        double phase = I(id)[row] * 0.6180339887498949;
        double turns = round_down(F(clock)[row] / period + phase) -
                       round_down(F(prev_clock)[row] / period + phase);
        for (int turn = (int)clamp(turns, 0, SPARE - due); turn; turn--) sim->found[due++] = row;
    }
    return due;
}

static int list_foes(const Sim *sim, int team, int32_t *foes) {
    int count = 0;
    for (int row = 1, top = sim->top; row < top; row++)
        if (I(team)[row] == team && I(role)[row] == FIGHTER && tangible(sim, row) &&
            !I(hidden)[row])
            foes[count++] = row;
    return count;
}

/* For each of the rows, its nearest foe; and in the lanes, the unit vector to it and the distance.
 * The foes of neutrals are the player's side. */
EXPORT int toward_foes(Sim *sim, int count) {
    int known[2] = {-1, -1};
    const double *xs = F(x), *ys = F(y);
    count = listed(count);
    for (int at = 0; at < count; at++) {
        int row = valid(sim->rows[at]), side = I(team)[row] == PLAYER, nearest = NOBODY;
        int32_t *foes = sim->scratch->foes[side];
        if (known[side] < 0) known[side] = list_foes(sim, side ? ENEMY : PLAYER, foes);
        double best = __builtin_inf(), way_x = 0, way_y = 0;
        for (int each = 0; each < known[side]; each++) {
            double dx = xs[foes[each]] - xs[row], dy = ys[foes[each]] - ys[row];
            if (dx * dx + dy * dy < best)
                best = dx * dx + dy * dy, way_x = dx, way_y = dy, nearest = foes[each];
        }
        double distance = root(best), scale = 1 / (distance + 1e-100);
        sim->lanes[0][at] = way_x * scale, sim->lanes[1][at] = way_y * scale;
        sim->lanes[2][at] = distance, sim->found[at] = nearest;
    }
    return count;
}

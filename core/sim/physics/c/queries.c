/* Finding rows. Each of these lists them in `found`, and says how many. */
#include "kernel.h"

int rows_in_state(Sim *sim, int state) {
    int count = 0;
    EACH_ROW_WHERE(I(state)[row] == state) sim->found[count++] = row;
    return count;
}

EXPORT int dying(Sim *sim) {
    int count = 0;
    sim->wounded = 0;
    EACH_ROW_WHERE(F(health)[row] <= 0) {
        if (I(state)[row] == LIVE && row != sim->director) sim->found[count++] = row;
    }
    return count;
}

/* Those in play whose kinds are wanted, on a team unless that is -1, and of at least a rank. */
EXPORT int select_rows(Sim *sim, const char *wanted, int kinds, int team, int rank) {
    int count = 0;
    int64_t *found = sim->found;
    /* Rows of a kind tend to lie together, so most blocks have none between these two. */
    int first = 0, last = kinds - 1;
    while (first < last && !wanted[first]) first++;
    while (first < last && !wanted[last]) last--;
    for (int block = 0, top = sim->top; block < top && kinds > 0; block += BLOCK) {
        int32_t kind[BLOCK], may[BLOCK], any = 0;
#pragma GCC unroll 1
        for (int64_t at = 0; at < BLOCK; at++) {
            int32_t own = I(kind)[block + at];
            may[at] = (own >= first) & (own <= last) & (I(state)[block + at] == LIVE);
            kind[at] = own & -may[at], any |= may[at];
        }
        if (!any) continue;
        for (int at = 0; at < BLOCK; at++)
            found[count] = block + at, count += wanted[kind[at]] & may[at];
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

/* In degrees; NaN if either is nobody. */
EXPORT double angle_between(const Sim *sim, int from, int to) {
    from = valid(from), to = valid(to);
    if (!from || !to) return __builtin_nan("");
    return exact_atan2(F(y)[to] - F(y)[from], F(x)[to] - F(x)[from]) * (180 / PI);
}

int list_foes(const Sim *sim, int team, int32_t *foes) {
    int count = 0;
    const int32_t *teams = I(team), *roles = I(role), *states = I(state), *hidden = I(hidden),
                  *intangible = I(intangible);
    EACH_ROW_WHERE(teams[row] == team) {
        foes[count] = row;
        count += !((roles[row] ^ FIGHTER) | (states[row] ^ LIVE) | hidden[row] | intangible[row]);
    }
    return count;
}

/* For each of the rows, its nearest foe; and in the lanes, the unit vector to it and the distance.
 * The foes of neutrals are the player's side. */
EXPORT int toward_foes(Sim *sim, int count, int round_walls) {
    int known[2] = {-1, -1};
    const double *xs = F(x), *ys = F(y);
    double *across = sim->lanes[0], *down = sim->lanes[1], *far = sim->lanes[2];
    count = listed(count);
    const int32_t *teams = I(team), *foes = 0;
    const int64_t *rows = sim->rows;
    int64_t *found = sim->found;
    for (int at = 0, side = -1, foe_count = 0; at < count; at++) {
        int row = valid(rows[at]), nearest = NOBODY;
        if (__builtin_expect(side != (teams[row] == PLAYER), 0)) {
            side = teams[row] == PLAYER;
            if (known[side] < 0)
                known[side] = list_foes(sim, side ? ENEMY : PLAYER, sim->scratch->foes[side]);
            foes = sim->scratch->foes[side], foe_count = known[side];
        }
        double best = __builtin_inf(), way_x = 0, way_y = 0;
#pragma GCC unroll 1 /* Most often there is one. */
        for (int each = 0; each < foe_count; each++) {
            double dx = xs[foes[each]] - xs[row], dy = ys[foes[each]] - ys[row];
            if (dx * dx + dy * dy < best)
                best = dx * dx + dy * dy, way_x = dx, way_y = dy, nearest = foes[each];
        }
        across[at] = way_x, down[at] = way_y, far[at] = best, found[at] = nearest;
    }
    if (round_walls && sim->terrain) lead_round_walls(sim, count);
    for (int at = 0; at < count; at++) {
        double length = length_of(across[at], down[at]), scale = 1 / (length + 1e-100);
        far[at] = far[at] == __builtin_inf() ? far[at] : length;
        across[at] *= scale, down[at] *= scale;
    }
    return count;
}

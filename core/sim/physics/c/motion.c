/* Movement: velocity, knockback, the crowd's shoves, attachment, and pickups flying to the players.
 */
#include "kernel.h"

/* Shots this far outside the arena are gone. */
#define MARGIN 400

/* Once caught, a pickup is steered, and speeds up until it reaches the nearest player. */
static void pull(Sim *sim, int pickup) {
    double best = __builtin_inf(), way_x = 0, way_y = 0;
    for (int seat = 0; seat < SEATS; seat++) {
        int player = valid(sim->players[seat]);
        double range = F(pickup_range)[player];
        if (!I(seat)[player] || !alive(sim, player) || !(range > 0)) continue;
        double dx = F(x)[player] - F(x)[pickup], dy = F(y)[player] - F(y)[pickup];
        double square = dx * dx + dy * dy;
        if (square < best && (square <= range * range || I(steered)[pickup]))
            best = square, way_x = dx, way_y = dy;
    }
    if (best == __builtin_inf()) return;
    I(steered)[pickup] = 1;
    store(sim, F_speed, pickup, clamp(F(speed)[pickup] + 22, 160, 5000));
    double scale = lesser(F(speed)[pickup] / (root(best) + 1e-3), RATE);
    store(sim, F_vx, pickup, way_x * scale), store(sim, F_vy, pickup, way_y * scale);
}

static void advance(double *restrict at, const double *restrict speed, double *restrict push,
                    double *restrict shove, int top) {
    for (int row = 1; row < top; row++) {
        at[row] = place(at[row] + (speed[row] * STEP + push[row] + shove[row]));
        shove[row] = 0;
        /* Left to fade for ever it would turn into a denormal, and those are slow. */
        push[row] = magnitude(push[row]) < 1e-4 ? 0 : push[row] * (1 - PUSH_RATE);
    }
}

/* What hangs on something that hangs on a third is placed from the third, whatever their rows. */
void follow_anchors(Sim *sim, bool fighters) {
    EACH_ROW_WHERE(I(anchor)[row] != 0) {
        if (!fighters && I(role)[row] == FIGHTER) continue;
        double x = 0, y = 0;
        int base = row;
        for (int depth = 0, next; depth < 8 && (next = linked(sim, I_anchor, base)); depth++)
            x += F(offset_x)[base], y += F(offset_y)[base], base = next;
        F(x)[row] = place(F(x)[base] + x), F(y)[row] = place(F(y)[base] + y);
    }
}

/* Moves everything to where it would be with nothing in its way. `block` comes next. */
EXPORT void move(Sim *sim) {
    EACH_ROW_WHERE(I(role)[row] == PICKUP) {
        if (I(state)[row] == LIVE) pull(sim, row);
    }
    const int top = sim->top;
    advance(F(x), F(vx), F(push_x), F(shove_x), top);
    advance(F(y), F(vy), F(push_y), F(shove_y), top);
    follow_anchors(sim, true);
    double *restrict clock = F(clock), *restrict before = F(prev_clock);
    const double *restrict pace = F(attack_speed);
    for (int row = 1; row < top; row++) before[row] = clock[row], clock[row] += pace[row];
    sim->scratch->walker = sim->scratch->stage = 0;
}

EXPORT void expire(Sim *sim) {
    const int tick = sim->tick;
    EACH_ROW_WHERE(I(expires)[row] <= tick) dismiss(sim, row);
    for (int row = 1; tick % 8 == 0 && row < sim->top; row++)
        if (I(role)[row] == SHOT && !I(anchor)[row] &&
            (magnitude(F(x)[row] - sim->width / 2) > sim->width / 2 + MARGIN ||
             magnitude(F(y)[row] - sim->height / 2) > sim->height / 2 + MARGIN))
            dismiss(sim, row);
}

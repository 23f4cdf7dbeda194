/* Frames, attacks and deaths. */
#include "animation.h"

EXPORT int clip_frame(const Clip *clip, double ticks) { return frame_at(clip, ticks); }

static const Clip *asked_for(Act *act, int name) {
    for (int n = 0; n < act->clip_count; n++)
        if (act->names[n] == name) return &act->clips[n];
    act->lacks = name;
    return 0;
}

/* From 0 to 1 as it winds up, and otherwise below 0. */
static double wound_up(const Moment *moment, int row) {
    double from = moment->looks[L_wind_from][row], until = moment->looks[L_wind_until][row];
    return moment->now < until && from < until ? (moment->now - from) / (until - from) : -1;
}

/* In ticks. The end of a wind-up is an attack too. */
static double since_attack(const Moment *moment, int row) {
    double struck = moment->looks[L_struck][row], until = moment->looks[L_wind_until][row];
    return greater(moment->now - (until <= moment->now ? greater(struck, until) : struck), 0);
}

/* The frame that a script, an attack or a hit calls for; below 0 if none does. */
int reacting(const Sim *sim, const Moment *moment, Act *act, int row) {
    const Roles *roles = act->roles;
    const int32_t (*looks)[ROWS] = moment->looks;
    bool told = has_looks(sim, moment, row);
    const Clip *set = told && looks[L_animation][row] ? asked_for(act, looks[L_animation][row]) : 0;
    if (!roles) return 0;
    if (set) {
        double since = moment->now - looks[set->length < FOREVER ? L_asked : L_began][row];
        if (since < set->length) return frame_at(set, since);
    }
    if (told) {
        double since = since_attack(moment, row), share = wound_up(moment, row);
        if (share >= 0 && roles->wind_up.count)
            return frame_at(&roles->wind_up, moment->now - looks[L_wind_from][row]);
        if (since < roles->attack.once) return frame_at(&roles->attack, since);
        if (share >= 0 && roles->attack.count) return frame_at(&roles->attack, 0);
    }
    if (roles->hurt.count && moment->now - I(hit_at)[row] < roles->hurt.once) {
        /* Under steady fire it plays to its end before it begins again. */
        Bearing *bearing = bearing_of(sim, moment, row);
        if (I(hit_at)[row] >= bearing->hurt_at + roles->hurt.once)
            bearing->hurt_at = I(hit_at)[row];
        double since = moment->now - bearing->hurt_at;
        if (since < roles->hurt.once) return frame_at(&roles->hurt, since);
    }
    return -1;
}

/* It crouches and draws back, trembles at the last, and then lunges the way that it faces. */
Stance attacking(const Sim *sim, const Moment *moment, const Act *act, int row, Stance stance) {
    double share = wound_up(moment, row), left = 1 - since_attack(moment, row) / LUNGE_TICKS;
    if (share < 0 && left <= 0) return stance;
    double back = share < 0 ? 0 : share * (2 - share), ahead = left > 0 ? left * left : 0;
    double tremble = share > 0.6 ? exact_sin(moment->now * 2.2) * 0.03 : 0;
    double reach = (0.24 * ahead - 0.14 * back + tremble) * act->wind_up;
    double crouch = (0.22 * back - 0.16 * ahead) * act->wind_up;
    double turn = within_reach(F(angle)[row]) * RADIANS, across = exact_cos(turn);
    stance.x += reach * across, stance.y += reach * exact_sin(turn);
    if (!act->grounded) { /* Seen from above, it shortens along the way that it faces. */
        stance.scale_x *= 1 - crouch, stance.scale_y *= 1 + crouch / 2;
        return stance;
    }
    stance.scale_x *= 1 + crouch * 0.7, stance.scale_y *= 1 - crouch;
    stance.y += crouch / 2, stance.angle += reach * across * 60;
    return stance;
}

/* For a picture that faces right, a share of the way through its ending. */
Stance ending_at(int ending, double share, double *opacity) {
    double early = 1 - (1 - share) * (1 - share), fall = lesser(share * 1.8, 1);
    *opacity *= lesser((1 - share) * (ending == POP || ending == FADE ? 1 : 2.2), 1);
    switch (ending) {
    case POP:
        return (Stance){0, 0, 0, 1 + 0.6 * early, 1 + 0.6 * early};
    case TOPPLE:
        return (Stance){-0.35 * fall, (0.9 * fall - 0.7) * fall, -90 * fall * fall, 1, 1};
    case MELT:
        return (Stance){0, 0.4 * early, 0, 1 + 0.5 * early, 1 - 0.8 * early};
    case FADE:
        return (Stance){0, -0.6 * share, 0, 1 - 0.4 * share, 1 + 0.4 * share};
    case SPIN:
        return (Stance){0, 0.7 * share * share, -400 * share, 1 - 0.6 * share, 1 - 0.6 * share};
    }
    return UPRIGHT;
}

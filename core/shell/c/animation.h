/* Which frame an entity shows, and how its picture is bent. stage/acting.py is the other side. */
#pragma once

#include "mesh.h"

/* The columns of sim/entities/looks.py. */
enum { L_id, L_sprite, L_animation, L_began, L_asked, L_struck, L_wind_from, L_wind_until };
enum { PHASES = 64, LUNGE_TICKS = 14 };
enum { NO_ENDING, POP, TOPPLE, MELT, FADE, SPIN };
#define FOREVER 1e18
#define UPRIGHT ((Stance){0, 0, 0, 1, 1})

/* An animation, timed in ticks. paint/clips.py makes them. */
typedef struct {
    const double *starts; /* of each of its frames, and then its end, as the sheet times them */
    double pace;          /* the sheet's time that passes in a tick */
    double rate;          /* frames in a unit of that time, on average */
    double cycle, cycles; /* that time for one round, and the rounds in a unit of it */
    double length;        /* of all its repeats; FOREVER for a loop */
    double once;          /* the same, but of one round for a loop */
    int32_t first, count, reverse;
} Clip;

/* The clips that play by themselves. One that the sheet lacks has no frames. */
typedef struct {
    Clip idle, move, wind_up, attack, hurt, death;
} Roles;

/* How a picture is bent. It is moved by shares of its size. */
typedef struct {
    float x, y, angle, scale_x, scale_y;
} Stance;

/* All that a kind can do. */
typedef struct {
    const Roles *roles;   /* null for a single picture */
    const Clip *clips;    /* all of the sheet's, */
    const int32_t *names; /* and for each the number by which scripts have asked for it, or 0 */
    const Stance (*gait)[PHASES]; /* one cycle standing and one moving; null if it is still */
    double rate;                  /* phases a tick */
    double lean, wind_up;
    int32_t clip_count, ending, grounded;
    int32_t small; /* whether it may be pixel art, which is bent as it is baked */
    int32_t lacks; /* is set to the number of an animation that was asked of it in vain */
} Act;

/* What a row's picture carries from frame to frame. */
typedef struct {
    int32_t id, hurt_at;
    float pace, lean;
} Bearing;

/* The picture of one that has died. */
typedef struct {
    double kind, x, y, radius, angle, spun, tint, opacity, began, seconds;
} Remains;

/* The moment that a frame shows. */
typedef struct {
    Act *acts;
    const int32_t (*looks)[ROWS];
    Bearing *bearings;
    const Remains *remains;
    double now;     /* in ticks */
    double seconds; /* on a clock that goes on when the run is over */
    double ease;    /* the share of the way to its new pace and lean that a picture goes */
    int32_t swaps;  /* the kind of the first swapped sprite; 0 while there is none */
    int32_t remains_count;
    int32_t smooth;  /* whether a GPU paints it */
    int32_t crowded; /* whether common enemies only bob, which takes no baking and no turning */
} Moment;

int reacting(const Sim *sim, const Moment *moment, Act *act, int row);
Stance attacking(const Sim *sim, const Moment *moment, const Act *act, int row, Stance stance);
Stance ending_at(int ending, double share, double *opacity);

INLINE bool is_moving(const Sim *sim, int row) {
    return magnitude(F(vx)[row]) + magnitude(F(vy)[row]) > 1;
}

INLINE bool has_looks(const Sim *sim, const Moment *moment, int row) {
    return moment->looks[L_id][row] == I(id)[row];
}

/* One that has ended stays on its last frame. */
INLINE int frame_at(const Clip *clip, double ticks) {
    int last = clip->count - 1;
    if (last <= 0) return clip->first;
    const double *starts = clip->starts;
    double span = starts[last + 1] - starts[0];
    /* A hair later, so that a frame that begins on a tick is not missed by rounding. */
    double time = clamp(ticks + 1e-6, 0, lesser(clip->length - 1e-3, 1e10)) * clip->pace;
    time -= clip->cycle * (int64_t)(time * clip->cycles);
    if (time >= span) { /* A ping-pong is on its way back, past the frame that it turned on. */
        int far = clip->reverse ? 0 : last;
        time = 2 * span - (starts[far + 1] - starts[far]) - time;
    }
    if (clip->reverse) time = span - time;
    int at = clamp(time * clip->rate, 0, last);
    for (time += starts[0]; at > 0 && starts[at] > time;) at--;
    while (at < last && starts[at + 1] <= time) at++;
    return clip->first + at;
}

INLINE int frame_of(const Sim *sim, const Moment *moment, Act *act, int row, double age) {
    const Roles *roles = act->roles;
    if (has_looks(sim, moment, row) || (roles && moment->now - I(hit_at)[row] < roles->hurt.once)) {
        int frame = reacting(sim, moment, act, row);
        if (frame >= 0) return frame;
    }
    return roles ? frame_at(is_moving(sim, row) ? &roles->move : &roles->idle, age) : 0;
}

/* Members of a crowd are out of step with each other. */
INLINE int phase_of(const Sim *sim, const Act *act, int row, double age) {
    return (((uint32_t)I(id)[row] * 0x9e3779b9u >> 26) + (uint64_t)(int64_t)(age * act->rate)) %
           PHASES;
}

INLINE Bearing *bearing_of(const Sim *sim, const Moment *moment, int row) {
    Bearing *bearing = &moment->bearings[row];
    if (bearing->id != I(id)[row]) *bearing = (Bearing){I(id)[row], I(hit_at)[row], -1, 0};
    return bearing;
}

INLINE Stance walking(const Sim *sim, const Moment *moment, const Act *act, int row, double age) {
    int phase = phase_of(sim, act, row, age);
    Bearing *bearing = bearing_of(sim, moment, row);
    double vx = place(F(vx)[row]), speed = magnitude(vx) + magnitude(place(F(vy)[row]));
    float pace = speed > 1, lean = speed > 1 ? vx / speed : 0;
    float ease = bearing->pace < 0 ? 1 : moment->ease;
    /* It comes to rest exactly, where it is sharpest and takes no baking. */
    if (magnitude(pace - bearing->pace) + magnitude(lean - bearing->lean) < 0.02) ease = 1;
    pace = bearing->pace += (pace - bearing->pace) * ease;
    lean = bearing->lean += (lean - bearing->lean) * ease;
    Stance still = act->gait[0][phase], going = act->gait[1][phase];
    return (Stance){0, still.y + (going.y - still.y) * pace,
                    still.angle + (going.angle - still.angle) * pace + lean * act->lean,
                    still.scale_x + (going.scale_x - still.scale_x) * pace,
                    still.scale_y + (going.scale_y - still.scale_y) * pace};
}

/* The kernel: arithmetic on a run's columns. kernel.py is the other side of this file.
 *
 * It is freestanding and keeps no state. The sizes in `Sim` describe memory and are trusted;
 * nothing in a column, a list or an argument is, since packs choose those numbers.
 */
#pragma once

#include "exact.h"

/* Row 0 is nobody's. The rows from SPARE on are lent to entities that have gone. */
enum { NOBODY = 0, SPARE = 100001, ROWS = SPARE + 63, SEATS = 4, RATE = 60 };
#define INLINE static inline __attribute__((always_inline))
#define STEP (1.0 / RATE)
#define FARTHEST 1e7  /* of a place or a speed */
#define WIDEST 1e5    /* of a size */
#define PUSH_RATE 0.2 /* the share of what remains of a knockback that each tick covers */
#define INSTANT 1e-6  /* moments that are this few ticks apart are the same one */

/* clang-format off */
#define FLOATS(_) \
    _(x) _(y) _(vx) _(vy) _(offset_x) _(offset_y) _(angle) _(radius) _(width) _(height) _(length) \
    _(arc) _(health) _(max_health) _(health_floor) _(speed) _(damage) _(power) _(attack_speed) \
    _(armor) _(pickup_range) _(knockback) _(mass) _(safety) _(rehit) _(pierce) \
    _(prev_x) _(prev_y) _(push_x) _(push_y) _(shove_x) _(shove_y) \
    _(clock) _(prev_clock) _(safe_until)
/* A link is a row, and then the id that the row had, so that a reused row is never mistaken. */
#define INTS(_) \
    _(id) _(state) _(kind) _(role) _(team) _(shape) _(rank) _(tint) _(seat) \
    _(hidden) _(intangible) _(phasing) _(steered) _(detours) \
    _(born) _(expires) _(hit_at) _(hit_by) _(protected_until) \
    _(owner) _(owner_id) _(weapon) _(weapon_id) _(anchor) _(anchor_id) \
    _(counted) _(credit) _(maker) _(account) _(hooks) _(tracked) _(recorded)
/* clang-format on */
#define FLOAT_NAME(name) F_##name,
#define INT_NAME(name) I_##name,
enum { FLOATS(FLOAT_NAME) };
enum { INTS(INT_NAME) INT_COUNT };
#define F(name) sim->floats[F_##name]
#define I(name) sim->ints[I_##name]

enum { FREE, ARRIVING, LIVE, LEAVING, GONE };
enum { FIGHTER, SHOT, PICKUP, SOLID, TRIGGER };
enum { NEUTRAL, PLAYER, ENEMY };
enum { CIRCLE, RECT, BEAM, ARC };
enum { WALLS_ALL, WALLS_PLAYER };
enum { HOOK_COLLIDE = 2, HOOK_ATTACK = 4 };
/* Why a routine that runs down a list has returned. Calling it again goes on from there. */
enum { DONE, ASK_COLLIDE, ASK_ATTACK, ASK_PICKUP, LANDED, NEED_ROOM, OVERDRAWN };

typedef struct {
    double low, high;
} Bounds;

typedef struct {
    double x, y;
} Point;

typedef struct {
    double active, spawned, killed, taken, dealt, changed;
} Tally;

typedef struct {
    int32_t source, source_id, target, target_id;
    double ready;
} Cooldown;

typedef struct {
    int32_t stage, source, target, attacker, striker, credit, steady, cancelled;
    double amount, knockback, dx, dy, loss;
    double ready; /* when its source's cooldown ended, if it has one */
} Hit;

/* Bodies of about one size, by cell. The plane is wound round `cells` of them, `columns` to a
 * line, so that a body far from the rest costs nothing. */
typedef struct {
    int first, count, left, right, top, bottom, columns, cells, starts;
    double reach, mean, per_pixel;
} Tier;

/* A cell is as high as the largest body, and SLICES of them are as wide. */
enum { TIERS = 4, LANES = 4, SLICES = 2, CELLS_EACH = 10, CELLS_EXTRA = 128 };
typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef struct {
    Tier tiers[TIERS];
    int tier_count, count;
    double slack;                    /* the most that any has moved */
    double left, right, top, bottom; /* of all that they reach */
    float x[ROWS + LANES], y[ROWS + LANES], radius[ROWS + LANES];
    float sweep[ROWS + LANES];                 /* its radius, and as far as it has moved */
    int32_t row[ROWS], cell[ROWS], slot[ROWS]; /* `slot` is by row, and may be out of date */
    int32_t starts[CELLS_EACH * ROWS + TIERS * (CELLS_EXTRA + 2) + LANES];
} Grid;

typedef struct {
    float x, y, radius;
    float moved; /* the furthest from there, along either axis, that it was in this tick */
    int32_t row;
} Circle;

typedef struct {
    uint64_t key;
    int32_t row;
} Entry;

typedef struct {
    int count, taken;
    Entry entries[ROWS + 1];
} Queue;

/* The arena is so many patches each way. Each knows its distance from solids, up to CLEAR. */
enum { PATCHES = 192, CLEAR = 32 };

typedef struct {
    Grid friends, others, solids;
    Queue sources, targets;
    Circle circles[2][ROWS];
    int32_t near[ROWS + LANES], cells[ROWS], foes[2][ROWS + LANES];
    uint32_t shove[3][ROWS + LANES];
    float push[3][ROWS];
    uint8_t clearance[PATCHES][PATCHES];
    int32_t verdicts[ROWS]; /* of each solid: who has been asked about, negative if let through */
    int walker, stage, spent, again;
} Scratch;

typedef struct Terrain Terrain;

typedef struct {
    double (*floats)[ROWS];
    int32_t (*ints)[ROWS];
    double (*lanes)[ROWS]; /* values that are handed in or out, one lane for each of `given` */
    int64_t *rows, *found; /* rows that are handed in, and those handed out */
    int32_t *given;
    const Bounds *bounds;
    Tally *tallies;     /* by kind */
    double *allowances; /* by account */
    Cooldown *cooldowns;
    Scratch *scratch;
    Terrain *terrain; /* none where there are no walls */
    int64_t searched; /* how many of its cells have been looked at */
    double width, height, separation, pressure, difficulty, touch_cost;
    int32_t fields, kinds, accounts, cooldown_slots, cooldowns_used;
    int32_t tick, top, cursor, serial, director, walls;
    int32_t watched, shown; /* the most hits to show in a tick, besides the players'; and so far */
    int32_t arriving, wounded, leaving;
    int32_t players[SEATS];
    double suffered[SEATS]; /* the health that hits have taken from each player */
    Hit hit;
} Sim;

/* A loop over the rows that pass a test, which few do. It first tries a block of them at once. */
enum { BLOCK = 16 };
_Static_assert(ROWS % BLOCK == 0, "the last block must lie within the columns");
/* clang-format off */
#define EACH_ROW_WHERE(test) \
    for (int block = 0, top = sim->top; block < top; block += BLOCK) \
        if (__extension__({ \
                int any = 0; \
                _Pragma("GCC unroll 1") /* or it would be unrolled in place of being vectorised */ \
                for (int64_t row = block; row < (int64_t)block + BLOCK; row++) any |= -(test); \
                any; \
            })) \
            for (int row = block ? block : 1; row < block + BLOCK && row < top; row++) \
                if (test)
/* clang-format on */

static inline int valid(int64_t row) { return row > 0 && row < ROWS ? (int)row : NOBODY; }
static inline int listed(int count) { return count < 0 ? 0 : count > ROWS ? ROWS : count; }
static inline double place(double x) { return clamp(x, -FARTHEST, FARTHEST); }
static inline double extent(double x) { return clamp(x, 0, WIDEST); }

/* Where a row's move ends, as a circle for a grid. */
static inline Circle circle_of(const Sim *sim, int row, double radius) {
    double x = F(x)[row], y = F(y)[row];
    double moved = greater(magnitude(x - F(prev_x)[row]), magnitude(y - F(prev_y)[row]));
    return (Circle){place(x), place(y), extent(radius), lesser(moved, 2 * FARTHEST), row};
}

static inline bool alive(const Sim *sim, int row) {
    return I(state)[row] == LIVE || I(state)[row] == ARRIVING;
}

static inline bool tangible(const Sim *sim, int row) {
    return I(state)[row] == LIVE && !I(intangible)[row];
}

/* The row that a link leads to, while its entity is there. */
static inline int linked(const Sim *sim, int link, int row) {
    int other = valid(sim->ints[link][row]);
    return I(id)[other] == sim->ints[link + 1][row] ? other : NOBODY;
}

static inline Tally *tally(const Sim *sim, int32_t kind) {
    return &sim->tallies[kind > 0 && kind < sim->kinds ? kind : 0];
}

static inline double *allowance(const Sim *sim, int row) {
    int32_t account = I(account)[row];
    return &sim->allowances[account > 0 && account < sim->accounts ? account : 0];
}

static inline bool hears_collide(const Sim *sim, int source, int target) {
    int weapon = linked(sim, I_weapon, source);
    return (I(hooks)[source] | I(hooks)[target] | I(hooks)[weapon]) & HOOK_COLLIDE;
}

static inline bool is_harmless(const Sim *sim, int row) {
    return I(role)[row] == FIGHTER && !(F(damage)[row] > 0);
}

static inline Point confined(const Sim *sim, Point at, double radius, bool walled) {
    if (!walled) return (Point){place(at.x), place(at.y)};
    return (Point){clamp(at.x, radius, sim->width - radius),
                   clamp(at.y, radius, sim->height - radius)};
}

static inline bool is_walled(const Sim *sim, int row) {
    return sim->walls == WALLS_ALL || (sim->walls == WALLS_PLAYER && I(team)[row] == PLAYER);
}

/* stats.c, rows.c, queries.c */
int list_foes(const Sim *sim, int team, int32_t *foes);
EXPORT int rows_in_state(Sim *sim, int state);
EXPORT void store(Sim *sim, int field, int row, double value);
bool fit_to_store(const Sim *sim, int lanes, int count);
EXPORT int store_many(Sim *sim, int lanes, int count);
EXPORT void dismiss(Sim *sim, int row);

/* grid.c */
typedef struct {
    int from, to;
} Span;
typedef struct {
    const Grid *grid;
    const Tier *tier;
    int64_t cell, width;
    int lines;
} Scan;
void sort_circles(Scratch *scratch, Grid *grid, Circle *circles, int count);
Scan scan(const Grid *grid, const Tier *tier, double x, double y, double across, double down);
bool next_line(Scan *scan, Span spans[2]);
int find_near(const Grid *grid, double x, double y, double across, double down, int32_t *slots,
              int enough);

/* Whether a box is clear of a whole grid. The margin covers what a float rounds away. */
static inline bool is_beyond(const Grid *grid, double x, double y, double across, double down) {
    return greater(greater(grid->left - x, x - grid->right) - across,
                   greater(grid->top - y, y - grid->bottom) - down) > grid->slack + 2;
}

/* The bodies in some consecutive cells: two spans, as the cells may wind round. */
static inline void in_cells(const Grid *grid, const Tier *tier, int64_t cell, int64_t count,
                            Span spans[2]) {
    const int32_t *starts = grid->starts + tier->starts;
    if (cell >= tier->cells) cell %= tier->cells;
    int64_t over = cell + count > tier->cells ? cell + count - tier->cells : 0;
    spans[0] = (Span){starts[cell], starts[cell + count - over]};
    spans[1] = (Span){starts[0], starts[over]};
}

/* shapes.c */
#define MISSED 2.0
double first_touch(double x, double y, double dx, double dy, double half_x, double half_y,
                   double rounding);
bool touches(const Sim *sim, int source, int target);

/* How far a shape reaches from its place, at most. */
static inline void shape_reach(const Sim *sim, int row, double *across, double *down) {
    int shape = I(shape)[row];
    *across = *down = extent(F(radius)[row]) + (shape == BEAM ? extent(F(length)[row]) : 0);
    if (shape == RECT) *across = extent(F(width)[row]) / 2, *down = extent(F(height)[row]) / 2;
}

/* walls.c, paths.c */
void lead_round_walls(Sim *sim, int count);
Point clear_of_walls(Sim *sim, Point at, double radius, bool walled, bool reachable);
bool are_joined(const Sim *sim, Point one, Point other);
double squeezed_by(const Sim *sim, int row);
void stop_at_walls(Sim *sim);

/* motion.c, cooldowns.c, hits.c */
void follow_anchors(Sim *sim, bool fighters);
Cooldown *cooldown_of(const Sim *sim, int source, int target);
bool is_ready(const Sim *sim, const Cooldown *cooldown);
void start_cooldown(Sim *sim, Cooldown *cooldown, int source, int target);
double moment_of(const Sim *sim, double ready, int target);
EXPORT int is_safe(const Sim *sim, int row);
EXPORT int land(Sim *sim, Hit *hit);

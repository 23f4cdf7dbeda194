/* Keeps enemies out of each other.
 *
 * Exact pairs undo overlaps. Alone they cannot hold up a crowd that keeps walking inward, so with
 * `pressure` the squeezed also stop walking, and a pile too dense for pairs flows downhill.
 */
#include "kernel.h"

typedef uint32_t Sums __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint64_t Halves __attribute__((vector_size(4 * LANES)));

/* Pushes are summed as whole numbers of this many to a pixel. The order of the sum then makes no
 * difference, and so neither does the layout of the grid, or who else is in it. */
#define GRAINS 4096
/* One with more candidates than this may be in a pile. */
#define MOST_CANDIDATES 32
/* How many a cell of their own size holds before pressure builds. */
#define COMFORT 1.5
/* Overlaps, as shares of its size, at which one starts to slow, and at which it stops. */
#define SQUEEZED 0.4f
#define STUCK 1.4f
#define HEAVY 10

/* A direction for each id: bodies on exactly one spot have no other way to part. */
static void nudge(int64_t id, double *x, double *y) {
    double turn = (double)(id % 1021) * (2 * PI * 0.6180339887498949);
    *x = exact_cos(turn), *y = exact_sin(turn);
}

static void part_twins(const Sim *sim, int one, int first, Ints same, Floats *dx, Floats *dy) {
    const int32_t *rows = sim->scratch->others.row;
    for (int lane = 0; lane < LANES; lane++) {
        if (!same[lane]) continue;
        int64_t own = I(id)[rows[one]], other = I(id)[rows[first + lane]];
        double x, y, sign = own < other ? 0.01 : -0.01;
        nudge(own < other ? own * 31 + other : other * 31 + own, &x, &y);
        (*dx)[lane] = (float)(x * sign), (*dy)[lane] = (float)(y * sign);
    }
}

static inline Sums grains(Floats amount) { return (Sums) __builtin_convertvector(amount, Ints); }

/* Counts in the overlaps of one body with a span of others. The larger of two gives way less. */
INLINE void push_apart(const Sim *sim, int one, Span span, Sums own[3]) {
    const Grid *grid = &sim->scratch->others;
    uint32_t (*shove)[ROWS + LANES] = sim->scratch->shove;
    const float x = grid->x[one], y = grid->y[one], radius = grid->radius[one];
    const bool squeezing = sim->pressure > 0;
    Ints left = span.to - span.from - (Ints){0, 1, 2, 3};
    for (int at = span.from; at < span.to; at += LANES, left -= LANES) {
        Floats dx = *(const Floats *)&grid->x[at] - x, dy = *(const Floats *)&grid->y[at] - y;
        Floats radii = *(const Floats *)&grid->radius[at], size = radii + radius;
        Floats square = dx * dx + dy * dy, distance;
        Ints wanted = left > 0, same = wanted & (square < 1e-8f);
        if (__builtin_expect((((Halves)same)[0] | ((Halves)same)[1]) != 0, 0)) {
            Floats apart[] = {dx, dy};
            part_twins(sim, one, at, same, &apart[0], &apart[1]);
            dx = apart[0], dy = apart[1], square = dx * dx + dy * dy;
        }
        for (int lane = 0; lane < LANES; lane++) distance[lane] = __builtin_sqrtf(square[lane]);
        Floats force = (size - distance) * GRAINS / (distance * size);
        force = (Floats)((Ints)force & wanted & (distance < size));
        dx *= force, dy *= force;
        *(Sums *)&shove[0][at] += grains(dx * radius), own[0] -= grains(dx * radii);
        *(Sums *)&shove[1][at] += grains(dy * radius), own[1] -= grains(dy * radii);
        if (!squeezing) continue;
        Sums squeeze = grains(force * distance);
        *(Sums *)&shove[2][at] += squeeze, own[2] += squeeze;
    }
}

/* In the square that a cell is the first slice of. */
static int bodies_in(const Grid *grid, const Tier *tier, int cell) {
    Span spans[2];
    in_cells(grid, tier, cell + tier->cells, SLICES, spans);
    return spans[0].to - spans[0].from + spans[1].to - spans[1].from;
}

/* Whether its cell is crowded with its own neighbours, and not by the winding of the grid. */
static bool in_a_pile(const Grid *grid, const Tier *tier, int one) {
    const int32_t *starts = &grid->starts[tier->starts + grid->cell[one]];
    int near = 0;
    for (int sample = 0; sample < 8; sample++) {
        int at = starts[0] + (starts[1] - starts[0]) * sample / 8;
        double apart =
            magnitude(grid->x[at] - grid->x[one]) + magnitude(grid->y[at] - grid->y[one]);
        near += at != one && apart * tier->per_pixel <= 2;
    }
    return near > 2;
}

/* In place of its pairs, one in a pile is pushed toward the emptier cells beside it. */
static void flow(const Sim *sim, const Tier *tier, int one, Sums own[3]) {
    const Grid *grid = &sim->scratch->others;
    int cell = grid->cell[one] - I(id)[grid->row[one]] % SLICES, steps[] = {SLICES, tier->columns};
    double scale = tier->per_pixel * 2 * greater(tier->mean, 2);
    double each = scale * scale / COMFORT, crowding = bodies_in(grid, tier, cell) * each, way[2];
    nudge(I(id)[grid->row[one]], &way[0], &way[1]);
    for (int axis = 0; axis < 2; axis++) {
        int downhill =
            bodies_in(grid, tier, cell - steps[axis]) - bodies_in(grid, tier, cell + steps[axis]);
        double move = downhill * 0.3 * each + way[axis] * greater(crowding - 4, 0);
        move = clamp(move * sim->pressure / sim->separation, -WIDEST, WIDEST);
        own[axis][0] += (uint32_t)(int32_t)(move * GRAINS);
    }
    own[2][0] += (uint32_t)(clamp(crowding - 1, 0, 100) * GRAINS);
}

/* Each pair is met once: from the body that comes first in its tier, or from the larger tier. */
static void push_tier(const Sim *sim, const Tier *tier) {
    const Grid *grid = &sim->scratch->others;
    for (int one = tier->first; one < tier->first + tier->count; one++) {
        Sums own[3] = {{0}, {0}, {0}};
        Span spans[4];
        in_cells(grid, tier, grid->cell[one], 1 + SLICES, spans);
        in_cells(grid, tier, grid->cell[one] + tier->columns - SLICES, 2 * SLICES + 1, spans + 2);
        spans[0].from = one + 1;
        int candidates = spans[0].to - spans[0].from + spans[2].to - spans[2].from;
        if (sim->pressure > 0 && candidates > MOST_CANDIDATES && in_a_pile(grid, tier, one))
            flow(sim, tier, one, own);
        else
#pragma GCC unroll 4 /* Each part's branches are then foreseen by themselves. */
            for (int part = 0; part < 4; part++) push_apart(sim, one, spans[part], own);
        for (const Tier *smaller = grid->tiers; smaller < tier; smaller++) {
            double reach = grid->radius[one] + 0.01;
            Scan lines = scan(grid, smaller, grid->x[one], grid->y[one], reach, reach);
            while (next_line(&lines, spans))
                for (int part = 0; part < 2; part++) push_apart(sim, one, spans[part], own);
        }
        for (int sum = 0; sum < 3; sum++)
            sim->scratch->shove[sum][one] += own[sum][0] + own[sum][1] + own[sum][2] + own[sum][3];
    }
}

/* Turns the sums into moves, and the share of its own step that each takes back. */
static void add_up(const Sim *sim) {
    Scratch *scratch = sim->scratch;
    const float share = (float)(sim->separation / GRAINS),
                pressure = (float)(sim->pressure / GRAINS);
    for (int at = 0, count = scratch->others.count; at < count; at++) {
        float x = (float)(int32_t)scratch->shove[0][at] * share;
        float y = (float)(int32_t)scratch->shove[1][at] * share;
        /* Many pushes at once must not throw anyone further than its own size. */
        float most = scratch->others.radius[at], length = __builtin_sqrtf(x * x + y * y);
        most = most > 1 ? most : 1;
        float scale = most / (length > most ? length : most);
        float squeeze = (float)(int32_t)(scratch->shove[2][at] >> 1) * (2 * pressure);
        float held = (squeeze - SQUEEZED) / (STUCK - SQUEEZED);
        scratch->push[0][at] = x * scale, scratch->push[1][at] = y * scale;
        scratch->push[2][at] = held > 1 ? 1 : held > 0 ? held : 0;
    }
}

/* It comes after `resolve`, and uses the grid that that sorted. The shoves become part of the next
 * move, which solids stop. */
EXPORT void separate(Sim *sim) {
    Scratch *scratch = sim->scratch;
    const Grid *grid = &scratch->others;
    const int count = grid->count;
    if (!(sim->separation > 0) || count < 2) return;
    for (int sum = 0; sum < 3; sum++)
        for (int at = 0; at < count; at++) scratch->shove[sum][at] = 0;
    for (int tier = 0; tier < grid->tier_count; tier++) push_tier(sim, &grid->tiers[tier]);
    add_up(sim);
    for (int row = 1, top = sim->top; row < top; row++) {
        int at = grid->slot[row];
        if (at >= count || grid->row[at] != row) continue;
        /* A heavy body wades through, and so does one that a script drives. */
        double held = !I(steered)[row] && F(mass)[row] < HEAVY ? scratch->push[2][at] * STEP : 0;
        F(shove_x)[row] = scratch->push[0][at] - F(vx)[row] * held;
        F(shove_y)[row] = scratch->push[1][at] - F(vy)[row] * held;
    }
}

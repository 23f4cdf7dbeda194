/* The broad phase: circles sorted so that those near any place lie in a few spans. */
#include "kernel.h"

/* Makes the number of every cell positive, so that a cast rounds it down. */
#define ORIGIN 2e7

static inline int cell_along(const Tier *tier, double at) {
    return (int)(at * tier->per_pixel + ORIGIN);
}

/* An empty border lets a cell look at its neighbours with no test. */
static void lay_out(Grid *grid, Tier *tier, const Circle *circles) {
    float left = circles->x, right = left, top = circles->y, bottom = top, reach = 0, moved = 0;
    double sum = 0;
    for (const Circle *it = circles; it < circles + tier->count; it++) {
        left = it->x < left ? it->x : left, right = it->x > right ? it->x : right;
        top = it->y < top ? it->y : top, bottom = it->y > bottom ? it->y : bottom;
        reach = it->radius > reach ? it->radius : reach, sum += it->radius;
        moved = it->moved > moved ? it->moved : moved;
    }
    grid->left = lesser(grid->left, (double)left - reach);
    grid->right = greater(grid->right, (double)right + reach);
    grid->top = lesser(grid->top, (double)top - reach);
    grid->bottom = greater(grid->bottom, (double)bottom + reach);
    grid->slack = greater(grid->slack, moved);
    tier->reach = reach, tier->mean = sum / tier->count;
    tier->per_pixel = 1 / greater(2.001 * reach, 4);
    tier->left = cell_along(tier, (double)left * SLICES) - SLICES;
    tier->right = cell_along(tier, (double)right * SLICES) + SLICES;
    tier->top = cell_along(tier, top) - 1, tier->bottom = cell_along(tier, bottom) + 1;
    double wide = tier->right - tier->left + 1, high = tier->bottom - tier->top + 1;
    double most = CELLS_EACH * tier->count + CELLS_EXTRA;
    tier->columns = (int)lesser(wide, greater(root(most), most / high));
    tier->cells = (int)lesser(wide * high, most);
}

static void sort_tier(Scratch *scratch, Grid *grid, const Tier tier, const Circle *circles) {
    int32_t *starts = grid->starts + tier.starts, *cells = scratch->cells, *order = grid->row;
    for (int cell = 0; cell < tier.cells + 2 + LANES; cell++) starts[cell] = 0;
    for (int at = 0; at < tier.count; at++) {
        int64_t cell = (int64_t)(cell_along(&tier, circles[at].y) - tier.top) * tier.columns +
                       (cell_along(&tier, (double)circles[at].x * SLICES) - tier.left);
        cells[at] = (int32_t)(cell < tier.cells ? cell : cell % tier.cells);
        starts[cells[at] + 2]++;
    }
    Ints before = (Ints){0} + tier.first;
    for (int cell = 0; cell < tier.cells + 2; cell += LANES) {
        Ints sums = *(Ints *)&starts[cell];
        sums += (Ints){0, sums[0], sums[1], sums[2]};
        sums += (Ints){0, 0, sums[0], sums[1]};
        *(Ints *)&starts[cell] = sums + before, before += sums[LANES - 1];
    }
    for (int at = 0; at < tier.count; at++) {
        int slot = starts[cells[at] + 1]++;
        order[slot] = at, grid->slot[circles[at].row] = slot;
    }
    for (int slot = tier.first; slot < tier.first + tier.count; slot++) {
        int at = order[slot];
        grid->x[slot] = circles[at].x, grid->y[slot] = circles[at].y;
        grid->radius[slot] = circles[at].radius;
        grid->sweep[slot] = circles[at].radius + circles[at].moved;
        grid->row[slot] = circles[at].row, grid->cell[slot] = cells[at];
    }
}

/* Circles much larger than the average would make every cell large, so they get a tier of their
 * own. Their places and radii must be within bounds. */
void sort_circles(Scratch *scratch, Grid *grid, Circle *circles, int count) {
    grid->tier_count = 0, grid->count = count, grid->slack = 0;
    grid->left = grid->top = __builtin_inf(), grid->right = grid->bottom = -__builtin_inf();
    for (int first = 0, starts = 0; first < count;) {
        Tier *tier = &grid->tiers[grid->tier_count++];
        tier->first = first, tier->count = count - first, tier->starts = starts;
        lay_out(grid, tier, circles + first);
        double limit = 1.75 * tier->mean + 1;
        if (tier->reach > limit && grid->tier_count < TIERS) {
            for (int at = count - 1; at >= first; at--) {
                if (circles[at].radius <= limit) continue;
                Circle large = circles[at], *last = &circles[first + --tier->count];
                circles[at] = *last, *last = large;
            }
            lay_out(grid, tier, circles + first);
        }
        sort_tier(scratch, grid, *tier, circles + first);
        first += tier->count, starts += tier->cells + 2;
    }
}

static inline int cell_within(const Tier *tier, double at, int low, int high) {
    return (int)clamp(at * tier->per_pixel + ORIGIN, low, high);
}

/* Starts on the lines of cells that may hold a circle which reaches into a box. */
Scan scan(const Grid *grid, const Tier *tier, double x, double y, double across, double down) {
    int left = cell_within(tier, (x - across - tier->reach) * SLICES, tier->left, tier->right);
    int right = cell_within(tier, (x + across + tier->reach) * SLICES, left, tier->right);
    int top = cell_within(tier, y - down - tier->reach, tier->top, tier->bottom);
    int bottom = cell_within(tier, y + down + tier->reach, top, tier->bottom);
    Scan lines = {grid, tier, (int64_t)(top - tier->top) * tier->columns + (left - tier->left),
                  right - left + 1, bottom - top + 1};
    /* Lines that would meet each other are taken as one, so that nothing is found twice. */
    int64_t all = (int64_t)(bottom - top) * tier->columns + lines.width;
    if (lines.width > tier->columns || all > tier->cells)
        lines.width = all < tier->cells ? all : tier->cells, lines.lines = 1;
    return lines;
}

bool next_line(Scan *lines, Span spans[2]) {
    if (!lines->lines--) return false;
    in_cells(lines->grid, lines->tier, lines->cell, lines->width, spans);
    lines->cell += lines->tier->columns;
    return true;
}

static inline Floats magnitudes(Floats values) { return (Floats)((Ints)values & INT32_MAX); }

/* The slots of the circles that may reach into a box, which is given by its middle and half its
 * sides. It may stop once it has `enough`. The margin covers what a float rounds away. */
int find_near(const Grid *grid, double x, double y, double across, double down, int32_t *slots,
              int enough) {
    double margin = 0.01 + (magnitude(x) + magnitude(y) + across + down) * 1e-6;
    across += margin, down += margin;
    const float box[] = {(float)place(x), (float)place(y), (float)lesser(across, 1e9),
                         (float)lesser(down, 1e9)};
    int count = 0;
    for (const Tier *tier = grid->tiers; tier < grid->tiers + grid->tier_count; tier++) {
        Span spans[2];
        for (Scan lines = scan(grid, tier, x, y, across + grid->slack, down + grid->slack);
             count < enough && next_line(&lines, spans);)
            for (int part = 0; part < 2; part++)
                for (int at = spans[part].from; at < spans[part].to; at += LANES) {
                    Floats sweep = *(const Floats *)&grid->sweep[at];
                    Floats dx = magnitudes(*(const Floats *)&grid->x[at] - box[0]);
                    Floats dy = magnitudes(*(const Floats *)&grid->y[at] - box[1]);
                    Ints found = (dx <= box[2] + sweep) & (dy <= box[3] + sweep) &
                                 ((Ints){0, 1, 2, 3} < spans[part].to - at);
                    for (int lane = 0; lane < LANES; lane++)
                        slots[count] = at + lane, count -= found[lane];
                }
    }
    return count;
}

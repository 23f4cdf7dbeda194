/* Ways round a map's walls: a field for each player, and single ways on request.
 *
 * A field is searched outward from its player, a slice each tick, over the top of the last search.
 * A cell that the new search has not reached yet leads to where the player was, and so into it.
 */
#include "terrain.h"

/* The costs of a step. One beside a wall costs more, so that ways keep off corners. */
enum {
    STRAIGHT = 5,
    DIAGONAL = 7,
    CRAMPED = 3,
    SLICE = 1024,
    CLOSE = 14 * STRAIGHT,
    MOST_POINTS = 1000
};
/* How near a foe that no field leads to has to be for a chaser to make straight for it. */
#define NEARBY 800

/* The least that the rest of the way can cost, if the search has a goal. */
static inline int estimate(const Terrain *map, const Search *search, int cell) {
    if (search->goal < 0) return 0;
    int across = __builtin_abs(cell % map->grid.columns - search->goal % map->grid.columns);
    int down = __builtin_abs(cell / map->grid.columns - search->goal / map->grid.columns);
    return STRAIGHT * (across + down) + (DIAGONAL - 2 * STRAIGHT) * (across < down ? across : down);
}

/* Cells wait in a ring of lists, one for each cost. */
static inline void enlist(Search *search, int cell, int cost, int rest) {
    int32_t *head = &search->heads[(cost + rest) & (BUCKETS - 1)];
    search->nodes[cell] = (Node){cost, *head, -1, search->round};
    if (*head >= 0) search->nodes[*head].before = cell;
    *head = cell, search->waiting++;
}

static inline void unlist(Search *search, int cell, int rest) {
    Node node = search->nodes[cell];
    if (node.before >= 0)
        search->nodes[node.before].next = node.next;
    else
        search->heads[(node.cost + rest) & (BUCKETS - 1)] = node.next;
    if (node.next >= 0) search->nodes[node.next].before = node.before;
    search->waiting--;
}

static void begin(const Terrain *map, Search *search, int root, int goal) {
    search->root = root, search->goal = goal, search->waiting = 0, search->round++;
    for (int at = 0; at < BUCKETS; at++) search->heads[at] = -1;
    search->bucket = estimate(map, search, root), search->way[root] = 0;
    enlist(search, root, 0, search->bucket);
}

/* Settles at most so many cells, and says how many. */
static int go_on(const Terrain *map, Search *search, int most) {
    int settled = 0;
    for (; search->waiting && settled < most; settled++) {
        while (search->heads[search->bucket & (BUCKETS - 1)] < 0) search->bucket++;
        const int cell = search->heads[search->bucket & (BUCKETS - 1)];
        if (cell == search->goal) break;
        unlist(search, cell, estimate(map, search, cell));
        const int so_far = search->nodes[cell].cost + (map->gap[cell] < 2 ? CRAMPED : 0);
        const unsigned exits = map->exits[cell];
        unsigned better = 0;
        for (int step = 0; step < 8; step++) { /* A step that it cannot take stays where it is. */
            const Node *other =
                &search->nodes[cell + (map->steps[step] & -(int)(exits >> step & 1))];
            int cost = so_far + (step < 4 ? STRAIGHT : DIAGONAL);
            better |= (unsigned)((other->round != search->round) | (other->cost > cost)) << step;
        }
        for (; better; better &= better - 1) {
            int step = __builtin_ctz(better), other = cell + map->steps[step];
            int cost = so_far + (step < 4 ? STRAIGHT : DIAGONAL);
            bool met = search->nodes[other].round == search->round;
            int rest = estimate(map, search, other);
            if (met) unlist(search, other, rest);
            enlist(search, other, cost, rest);
            search->way[other] = (uint8_t)((step ^ 2) | TAKEN | search->way[cell] << 4);
        }
    }
    return settled;
}

static inline int step_of(int way) { return way & TAKEN ? way & 7 : NO_STEP; }

static inline int onward(const Terrain *map, const Search *search, int cell) {
    return cell + map->steps[step_of(search->way[cell])];
}

static void forget_view(const Terrain *map, PathField *field) {
    const int columns = map->grid.columns, column = field->cell % columns,
              line = field->cell / columns;
    const int left = column > SIGHT ? column - SIGHT : 0;
    const int right = column + SIGHT < columns ? column + SIGHT : columns - 1;
    for (int y = line > SIGHT ? line - SIGHT : 0; y <= line + SIGHT && y < map->grid.lines; y++)
        for (int x = left; x <= right; x++) field->open[y * columns + x] = 0;
}

/* A cell has a free line to the middle if both the steps that the line lies between lead to such
 * cells. That errs toward the field, which is never wrong. */
static void look_round(const Terrain *map, PathField *field) {
    const int column = field->cell % map->grid.columns, line = field->cell / map->grid.columns;
    for (int quarter = 4; quarter < 8; quarter++) {
        const int sx = STEP_X[quarter], sy = STEP_Y[quarter] * map->grid.columns;
        const int back_x = sx > 0 ? 2 : 0, back_y = sy > 0 ? 3 : 1;
        const int wide = sx > 0 ? map->grid.columns - 1 - column : column;
        const int high = sy > 0 ? map->grid.lines - 1 - line : line;
        for (int down = 0, any = 1; any && down <= SIGHT && down <= high; down++) {
            any = 0;
            for (int across = 0; across <= SIGHT && across <= wide; across++) {
                const int cell = field->cell + sx * across + sy * down, exits = map->exits[cell];
                int free = 1;
                if (across > down) free &= exits >> back_x & field->open[cell - sx];
                if (down > across) free &= exits >> back_y & field->open[cell - sy];
                if (across && down) free &= exits >> (quarter ^ 2) & field->open[cell - sx - sy];
                any |= free, field->open[cell] = (uint8_t)free;
            }
        }
    }
}

static bool is_close(const Search *search, int cell) {
    return search->nodes[cell].round == search->round && search->nodes[cell].cost <= CLOSE;
}

/* Once a tick, whoever asks: a bot's questions must not change what the chasers do. */
EXPORT void follow_players(Sim *sim) {
    Terrain *map = sim->terrain;
    find_havens(sim);
    const int cells = map->grid.columns * map->grid.lines;
    for (int seat = 0; seat < SEATS; seat++) {
        const int player = valid(sim->players[seat]);
        if (!I(seat)[player] || !alive(sim, player)) continue;
        PathField *field = &map->fields[seat];
        Search *search = &field->search;
        const int cell = map->host[cell_at(map, (Point){F(x)[player], F(y)[player]})];
        const bool first = !search->round;
        if (!map->region[cell]) continue;
        if (first || cell != field->cell) {
            forget_view(map, field);
            field->cell = cell;
            look_round(map, field);
        }
        const bool elsewhere = !first && map->region[cell] != map->region[search->root];
        for (int at = 0; elsewhere && at < cells; at++) search->way[at] = 0;
        if (first || elsewhere || (!search->waiting && cell != search->root)) {
            const int last = search->root;
            begin(map, search, cell, -1);
            go_on(map, search, first ? cells : SLICE);
            /* The far ways are good enough while the places that they lead to are close by. */
            if (is_close(search, last) && is_close(search, field->anchor))
                search->waiting = 0;
            else
                field->anchor = cell;
        } else {
            go_on(map, search, cells / 64 > SLICE ? cells / 64 : SLICE);
        }
    }
}

/* To aim some steps ahead rounds the turns off. A large body has to aim past its own edge. */
static Point far_aim(const Terrain *map, const Search *search, int cell, double radius) {
    for (int steps = 0; steps < lesser(radius * 1.5 / map->grid.least, 12); steps++)
        cell = onward(map, search, cell);
    return middle_of(map, cell);
}

/* Only players have fields. Until the way to another foe is straight, a chaser goes to a player. */
static bool goes_straight(Sim *sim, int row, int foe, double square) {
    const Point from = {place(F(x)[row]), place(F(y)[row])},
                to = {place(F(x)[foe]), place(F(y)[foe])};
    return !foe || (square < NEARBY * NEARBY && free_share(sim, from, to, 0) >= 1);
}

/* Of the players' fields that reach a cell, the one with the shortest way from it. */
static int nearest_field(const Terrain *map, const int *seats, int count, int cell) {
    int nearest = seats[0], least = INT32_MAX;
    for (int each = 0; each < count; each++) {
        const PathField *field = &map->fields[seats[each]];
        int cost = field->search.nodes[cell].cost;
        if (map->region[cell] == map->region[field->cell] && cost < least)
            nearest = seats[each], least = cost;
    }
    return nearest;
}

/* The cell of each of the rows, or the nearest with room to stand; and the way from
 * the row to that cell's middle. */
static void locate(Sim *sim, int count, int32_t *restrict cells, float *restrict across,
                   float *restrict down) {
    const Terrain *map = sim->terrain;
    const Layout grid = map->grid;
    const int64_t *rows = sim->rows;
    const double *xs = F(x), *ys = F(y);
    for (int at = 0; at < count; at++)
        across[at] = (float)xs[valid(rows[at])], down[at] = (float)ys[valid(rows[at])];
    for (int at = 0; at < count; at += LANES) {
        Floats *x = (Floats *)&across[at], *y = (Floats *)&down[at];
        const Ints columns = whole_cells(*x * (float)grid.per_x, (float)grid.last_column);
        const Ints lines = whole_cells(*y * (float)grid.per_y, (float)grid.last_line);
        *(Ints *)&cells[at] = lines * grid.columns + columns;
        *x = (__builtin_convertvector(columns, Floats) + 0.5f) * (float)grid.width - *x;
        *y = (__builtin_convertvector(lines, Floats) + 0.5f) * (float)grid.height - *y;
    }
    /* Any larger cell that is free has room. */
    for (int at = 0; grid.least < 2 * SLIM && at < count; at++) {
        if (map->exits[cells[at]]) continue;
        const Point own = middle_of(map, cells[at]), host = middle_of(map, map->host[cells[at]]);
        across[at] += (float)(host.x - own.x), down[at] += (float)(host.y - own.y);
        cells[at] = map->host[cells[at]];
    }
}

/* Turns the vectors that `toward_foes` has found into ways to walk, to the player who is nearest
 * on foot. The distance becomes infinite where that is not straight. One with no way presses
 * straight on if it is near, and otherwise waits. */
void lead_round_walls(Sim *sim, int count) {
    const Terrain *map = sim->terrain;
    int seats[SEATS], players[SEATS], sought = 0;
    for (int seat = 0; seat < SEATS; seat++) {
        int player = players[seat] = valid(sim->players[seat]);
        if (I(seat)[player] && tangible(sim, player) && !I(hidden)[player] &&
            map->fields[seat].search.round)
            seats[sought++] = seat;
    }
    if (!sought) return;
    int32_t *restrict cells = sim->scratch->cells, *restrict leads = sim->scratch->near;
    float *middle_x = sim->scratch->push[0], *middle_y = sim->scratch->push[1];
    locate(sim, count, cells, middle_x, middle_y);
    /* Look-ups all over the grid have a loop to themselves, so that many are under way at once. */
    for (int at = 0; at < count; at++) {
        const int seat = sought > 1 ? nearest_field(map, seats, sought, cells[at]) : seats[0];
        const PathField *field = &map->fields[seat];
        leads[at] = field->search.way[cells[at]] | field->open[cells[at]] << 8 | seat << 9;
    }
    /* The first two steps are taken as one. They serve all whom they lead past their own edge. */
    const double small = map->grid.least * 4 / 3;
    Point leaps[256];
    for (int way = 0; way < 256; way++) {
        int one = step_of(way), two = step_of(way >> 4);
        leaps[way] = (Point){(STEP_X[one] + STEP_X[two]) * map->grid.width,
                             (STEP_Y[one] + STEP_Y[two]) * map->grid.height};
    }
    double *across = sim->lanes[0], *down = sim->lanes[1], *far = sim->lanes[2];
    const int64_t *rows = sim->rows, *foes = sim->found;
    const int32_t *phasing = I(phasing), *seated = I(seat);
    const double *radii = F(radius);
    for (int at = 0; at < count; at++) {
        const int row = valid(rows[at]), way = leads[at] & 255, open = leads[at] & 256,
                  seat = leads[at] >> 9;
        if (phasing[row] || (!seated[foes[at]] && goes_straight(sim, row, (int)foes[at], far[at])))
            continue;
        if (way && !open && radii[row] <= small) {
            across[at] = middle_x[at] + leaps[way].x, down[at] = middle_y[at] + leaps[way].y;
            far[at] = __builtin_inf();
        } else if (way || open) {
            Point aim = {F(x)[players[seat]], F(y)[players[seat]]};
            if (!open)
                aim = far_aim(map, &map->fields[seat].search, cells[at], radii[row]),
                far[at] = __builtin_inf();
            across[at] = aim.x - F(x)[row], down[at] = aim.y - F(y)[row];
        } else if (far[at] > NEARBY * NEARBY) {
            across[at] = down[at] = 0, far[at] = __builtin_inf();
        }
    }
}

/* Lists the corners of a short way for a circle, and then its end, in the first two lanes. Gives
 * how many places that is: 0 if there is no way. */
EXPORT int find_path(Sim *sim, double x, double y, double to_x, double to_y, double radius) {
    Terrain *map = sim->terrain;
    Point at = {place(x), place(y)}, end = {place(to_x), place(to_y)};
    int count = 0;
    if (map && free_share(sim, at, end, radius) < 1) {
        int cell = map->host[cell_at(map, at)], last = map->host[cell_at(map, end)];
        if (!map->region[cell] || map->region[cell] != map->region[last]) return 0;
        Search *search = &map->errand;
        begin(map, search, last, cell);
        sim->searched += go_on(map, search, MOST_CELLS);
        while (cell != last && count < MOST_POINTS - 1) {
            /* The furthest cell on the way that it can walk straight to, looked for in leaps. */
            int next = onward(map, search, cell);
            if (count || free_share(sim, at, middle_of(map, next), radius) >= 1) cell = next;
            for (int leap = 16; leap && cell != last;) {
                int ahead = cell;
                for (int steps = 0; steps < leap; steps++) ahead = onward(map, search, ahead);
                if (free_share(sim, at, middle_of(map, ahead), radius) >= 1)
                    cell = ahead;
                else
                    leap /= 2;
            }
            if (cell == last && free_share(sim, at, end, radius) >= 1) break;
            at = middle_of(map, cell);
            sim->lanes[0][count] = at.x, sim->lanes[1][count++] = at.y;
        }
    }
    sim->lanes[0][count] = end.x, sim->lanes[1][count] = end.y;
    return count + 1;
}

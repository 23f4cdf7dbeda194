/* Ways round a map's walls: a field for each player, and single ways on request.
 *
 * A field is searched outward from its player, a slice each tick, over the top of the last search.
 * A cell that the new search has not reached yet leads to where the player was, and so into it.
 */
#include "terrain.h"

/* The costs of a step. One beside a wall costs more, so that ways keep off corners. */
enum { STRAIGHT = 5, DIAGONAL = 7, CRAMPED = 3, LEAST_SLICE = 4096, MOST_POINTS = 1000 };
/* How near a foe who is no player has to be for a chaser to look for a straight way to it. */
#define NEARBY 600

/* The least that the rest of the way can cost, if the search has a goal. */
static inline int estimate(const Terrain *map, const Search *search, int cell) {
    if (search->goal < 0) return 0;
    int across = __builtin_abs(cell % map->columns - search->goal % map->columns);
    int down = __builtin_abs(cell / map->columns - search->goal / map->columns);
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
        for (int exits = map->exits[cell]; exits; exits &= exits - 1) {
            int step = __builtin_ctz((unsigned)exits), other = cell + map->steps[step];
            int cost = so_far + (step < 4 ? STRAIGHT : DIAGONAL);
            bool met = search->nodes[other].round == search->round;
            if (met && search->nodes[other].cost <= cost) continue;
            int rest = estimate(map, search, other);
            if (met) unlist(search, other, rest);
            enlist(search, other, cost, rest);
            search->way[other] = (uint8_t)((step ^ 2) + 1);
        }
    }
    return settled;
}

static inline int onward(const Terrain *map, const Search *search, int cell) {
    return search->way[cell] ? cell + map->steps[search->way[cell] - 1] : cell;
}

/* A cell has a free line to the middle if both the steps that the line lies between lead to such
 * cells. That errs toward the field, which is never wrong. */
static void look_round(const Terrain *map, PathField *field) {
    for (int quarter = 4; quarter < 8; quarter++) {
        const int sx = STEP_X[quarter], sy = STEP_Y[quarter];
        const int back_x = sx > 0 ? 2 : 0, back_y = sy > 0 ? 3 : 1;
        for (int down = 0; down <= SIGHT; down++)
            for (int across = 0; across <= SIGHT; across++) {
                int column = field->column + sx * across, line = field->line + sy * down;
                if (column < 0 || line < 0 || column >= map->columns || line >= map->lines) break;
                int exits = map->exits[line * map->columns + column];
                int x = SIGHT + sx * across, y = SIGHT + sy * down, open = 1;
                if (across > down) open &= exits >> back_x & field->open[y][x - sx];
                if (down > across) open &= exits >> back_y & field->open[y - sy][x];
                if (across && down) open &= exits >> (quarter ^ 2) & field->open[y - sy][x - sx];
                field->open[y][x] = (uint8_t)open;
            }
    }
}

/* Once a tick, whoever asks: a bot's questions must not change what the chasers do. */
EXPORT void follow_players(Sim *sim) {
    Terrain *map = sim->terrain;
    find_havens(sim);
    const int cells = map->columns * map->lines;
    for (int seat = 0; seat < SEATS; seat++) {
        const int player = valid(sim->players[seat]);
        if (!I(seat)[player] || !alive(sim, player)) continue;
        PathField *field = &map->fields[seat];
        Search *search = &field->search;
        const int cell = map->host[cell_at(map, (Point){F(x)[player], F(y)[player]})];
        const bool first = !search->round;
        if (!map->region[cell]) continue;
        if (first || cell != field->cell) {
            field->cell = cell, field->column = cell % map->columns,
            field->line = cell / map->columns;
            look_round(map, field);
        }
        if (first || map->region[cell] != map->region[search->root] ||
            (!search->waiting && cell != search->root))
            begin(map, search, cell, -1);
        go_on(map, search, first ? cells : cells / 32 > LEAST_SLICE ? cells / 32 : LEAST_SLICE);
    }
}

static inline bool is_open(const PathField *field, int column, int line) {
    unsigned x = (unsigned)(column - field->column + SIGHT),
             y = (unsigned)(line - field->line + SIGHT);
    return x <= 2 * SIGHT && y <= 2 * SIGHT && field->open[y][x];
}

/* As `toward_foes`, but round walls, to the player who is nearest by that way. The distance is
 * infinite while the way is not straight. One with no way to anybody heads straight on. */
EXPORT int ways_to_foes(Sim *sim, int count) {
    count = toward_foes(sim, count);
    const Terrain *map = sim->terrain;
    if (!map) return count;
    int seats[SEATS], sought = 0;
    for (int seat = 0; seat < SEATS; seat++) {
        int player = valid(sim->players[seat]);
        if (I(seat)[player] && tangible(sim, player) && !I(hidden)[player] &&
            map->fields[seat].search.round)
            seats[sought++] = seat;
    }
    for (int at = 0; at < count; at++) {
        const int row = valid(sim->rows[at]), foe = (int)sim->found[at];
        if (!foe || I(phasing)[row]) continue;
        const Point here = {F(x)[row], F(y)[row]};
        /* Nobody else has a field. Until the way to them is straight, it goes to a player. */
        if (!I(seat)[foe] && sim->lanes[2][at] < NEARBY &&
            free_share(sim, here, (Point){F(x)[foe], F(y)[foe]}, 0) >= 1)
            continue;
        int column = column_at(map, here.x), line = line_at(map, here.y);
        int cell = line * map->columns + column, seat = -1;
        if (!map->exits[cell])
            cell = map->host[cell], column = cell % map->columns, line = cell / map->columns;
        for (int each = 0; each < sought; each++) {
            const PathField *other = &map->fields[seats[each]];
            if (map->region[cell] == map->region[other->cell] &&
                (seat < 0 ||
                 other->search.nodes[cell].cost < map->fields[seat].search.nodes[cell].cost))
                seat = seats[each];
        }
        if (seat < 0) continue;
        const PathField *field = &map->fields[seat];
        const int player = valid(sim->players[seat]);
        const bool straight = is_open(field, column, line) || !field->search.way[cell];
        if (straight && player == foe) continue;
        double dx = F(x)[player] - here.x, dy = F(y)[player] - here.y;
        if (!straight) {
            /* To aim some steps ahead, and past its own edge, rounds the turns off. */
            const int ahead = (int)clamp(F(radius)[row] * 1.5 * map->per_x + 1, 2, 12);
            for (int steps = 0, way; steps < ahead && (way = field->search.way[cell]); steps++)
                column += STEP_X[way - 1], line += STEP_Y[way - 1], cell += map->steps[way - 1];
            dx = (column + 0.5) * map->width - here.x, dy = (line + 0.5) * map->height - here.y;
        }
        const double far = length_of(dx, dy), scale = 1 / (far + 1e-100);
        sim->lanes[0][at] = dx * scale, sim->lanes[1][at] = dy * scale;
        sim->lanes[2][at] = straight ? far : __builtin_inf();
    }
    return count;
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
